/* Small things that all of this plugin uses. */
#ifndef AMD_TELEMETRY_SUPPORT_H
#define AMD_TELEMETRY_SUPPORT_H

#include <gputally/abi/status.h>
#include <stdio.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Sets the message and yields `status`. */
#define FAIL(error, status, ...) \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (status))
#define FAIL_MEMORY(error) FAIL((error), GTALLY_ERROR_MEMORY, "out of memory")

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

static inline uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

#endif
