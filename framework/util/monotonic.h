/* The clock that every time in a run is on. */
#ifndef GTALLY_UTIL_MONOTONIC_H
#define GTALLY_UTIL_MONOTONIC_H

#include <stdint.h>
#include <time.h>

#define GTALLY_NS_PER_MS UINT64_C(1000000)
#define GTALLY_NS_PER_S UINT64_C(1000000000)

static inline uint64_t gtally_monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * GTALLY_NS_PER_S + (uint64_t)now.tv_nsec;
}

#endif
