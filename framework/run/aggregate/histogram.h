/* Percentiles of durations, in memory that grows with their range and not with their number. */
#ifndef GTALLY_RUN_AGGREGATE_HISTOGRAM_H
#define GTALLY_RUN_AGGREGATE_HISTOGRAM_H

#include "util/array.h"

#include <stdint.h>

/* Zeroed, it is empty. */
typedef struct gtally_histogram {
    uint64_t count;
    uint64_t shortest_ns;
    uint64_t longest_ns;
    GTALLY_ARRAY(uint64_t) buckets; /* from the shortest's to the longest's */
} gtally_histogram;

/* Adds `count` equal durations, at least one. False when memory runs out. */
bool gtally_histogram_add(gtally_histogram *histogram, uint64_t duration_ns, uint64_t count);

/* By nearest rank, within 0.8 %, and never outside what was added. It must not be empty. */
uint64_t gtally_histogram_percentile(const gtally_histogram *histogram, uint32_t percent);

void gtally_histogram_release(gtally_histogram *histogram);

#endif
