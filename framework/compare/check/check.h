/* The regression check from start to end: two runs and the names of some limits in, a judgement
 * out. */
#ifndef GTALLY_COMPARE_CHECK_CHECK_H
#define GTALLY_COMPARE_CHECK_CHECK_H

#include "compare/check/judgement.h"

/* With neither, the limits are GTALLY_DEFAULT_LIMITS. */
typedef struct gtally_limit_sources {
    const char *const *shipped; /* bare names */
    size_t shipped_count;
    const char *const *files; /* INI files, whose [counter] sections the limits may use */
    size_t file_count;
} gtally_limit_sources;

/* Starts zeroed, and must not move. Release it even after a failure, and before the runs. */
typedef struct gtally_regression_check {
    gtally_limits limits;
    gtally_comparison comparison;
    gtally_judgement judgement;
} gtally_regression_check;

/* A regression is a ruling, not an error. The runs gain the counters that the files define and
 * their limits name. */
gtally_status gtally_regression_check_run(gtally_run *const runs[GTALLY_SIDES],
                                          const gtally_limit_sources *sources,
                                          gtally_regression_check *check, gtally_error *error);
void gtally_regression_check_release(gtally_regression_check *check);

#endif
