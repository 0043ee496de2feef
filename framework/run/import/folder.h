/* Copies a folder of record files into a run, and decides which process each one is. */
#ifndef GTALLY_RUN_IMPORT_FOLDER_H
#define GTALLY_RUN_IMPORT_FOLDER_H

#include "run/import/imported_file.h"

/* What is remembered from one folder to the next. It starts zeroed. */
typedef struct gtally_import_history {
    gtally_map starts; /* the processes so far, for processes.h */
    bool started;
    gtally_records_header first;
} gtally_import_history;

/* A failure to write is left in the store. */
gtally_status gtally_import_folder(gtally_store *store, gtally_import_history *history,
                                   const char *folder, const gtally_import_params *params,
                                   gtally_import_summary *summary, gtally_error *error);

#endif
