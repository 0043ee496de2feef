/* Puts a GPU's timestamps on CLOCK_MONOTONIC, through wrapping and drift. One thread at a time. */
#ifndef GTALLY_VULKAN_QUERIES_GPU_CLOCK_H
#define GTALLY_VULKAN_QUERIES_GPU_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct gtally_clock_pair {
    uint64_t ticks;
    uint64_t host_ns;
} gtally_clock_pair;

typedef struct gtally_gpu_clock {
    uint32_t bits;
    double stated_tick_ns;
    double tick_ns;            /* as measured against the host's clock */
    gtally_clock_pair latest;  /* host_ns is 0 until the first update */
    gtally_clock_pair earlier; /* the other end of the line that gives tick_ns */
} gtally_gpu_clock;

gtally_gpu_clock gtally_gpu_clock_make(uint32_t bits, double tick_ns);

/* Whether the latest pair is old enough that drift would show. */
bool gtally_gpu_clock_is_stale(const gtally_gpu_clock *clock, uint64_t now_ns);

/* Adds a reading of both clocks at one moment. */
void gtally_gpu_clock_update(gtally_gpu_clock *clock, gtally_clock_pair pair);

/* Needs one update first. Of the moments at which a wrapping clock read `ticks`, it gives the one
 * nearest to `near_ns`. */
uint64_t gtally_gpu_clock_to_host(const gtally_gpu_clock *clock, uint64_t ticks, uint64_t near_ns);

/* How long the clock takes to wrap. */
double gtally_gpu_clock_wrap_ns(const gtally_gpu_clock *clock);

#endif
