/* Deciding which process of the run each recording is, so that passes and repeats can be joined.
 *
 * Command lines are compared without the words that only one side has, such as a temporary name, a
 * port or a process id. Those that are then alike are paired in the order in which they started. */
#ifndef GTALLY_RUN_IMPORT_PROCESSES_H
#define GTALLY_RUN_IMPORT_PROCESSES_H

#include "run/import/imported_file.h"

/* Sets the `process` of each of one launch's recordings, which are in the order of their starts.
 * `known` starts zeroed, and is kept from one launch to the next. Failures are left in the store.
 */
void gtally_identify_processes(gtally_store *store, gtally_map *known, uint32_t repeat,
                               gtally_imported_file *recordings, size_t count);

#endif
