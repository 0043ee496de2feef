/* Making one run of several files. */
#ifndef GTALLY_RUN_MERGE_MERGE_H
#define GTALLY_RUN_MERGE_MERGE_H

#include "run/store/store.h"

/* As gtally_run_writer_merge, into the store of the file `store_path`. A failure to write is left
 * in the store. */
gtally_status gtally_merge_runs(gtally_store *store, const char *store_path,
                                const char *const *paths, size_t count, bool allow_diverged,
                                gtally_error *error);

#endif
