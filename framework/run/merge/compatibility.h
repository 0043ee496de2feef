/* Whether runs may be merged: medians over different workloads or GPUs would mean nothing. */
#ifndef GTALLY_RUN_MERGE_COMPATIBILITY_H
#define GTALLY_RUN_MERGE_COMPATIBILITY_H

#include "run/read/contents.h"

/* Refuses a run that lost work, or that is not of the workload, counters and GPU of `first`, which
 * may be the run itself. */
gtally_status gtally_check_compatibility(const gtally_run *first, const gtally_run *run,
                                         gtally_error *error);

/* The plan of `first` that stands for this one of `run`; -1 if none does. The adapter may be
 * another card of the same model. */
int64_t gtally_matching_plan(const gtally_run *first, const gtally_run *run, uint32_t plan);

/* For two whole runs, which become repeats of one. */
gtally_status gtally_check_same_frames(const gtally_run *first, const gtally_run *run,
                                       gtally_error *error);

#endif
