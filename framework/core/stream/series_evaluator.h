/* Works out a plan's counters from a row that has only one sampler's columns. */
#ifndef GTALLY_CORE_STREAM_SERIES_EVALUATOR_H
#define GTALLY_CORE_STREAM_SERIES_EVALUATOR_H

#include <gputally/plan.h>

typedef struct gtally_series_evaluator {
    gtally_evaluator *evaluator;
    double *row;
    gtally_quality *quality;
} gtally_series_evaluator;

/* Release it even after a failure. */
gtally_status gtally_series_evaluator_init(gtally_series_evaluator *evaluator,
                                           const gtally_plan *plan, gtally_error *error);
void gtally_series_evaluator_release(gtally_series_evaluator *evaluator);

/* Counters that need other columns are missing as not sampled. */
void gtally_series_evaluate(gtally_series_evaluator *evaluator, uint32_t first_column,
                            uint32_t column_count, const double *raw, gtally_quality quality,
                            gtally_value *values);

#endif
