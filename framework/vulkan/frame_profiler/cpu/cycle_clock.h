/* The cheapest clock that agrees between cores, and the way from its ticks to CLOCK_MONOTONIC. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_CPU_CYCLE_CLOCK_H
#define GTALLY_VULKAN_FRAME_PROFILER_CPU_CYCLE_CLOCK_H

#include "vulkan/queries/gpu_clock.h"

#include <gputally/abi/helpers.h>

typedef struct gtally_cycle_clock {
    bool has_counter; /* otherwise a tick is a nanosecond of CLOCK_MONOTONIC */
    double tick_ns;
    gtally_clock_pair latest;
    gtally_clock_pair earlier; /* the other end of the line that gives tick_ns */
    gtally_clock_pair next_earlier;
} gtally_cycle_clock;

static inline uint64_t gtally_read_ticks(bool has_counter)
{
#ifdef __x86_64__
    if (__builtin_expect(has_counter, 1))
        return __builtin_ia32_rdtsc();
#else
    (void)has_counter;
#endif
    return gtally_monotonic_ns();
}

gtally_cycle_clock gtally_cycle_clock_make(void);

/* Reads both clocks into `latest`. Ticks are converted best when they are near it. */
void gtally_cycle_clock_update(gtally_cycle_clock *clock);

static inline uint64_t gtally_cycle_clock_to_host(const gtally_cycle_clock *clock, uint64_t ticks)
{
    const double since_ns = (double)(int64_t)(ticks - clock->latest.ticks) * clock->tick_ns;
    return clock->latest.host_ns + (uint64_t)(int64_t)since_ns;
}

#endif
