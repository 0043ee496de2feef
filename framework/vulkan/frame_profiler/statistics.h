/* Each zone path's times and counters over a window of frames, for gtally_profiler_statistics. One
 * thread at a time. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_STATISTICS_H
#define GTALLY_VULKAN_FRAME_PROFILER_STATISTICS_H

#include "vulkan/frame_profiler/frame.h"

enum { GTALLY_MAX_PATHS = 4096 };

/* Zeroed, it keeps nothing. */
typedef struct gtally_history {
    uint32_t window;
    const gtally_plan *plan;
    gtally_evaluator *evaluator;
    struct gtally_path_history *paths;
    uint64_t frame_counts[2]; /* of the CPU and the GPU */
    double *sorted;
    bool overflowed; /* a path was turned away */
} gtally_history;

/* `plan` may be NULL. `history` needs finishing after a failure too. */
gtally_status gtally_history_init(gtally_history *history, uint32_t window, const gtally_plan *plan,
                                  gtally_error *error);
void gtally_history_fini(gtally_history *history);

void gtally_history_add(gtally_history *history, const gtally_frame *frame);

gtally_status gtally_history_summarize(gtally_history *history, gtally_path path, uint32_t counter,
                                       gtally_statistics *statistics, gtally_error *error);

#endif
