/* A gap is an interval of a series in which the sampler gave no value at all. */
#ifndef GTALLY_RUN_SERIES_GAPS_H
#define GTALLY_RUN_SERIES_GAPS_H

#include <gputally/abi/value.h>
#include <stdbool.h>

/* `raw` need not be aligned. */
static inline bool gtally_is_gap(const void *raw, size_t column_count)
{
    for (size_t i = 0; i < column_count; i++) {
        double value;
        memcpy(&value, (const char *)raw + i * sizeof value, sizeof value);
        if (!gtally_raw_reason(value))
            return false;
    }
    return true;
}

#endif
