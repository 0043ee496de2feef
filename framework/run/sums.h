/* Combining raw columns by their rules, and evaluating counters from the result. */
#ifndef GTALLY_RUN_SUMS_H
#define GTALLY_RUN_SUMS_H

#include <gputally/plan.h>
#include <stdbool.h>

static inline bool gtally_has_number(gtally_value value)
{
    return !value.missing || (value.quality & GTALLY_PARTIAL);
}

/* One column over some work. Zeroed, it covers no work to which the column applies. */
typedef struct gtally_sum {
    double value;
    double weight; /* of the measured part; 0 when nothing was measured */
    uint16_t quality;
    uint8_t missing; /* the first reason why a part was not */
    bool untimed;    /* its weight counts events, for want of a clock */
} gtally_sum;

/* A plan, and what is needed to work with its sums. */
typedef struct gtally_calculator {
    gtally_plan *plan;
    uint32_t column_count;
    uint32_t counter_count;
    uint32_t pass_count;
    uint32_t time_counter; /* gpu.time; `counter_count` if the plan lacks it */
    uint32_t clock_count;
    uint32_t *clocks; /* the columns that hold the work's duration, in order */
    gtally_combine *rules;
    gtally_evaluator *evaluator;
    double *row;
    gtally_quality *quality;
    gtally_value *values;
    gtally_value *partial_values;
} gtally_calculator;

/* Takes the plan over. Release the calculator even if this fails. */
gtally_status gtally_calculator_init(gtally_calculator *calculator, gtally_plan *plan,
                                     gtally_error *error);
void gtally_calculator_release(gtally_calculator *calculator);

/* Adds one sample's raw values for a pass, which need not be aligned. `weighing` has the sample's
 * weight and quality. */
void gtally_sums_add_raw(const gtally_calculator *calculator, gtally_sum *sums,
                         const gtally_pass *pass, const void *raw, gtally_sum weighing);

/* For the columns of `pass`, or all if it is NULL. */
void gtally_sums_merge(const gtally_calculator *calculator, gtally_sum *sums,
                       const gtally_pass *pass, const gtally_sum *more);

/* Says that a part of the work is missing from the columns of `pass`. */
void gtally_sums_lack(gtally_sum *sums, const gtally_pass *pass, gtally_missing reason);

/* Estimates what a pass would have counted over `events`, from the `seen` of them that it saw. */
void gtally_sums_scale(const gtally_calculator *calculator, gtally_sum *sums,
                       const gtally_pass *pass, double events, double seen);

/* Whether any of the clocks' columns is an estimate. */
bool gtally_sums_time_is_estimated(const gtally_calculator *calculator, const gtally_sum *sums);
void gtally_sums_set_time_estimated(const gtally_calculator *calculator, gtally_sum *sums,
                                    bool estimated);

/* Moves time from `sums` to `part`, which starts zeroed, in the first pass that timed the work. */
void gtally_sums_split_time(const gtally_calculator *calculator, gtally_sum *sums, double time_ns,
                            gtally_sum *part);

/* One value for each counter, valid until the next call. */
const gtally_value *gtally_sums_evaluate(gtally_calculator *calculator, const gtally_sum *sums);

#endif
