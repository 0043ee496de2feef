/* Puts a spooled series into a run, and fills in its columns of the samples that it covers. */
#ifndef GTALLY_RUN_SERIES_IMPORT_H
#define GTALLY_RUN_SERIES_IMPORT_H

#include "run/store/store.h"
#include "run/writer.h"

/* The series was sampled during the recordings from `first_recording` on. A failure to write is
 * left in the store. */
void gtally_import_series(gtally_store *store, const gtally_spool *spool, int64_t first_recording,
                          const gtally_import_params *params);

#endif
