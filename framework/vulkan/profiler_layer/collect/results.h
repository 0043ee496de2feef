/* Turns a submission's results into records. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_COLLECT_RESULTS_H
#define GTALLY_VULKAN_PROFILER_LAYER_COLLECT_RESULTS_H

#include "vulkan/profiler_layer/submit/submission.h"

/* With the collector's `round_lock` held, for a queue's submissions in order. With a `failure`, its
 * events are listed with their values missing for that reason. One that is not measured only moves
 * the queue's labels on. */
void gtally_submission_write(gtally_submission *submission, gtally_missing failure);

#endif
