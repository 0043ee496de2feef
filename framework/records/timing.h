/* What a plan says about its timestamps. The layer places them by this, and the import reads their
 * times by it. */
#ifndef GTALLY_RECORDS_TIMING_H
#define GTALLY_RECORDS_TIMING_H

#include <gputally/plan.h>
#include <stdbool.h>

/* What is kept of a program when no counters are chosen. */
#define GTALLY_LAYER_DEFAULT_SET "light"

enum { GTALLY_NO_SHARED_TIME = -1 };

/* The place within the pass of the time from one completion to the next, if the GPU gives the pass
 * nothing else. Only then can events share a timestamp. */
int gtally_shared_time_column(const gtally_plan *plan, uint32_t pass);

/* Whether the adapter has no time for less than a render pass, as a tile-based GPU. */
bool gtally_times_only_whole_passes(const gtally_plan *plan);

/* About the most by which one timestamp delays the work on such an adapter. */
double gtally_timestamp_cost_ns(const gtally_plan *plan);

bool gtally_runs_on_cpu(const gtally_plan *plan);

#endif
