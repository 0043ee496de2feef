/* The regression check from start to end: two runs and the names of some limits in, a judgement
 * out.
 *
 *     load, run..., release */
#ifndef GTALLY_COMPARE_CHECK_CHECK_H
#define GTALLY_COMPARE_CHECK_CHECK_H

#include "compare/check/judgement.h"

typedef struct gtally_limit_sources {
    const char *const *shipped; /* bare names */
    size_t shipped_count;
    const char *fallback;     /* in their place, if there are none; NULL: GTALLY_DEFAULT_LIMITS */
    const char *const *files; /* INI files, whose [counter] sections the limits may use */
    size_t file_count;
} gtally_limit_sources;

/* Starts zeroed, and must not move. Release it even after a failure. */
typedef struct gtally_regression_check {
    /* The caller's choices. */
    gtally_judging_params judging;
    const gtally_frame_range *frames; /* NULL: all */

    gtally_limits limits;
    gtally_definitions *definitions; /* with those of the files */
    bool has_files;
    GTALLY_ARRAY(gtally_stutter_figure) figures;
    gtally_level_cache caches[GTALLY_SIDES];
    gtally_comparison comparison;
    gtally_judgement judgement;
} gtally_regression_check;

gtally_status gtally_regression_check_load(gtally_regression_check *check,
                                           const gtally_limit_sources *sources,
                                           gtally_error *error);

/* A regression is a ruling, not an error. The runs gain the counters that the files define and
 * their limits name. The comparison and the judgement last until the next call, and no longer than
 * the runs. A sequential check must be given the same two files each time. */
gtally_status gtally_regression_check_run(gtally_regression_check *check,
                                          gtally_run *const runs[GTALLY_SIDES],
                                          gtally_error *error);
void gtally_regression_check_release(gtally_regression_check *check);

#endif
