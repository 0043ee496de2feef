/* Copies the frame profiler's zone files into a run. */
#ifndef GTALLY_RUN_IMPORT_ZONES_H
#define GTALLY_RUN_IMPORT_ZONES_H

#include "run/store/store.h"
#include "run/writer.h"

/* Adds to `summary`, and notes whatever was lost. A failure to write is left in the store. */
void gtally_import_zones(gtally_store *store, const char *folder, uint32_t repeat,
                         gtally_import_summary *summary);

#endif
