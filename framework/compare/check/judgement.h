/* The regression check: a comparison, held against limits. */
#ifndef GTALLY_COMPARE_CHECK_JUDGEMENT_H
#define GTALLY_COMPARE_CHECK_JUDGEMENT_H

#include "compare/check/limits.h"
#include "compare/phrases.h"
#include "compare/remarks.h"

/* From the best to the worst. */
typedef enum gtally_ruling {
    GTALLY_SKIPPED, /* by an optional limit, for want of a value */
    GTALLY_PASSED,
    GTALLY_INCONCLUSIVE,
    GTALLY_FAILED,
    GTALLY_RULINGS
} gtally_ruling;

const char *gtally_ruling_name(gtally_ruling ruling);

/* One bound on one counter of one piece of work; or, with no `item`, a fault of a limit as a whole;
 * or, with no `limit` either, of the runs. */
typedef struct gtally_limit_finding {
    const gtally_limit *limit;
    const gtally_item *item;
    const gtally_measure *measure;
    gtally_bound_kind bound;
    gtally_ruling ruling;
    const char *reason; /* why no numbers decided it; NULL if they did, and the rest is set */
    double threshold;   /* the change or the value that is allowed, in the counter's unit */
    gtally_estimate estimate;
    double detectable;    /* the smallest change that would have failed */
    uint32_t runs_needed; /* a side, to decide an inconclusive one; above GTALLY_MOST_RUNS: none */
    size_t arrival;
} gtally_limit_finding;

/* Starts zeroed. The comparison and the limits must outlive it. */
typedef struct gtally_judgement {
    const gtally_comparison *comparison;
    GTALLY_ARRAY(gtally_limit_finding) findings; /* the worst first; then the most particular */
    uint64_t counts[GTALLY_RULINGS];
    gtally_ruling ruling;
    uint32_t runs_needed; /* the most of any finding that more runs would decide */
    gtally_remarks remarks;
} gtally_judgement;

/* A limit whose unit does not suit its counter is an error. Release the judgement even then. */
gtally_status gtally_judge(const gtally_comparison *comparison, const gtally_limits *limits,
                           gtally_judgement *judgement, gtally_error *error);
void gtally_judgement_release(gtally_judgement *judgement);

#endif
