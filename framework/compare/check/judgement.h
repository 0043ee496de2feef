/* The regression check: a comparison, held against limits. */
#ifndef GTALLY_COMPARE_CHECK_JUDGEMENT_H
#define GTALLY_COMPARE_CHECK_JUDGEMENT_H

#include "compare/check/limits.h"
#include "compare/phrases.h"
#include "compare/remarks.h"

#include <gputally/check.h>

/* A gtally_verdict, as an index. */
typedef enum gtally_ruling {
    GTALLY_SKIPPED = GTALLY_VERDICT_SKIPPED,
    GTALLY_PASSED = GTALLY_VERDICT_PASSED,
    GTALLY_INCONCLUSIVE = GTALLY_VERDICT_INCONCLUSIVE,
    GTALLY_FAILED = GTALLY_VERDICT_FAILED,
    GTALLY_RULINGS
} gtally_ruling;

const char *gtally_ruling_name(gtally_ruling ruling);

/* One bound on one counter of one piece of work; or, with no `item`, a fault of a limit as a whole;
 * or, with no `limit` either, of the runs. */
typedef struct gtally_limit_finding {
    const gtally_limit *limit;
    const gtally_item *item;
    const gtally_measure *measure; /* for added work, the base is its share of what was removed */
    gtally_bound_kind bound;
    gtally_ruling ruling;
    const char *reason;  /* why no numbers decided it; NULL if they did, and the rest is set */
    double whole;        /* the counter in the base's total, or 0 */
    double threshold;    /* the change or the value that is allowed, in the counter's unit */
    double to_rule_out;  /* that, or more: what a noisy value must be shown to stay within */
    bool may_have_moved; /* the threshold allows for work that came from a sibling */
    gtally_estimate estimate;
    double ruled_out;     /* for a noisy value that passed: what it was shown to stay within */
    double detectable;    /* the smallest change that would have failed */
    bool is_large;        /* it failed by more than any likely noise */
    uint32_t runs_needed; /* a side, to decide an inconclusive one; above GTALLY_MOST_RUNS: none */
    size_t arrival;
} gtally_limit_finding;

typedef struct gtally_judging_params {
    bool allows_less_work; /* the new run is meant to do far less */
    bool is_sequential;    /* the runs are judged again each time that they grow */
    /* The counts that, like a time, grow with all that a shader does. May be NULL. */
    const gtally_set_info *instructions;
} gtally_judging_params;

/* Starts zeroed. The comparison and the limits must outlive it. */
typedef struct gtally_judgement {
    const gtally_comparison *comparison;
    gtally_judging_params params;
    GTALLY_ARRAY(gtally_limit_finding) findings; /* the worst first; then the most particular */
    uint64_t counts[GTALLY_RULINGS];
    gtally_ruling ruling;
    uint32_t runs_needed; /* the most of any finding that more runs would decide */
    gtally_remarks remarks;
} gtally_judgement;

/* A limit whose unit does not suit its counter is an error. Release the judgement even then. */
gtally_status gtally_judge(const gtally_comparison *comparison, const gtally_limits *limits,
                           gtally_judging_params params, gtally_judgement *judgement,
                           gtally_error *error);
void gtally_judgement_release(gtally_judgement *judgement);

/* For the parts of the check. The remarks' arena holds reasons, and remembers a failed allocation.
 */
void gtally_add_finding(gtally_judgement *judgement, gtally_limit_finding finding);
void gtally_add_fault(gtally_judgement *judgement, const gtally_limit *limit, gtally_ruling ruling,
                      gtally_phrase reason);

#endif
