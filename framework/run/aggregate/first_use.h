/* Notices when pipelines' first executions distort the times by more than the run knows to be
 * compiling: on a GPU, or in a run from before that was told apart. */
#ifndef GTALLY_RUN_AGGREGATE_FIRST_USE_H
#define GTALLY_RUN_AGGREGATE_FIRST_USE_H

#include "run/scan.h"

/* gtally_run_scan, after which the run has a note if they do. */
gtally_status gtally_scan_watching_first_use(gtally_run *run, uint32_t repeat,
                                             gtally_scan_order order, gtally_piece_visitor visit,
                                             void *user_data, gtally_error *error);

#endif
