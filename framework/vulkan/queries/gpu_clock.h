/* Maps one queue family's timestamp queries to CLOCK_MONOTONIC, through wrapping and drift. It goes
 * by VK_EXT_calibrated_timestamps where the driver has that and its answer is plausible, and
 * otherwise estimates from when the host saw the work begin and end.
 *
 * Zeroed, it is new. A copy keeps giving the answers that it gave when it was taken. One thread at
 * a time. */
#ifndef GTALLY_VULKAN_QUERIES_GPU_CLOCK_H
#define GTALLY_VULKAN_QUERIES_GPU_CLOCK_H

#include "vulkan/queries/sampler_set.h"

/* Both clocks at one moment. `host_ns` is 0 if there is none. */
typedef struct gtally_clock_pair {
    uint64_t ticks;
    uint64_t host_ns;
} gtally_clock_pair;

/* The host's times between which some work is known to have run. */
typedef struct gtally_time_bounds {
    uint64_t earliest_ns;
    uint64_t latest_ns;
} gtally_time_bounds;

typedef enum gtally_alignment {
    GTALLY_UNCALIBRATED,  /* the driver cannot read both clocks */
    GTALLY_MISCALIBRATED, /* it can, and the work then falls outside the time when it ran */
    GTALLY_ALIGNED,
} gtally_alignment;

typedef struct gtally_gpu_clock {
    uint64_t stale_ns; /* how old a calibration may get; 0 for one that is fit for short samples */
    uint32_t bits;     /* 0 until it is first aligned */
    double stated_tick_ns;
    double wrap_ns;
    double tick_ns;                /* as measured against the host's clock */
    gtally_clock_pair calibration; /* the driver's latest */
    gtally_clock_pair earlier;     /* the other end of the line that gives tick_ns */
    gtally_clock_pair origin;      /* what spans are placed by */
    gtally_alignment alignment;
} gtally_gpu_clock;

/* Brings it up to date for work in which `span` is known. With no calibration to trust, it moves
 * just far enough to put the span within the bounds, so that spans keep their distances. */
void gtally_gpu_clock_align(gtally_gpu_clock *clock, const gtally_sampler_set *set, uint32_t family,
                            const gtally_span *span, gtally_time_bounds bounds);

/* After that, for a queue's submissions taken in order, each by its first span: it starts after
 * `previous_end_ns`, and with no calibration to trust, as early as it could have. */
void gtally_gpu_clock_keep_order(gtally_gpu_clock *clock, const gtally_span *span,
                                 gtally_time_bounds bounds, uint64_t previous_end_ns);

/* For a known span, once the clock has been aligned. */
void gtally_gpu_clock_place(const gtally_gpu_clock *clock, const gtally_span *span,
                            gtally_time_bounds bounds, uint64_t *start_ns, uint64_t *end_ns);

/* Whether a clock with few valid bits may have gone all the way round unseen. */
static inline bool gtally_gpu_clock_may_wrap(const gtally_gpu_clock *clock,
                                             gtally_time_bounds bounds)
{
    return (double)(bounds.latest_ns - bounds.earliest_ns) >= clock->wrap_ns;
}

#endif
