/* Copies one record file into a run, where it is called a recording. */
#ifndef GTALLY_RUN_IMPORT_IMPORTED_FILE_H
#define GTALLY_RUN_IMPORT_IMPORTED_FILE_H

#include "records/reader.h"
#include "run/store/store.h"
#include "run/writer.h"

typedef struct gtally_imported_file {
    const char *name; /* the file's */
    char *command;
    gtally_records_header header;
    int64_t id;
    int64_t process;
    bool is_command_repeated; /* an earlier process has the same */
    void (*see_plan)(void *user_data, const gtally_plan *plan); /* both as gtally_import_params */
    void *user_data;
} gtally_imported_file;

/* The recording's own row must be there. Adds to `summary`, and notes whatever was lost. */
void gtally_import_recording(gtally_store *store, const char *folder,
                             const gtally_imported_file *recording, bool interrupted,
                             gtally_import_summary *summary);

#endif
