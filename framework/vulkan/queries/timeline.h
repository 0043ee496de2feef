/* Places the spans of one queue family's tapes on CLOCK_MONOTONIC. A copy of a timeline keeps
 * giving the answers that it gave when it was taken. Zeroed, it knows nothing. One thread at a
 * time. */
#ifndef GTALLY_VULKAN_QUERIES_TIMELINE_H
#define GTALLY_VULKAN_QUERIES_TIMELINE_H

#include "vulkan/queries/cmd_queries.h"
#include "vulkan/queries/gpu_clock.h"

#include <gputally/session.h>

typedef struct gtally_timeline {
    gtally_gpu_clock clock;
    bool calibrated;
} gtally_timeline;

static inline bool gtally_timeline_is_set(const gtally_timeline *timeline)
{
    return timeline->clock.latest.host_ns != 0;
}

/* Brings it up to date for a tape that has been read, on which `span` is known. A device that
 * cannot calibrate has its clock moved just far enough to put the span where the tape can have run.
 */
void gtally_timeline_update(gtally_timeline *timeline, const gtally_cmd_queries *queries,
                            const gtally_span *span);

/* Gives GTALLY_SPAN_... flags, and sets the times if they are known. */
uint32_t gtally_timeline_place(const gtally_timeline *timeline, const gtally_cmd_queries *queries,
                               const gtally_span *span, uint64_t *start_ns, uint64_t *end_ns);

#endif
