/* What a study shows of each subject that takes a hundredth of the time or more. Times are for one
 * frame. All of the intervals hold together with GTALLY_CONFIDENCE. */
#ifndef GTALLY_EXPERIMENT_RESULTS_H
#define GTALLY_EXPERIMENT_RESULTS_H

#include "experiment/study.h"

/* One experiment's, for one subject. */
typedef struct gtally_result {
    const gtally_experiment_info *experiment;
    gtally_value value; /* the time saved, in ns; or the ratio */
    double margin_ns;   /* of a time saved */
} gtally_result;

static inline bool gtally_result_is_saving(const gtally_result *result)
{
    return !result->experiment->numerator && !result->value.missing;
}

typedef struct gtally_subject_results {
    const gtally_subject *subject;
    gtally_value time_ns; /* of the baseline */
    /* The sort of work that takes most of that, beyond doubt or not, and how long it takes. */
    gtally_work_sort main_sort;
    bool surely_takes_most;
    double main_sort_ns;
    gtally_result *results; /* of the experiments that apply to it */
    size_t count;
} gtally_subject_results;

/* As a tree: each is followed by all that is inside it, the longest first. */
typedef GTALLY_ARRAY(gtally_subject_results) gtally_results;

/* They point into the study, which may gain notes. Free `items`. */
gtally_status gtally_results_of(gtally_study *study, gtally_results *results, gtally_error *error);

#endif
