/* Which frames a repeat covers. Totals can be compared only over the same frames. */
#ifndef GTALLY_RUN_FRAME_RANGE_H
#define GTALLY_RUN_FRAME_RANGE_H

#include "run/run.h"

typedef struct gtally_frame_range {
    uint64_t first;
    uint64_t end; /* one past the last */
} gtally_frame_range;

/* With the work that follows the last frame's end. */
#define GTALLY_ALL_FRAMES ((gtally_frame_range){0, UINT64_MAX})

static inline bool gtally_has_frame(gtally_frame_range range, uint64_t frame)
{
    return frame >= range.first && frame < range.end;
}

static inline bool gtally_same_frames(gtally_frame_range a, gtally_frame_range b)
{
    return a.first == b.first && a.end == b.end;
}

static inline uint64_t gtally_frame_count(gtally_frame_range range)
{
    return range.end > range.first ? range.end - range.first : 0;
}

/* "5", "5-9" or "5-". */
gtally_status gtally_parse_frame_range(const char *text, gtally_frame_range *range,
                                       gtally_error *error);

/* The profiler numbers its frames itself. */
typedef struct gtally_zone_frames {
    gtally_frame_range sides[2]; /* on the CPU, then on the GPU */
} gtally_zone_frames;

#define GTALLY_ALL_ZONE_FRAMES ((gtally_zone_frames){{{0, UINT64_MAX}, {0, UINT64_MAX}}})

/* From the first frame with zones to the last. */
gtally_zone_frames gtally_run_zone_frames(const gtally_run *run, uint32_t repeat);

/* A run of an earlier release does not say what its window was. */
static inline bool gtally_may_have_same_window(const gtally_run_facts *a, const gtally_run_facts *b)
{
    return !a->window || !b->window || strcmp(a->window, b->window) == 0;
}

/* From the first frame with work to the last such that ended. It is empty for a program that has no
 * frames. A run with no device's work has its zones' frames. */
gtally_status gtally_run_frames(const gtally_run *run, uint32_t repeat, gtally_frame_range *range,
                                gtally_error *error);

#endif
