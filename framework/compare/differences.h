/* What changed between two runs, with no limit to judge it by: the rows of `gputally diff`. */
#ifndef GTALLY_COMPARE_DIFFERENCES_H
#define GTALLY_COMPARE_DIFFERENCES_H

#include "compare/comparison.h"

typedef enum gtally_trend {
    GTALLY_TREND_SAME,
    GTALLY_TREND_HIGHER,
    GTALLY_TREND_LOWER,
    GTALLY_TREND_WITHIN_NOISE, /* the interval includes no change */
    GTALLY_TREND_INCONCLUSIVE, /* too few repeats for an interval, or unlike measurements */
    GTALLY_TREND_ADDED,
    GTALLY_TREND_REMOVED,
    GTALLY_TREND_MISSING
} gtally_trend;

/* "same", "higher", "lower", "within_noise", "inconclusive", "added", "removed" or "missing". */
const char *gtally_trend_name(gtally_trend trend);

typedef struct gtally_difference {
    const gtally_item *item;
    const gtally_measure *measure;
    gtally_trend trend;
    gtally_estimate change; /* new less base, in the counter's unit */
} gtally_difference;

/* `difference` lasts only for the call. A failure ends the visit, which returns it. */
typedef gtally_status (*gtally_difference_visitor)(void *user_data,
                                                   const gtally_difference *difference,
                                                   gtally_error *error);

/* Item by item, each counter that applies to it. The intervals hold all together. */
gtally_status gtally_visit_differences(const gtally_comparison *comparison,
                                       gtally_difference_visitor visit, void *user_data,
                                       gtally_error *error);

#endif
