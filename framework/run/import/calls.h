/* The program's Vulkan calls, from records into the run. */
#ifndef GTALLY_RUN_IMPORT_CALLS_H
#define GTALLY_RUN_IMPORT_CALLS_H

#include "records/calls.h"
#include "run/store/store.h"

/* Returns what is wrong with the record, or NULL. */
const char *gtally_import_call(gtally_store *store, int64_t recording,
                               const gtally_call_record *record);

#endif
