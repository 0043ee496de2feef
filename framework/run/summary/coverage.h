/* A union of stretches of time. Zeroed, it is empty.
 *
 *     add..., close, (within | without | reaches)..., free(items) */
#ifndef GTALLY_RUN_SUMMARY_COVERAGE_H
#define GTALLY_RUN_SUMMARY_COVERAGE_H

#include "util/array.h"

#include <stdint.h>

typedef struct gtally_period {
    uint64_t start_ns;
    uint64_t end_ns;
} gtally_period;

typedef struct gtally_covered {
    gtally_period period;
    uint64_t earlier_ns; /* the length of those before it */
} gtally_covered;

typedef GTALLY_ARRAY(gtally_covered) gtally_coverage;

/* In any order. False when memory runs out. */
bool gtally_coverage_add(gtally_coverage *coverage, gtally_period period);
void gtally_coverage_close(gtally_coverage *coverage);

/* How much of the period is covered. */
uint64_t gtally_coverage_within(const gtally_coverage *coverage, gtally_period period);

/* How much of the period the first covers, and the other does not. */
uint64_t gtally_coverage_without(const gtally_coverage *coverage, const gtally_coverage *other,
                                 gtally_period period);

/* When that much has been covered. There must be as much, and more than none. */
uint64_t gtally_coverage_reaches(const gtally_coverage *coverage, uint64_t length_ns);

static inline uint64_t gtally_period_ns(gtally_period period)
{
    return period.end_ns - period.start_ns;
}

#endif
