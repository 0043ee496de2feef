#include "run/aggregate/histogram.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Each power of two is cut into this many equal buckets. */
enum { STEP_BITS = 6, STEPS = 1 << STEP_BITS };

static size_t bucket_of(uint64_t duration_ns)
{
    const int shift = 63 - STEP_BITS - __builtin_clzll(duration_ns | STEPS);
    return (size_t)shift * STEPS + (duration_ns >> shift);
}

static uint64_t middle_of(size_t bucket)
{
    const size_t shift = MAX(bucket / STEPS, 1) - 1;
    return ((uint64_t)(bucket - shift * STEPS) << shift) + (UINT64_C(1) << shift) / 2;
}

static bool widen(gtally_histogram *histogram, uint64_t shortest_ns, uint64_t longest_ns)
{
    const size_t had = histogram->buckets.count;
    const size_t below = had ? bucket_of(histogram->shortest_ns) - bucket_of(shortest_ns) : 0;
    const size_t count = bucket_of(longest_ns) - bucket_of(shortest_ns) + 1;
    if (count > had) {
        if (!GTALLY_RESERVE(&histogram->buckets, count - had))
            return false;
        uint64_t *buckets = histogram->buckets.items;
        memmove(buckets + below, buckets, had * sizeof *buckets);
        memset(buckets, 0, below * sizeof *buckets);
        memset(buckets + below + had, 0, (count - below - had) * sizeof *buckets);
    }
    histogram->buckets.count = count;
    histogram->shortest_ns = shortest_ns;
    histogram->longest_ns = longest_ns;
    return true;
}

bool gtally_histogram_add(gtally_histogram *histogram, uint64_t duration_ns, uint64_t count)
{
    if (!widen(histogram, histogram->count ? MIN(histogram->shortest_ns, duration_ns) : duration_ns,
               MAX(histogram->longest_ns, duration_ns)))
        return false;
    histogram->buckets.items[bucket_of(duration_ns) - bucket_of(histogram->shortest_ns)] += count;
    histogram->count += count;
    return true;
}

uint64_t gtally_histogram_percentile(const gtally_histogram *histogram, uint32_t percent)
{
    const uint64_t rank = (histogram->count * percent + 99) / 100;
    if (rank == histogram->count)
        return histogram->longest_ns;
    size_t bucket = 0;
    for (uint64_t seen = histogram->buckets.items[0]; seen < rank;)
        seen += histogram->buckets.items[++bucket];
    const uint64_t middle_ns = middle_of(bucket_of(histogram->shortest_ns) + bucket);
    return MIN(MAX(middle_ns, histogram->shortest_ns), histogram->longest_ns);
}

void gtally_histogram_release(gtally_histogram *histogram)
{
    free(histogram->buckets.items);
    *histogram = (gtally_histogram){0};
}
