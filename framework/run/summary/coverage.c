#include "run/summary/coverage.h"

#include <stdlib.h>
#include <sys/param.h>

static bool extend(gtally_period *last, gtally_period next)
{
    const bool touches = next.start_ns >= last->start_ns && next.start_ns <= last->end_ns;
    if (touches)
        last->end_ns = MAX(last->end_ns, next.end_ns);
    return touches;
}

bool gtally_coverage_add(gtally_coverage *coverage, gtally_period period)
{
    return period.end_ns <= period.start_ns ||
           (coverage->count && extend(&coverage->items[coverage->count - 1].period, period)) ||
           GTALLY_APPEND(coverage, (gtally_covered){.period = period});
}

static int by_start(const void *left, const void *right)
{
    const uint64_t a = ((const gtally_covered *)left)->period.start_ns;
    const uint64_t b = ((const gtally_covered *)right)->period.start_ns;
    return (a > b) - (a < b);
}

void gtally_coverage_close(gtally_coverage *coverage)
{
    if (!coverage->count)
        return;
    qsort(coverage->items, coverage->count, sizeof *coverage->items, by_start);
    gtally_covered *last = coverage->items;
    for (size_t i = 1; i < coverage->count; i++) {
        const gtally_period next = coverage->items[i].period;
        if (!extend(&last->period, next)) {
            last[1] = (gtally_covered){next, last->earlier_ns + gtally_period_ns(last->period)};
            last++;
        }
    }
    coverage->count = (size_t)(last - coverage->items) + 1;
}

/* The last one that starts before that time, or that has less than that length before it. */
static const gtally_covered *last_below(const gtally_coverage *coverage, uint64_t bound_ns,
                                        bool is_length)
{
    size_t low = 0;
    for (size_t high = coverage->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const gtally_covered *each = &coverage->items[middle];
        if ((is_length ? each->earlier_ns : each->period.start_ns) < bound_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &coverage->items[low - 1] : NULL;
}

static uint64_t covered_before(const gtally_coverage *coverage, uint64_t time_ns)
{
    const gtally_covered *last = last_below(coverage, time_ns, false);
    return last ? last->earlier_ns + MIN(time_ns, last->period.end_ns) - last->period.start_ns : 0;
}

uint64_t gtally_coverage_within(const gtally_coverage *coverage, gtally_period period)
{
    return covered_before(coverage, period.end_ns) - covered_before(coverage, period.start_ns);
}

uint64_t gtally_coverage_without(const gtally_coverage *coverage, const gtally_coverage *other,
                                 gtally_period period)
{
    const gtally_covered *first = last_below(coverage, period.start_ns, false);
    uint64_t length_ns = 0;
    for (size_t i = first ? (size_t)(first - coverage->items) : 0;
         i < coverage->count && coverage->items[i].period.start_ns < period.end_ns; i++) {
        const gtally_period each = coverage->items[i].period;
        const gtally_period part = {MAX(each.start_ns, period.start_ns),
                                    MIN(each.end_ns, period.end_ns)};
        if (part.start_ns < part.end_ns)
            length_ns += gtally_period_ns(part) - gtally_coverage_within(other, part);
    }
    return length_ns;
}

uint64_t gtally_coverage_reaches(const gtally_coverage *coverage, uint64_t length_ns)
{
    const gtally_covered *last = last_below(coverage, length_ns, true);
    return last ? last->period.start_ns + length_ns - last->earlier_ns : 0;
}
