/* The results in plain words, ranked by what there is to gain. docs/analysis.md has the rules. */
#ifndef GTALLY_EXPERIMENT_ANSWERS_H
#define GTALLY_EXPERIMENT_ANSWERS_H

#include "experiment/results.h"

typedef struct gtally_answer {
    const gtally_subject_results *of;
    const char *cause;      /* "fragment work", ...; NULL if none was shown */
    const char *experiment; /* that showed it, or that the answer is about; may be NULL */
    gtally_value gain_ns;
    const char *text;
    bool has_nothing_to_try; /* it is mostly dispatches or rays, and no experiment sped it up */
} gtally_answer;

typedef GTALLY_ARRAY(gtally_answer) gtally_answers;

/* They point into `results` and `arena`. Free `items`. */
gtally_status gtally_answers_of(const gtally_results *results, gtally_arena *arena,
                                gtally_answers *answers, gtally_error *error);

#endif
