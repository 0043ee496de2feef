#include "run/sums.h"

#include "util/error.h"
#include "util/names.h"

#include <math.h>
#include <stdlib.h>

static void find_clocks(gtally_calculator *calculator, const gtally_pass *pass)
{
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &pass->samplers[i];
        if (!(sampler->flags & GTALLY_SAMPLER_TIMING))
            continue;
        for (uint32_t each = 0; each < sampler->column_count; each++) {
            const uint32_t index = sampler->first_column + each;
            const gtally_column *column = gtally_plan_column(calculator->plan, index);
            if (column->combine == GTALLY_COMBINE_SUM && column->unit &&
                strcmp(column->unit, "ns") == 0)
                calculator->clocks[calculator->clock_count++] = index;
        }
    }
}

gtally_status gtally_calculator_init(gtally_calculator *calculator, gtally_plan *plan,
                                     gtally_error *error)
{
    const uint32_t columns = gtally_plan_column_count(plan);
    const uint32_t counters = gtally_plan_counter_count(plan);
    *calculator = (gtally_calculator){
        .plan = plan,
        .column_count = columns,
        .counter_count = counters,
        .pass_count = gtally_plan_pass_count(plan),
        .clocks = calloc(columns + 1, sizeof(uint32_t)),
        .rules = calloc(columns + 1, sizeof(gtally_combine)),
        .row = calloc(columns + 1, sizeof(double)),
        .quality = calloc(columns + 1, sizeof(gtally_quality)),
        .values = calloc(counters + 1, sizeof(gtally_value)),
        .partial_values = calloc(counters + 1, sizeof(gtally_value)),
    };
    if (!calculator->clocks || !calculator->rules || !calculator->row || !calculator->quality ||
        !calculator->values || !calculator->partial_values)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < columns; i++)
        calculator->rules[i] = gtally_plan_column(plan, i)->combine;
    for (uint32_t i = 0; i < calculator->pass_count; i++)
        find_clocks(calculator, gtally_plan_pass(plan, i));
    while (calculator->time_counter < counters &&
           !gtally_same_name(gtally_plan_counter(plan, calculator->time_counter)->name, "gpu.time"))
        calculator->time_counter++;
    return gtally_evaluator_create(plan, &calculator->evaluator, error);
}

void gtally_calculator_release(gtally_calculator *calculator)
{
    gtally_evaluator_destroy(calculator->evaluator);
    gtally_plan_destroy(calculator->plan);
    free(calculator->clocks);
    free(calculator->rules);
    free(calculator->row);
    free(calculator->quality);
    free(calculator->values);
    free(calculator->partial_values);
}

static inline void merge(gtally_sum *sum, gtally_combine rule, const gtally_sum *more)
{
    if (!sum->missing)
        sum->missing = more->missing;
    if (more->weight == 0)
        return;
    sum->quality |= more->quality;
    sum->untimed |= more->untimed;
    if (sum->weight == 0) {
        sum->value = more->value;
    } else if (rule == GTALLY_COMBINE_SUM) {
        sum->value += more->value;
    } else if (rule == GTALLY_COMBINE_MEAN) {
        sum->value += (more->value - sum->value) * more->weight / (sum->weight + more->weight);
        sum->quality |= sum->untimed ? GTALLY_ESTIMATED : 0;
    } else {
        sum->value = (rule == GTALLY_COMBINE_MAX ? fmax : fmin)(sum->value, more->value);
    }
    sum->weight += more->weight;
}

void gtally_sums_add_raw(const gtally_calculator *calculator, gtally_sum *sums,
                         const gtally_pass *pass, const void *raw, gtally_sum weighing)
{
    for (uint32_t i = 0; i < pass->column_count; i++) {
        const uint32_t column = pass->first_column + i;
        memcpy(&weighing.value, (const char *)raw + i * sizeof(double), sizeof(double));
        const gtally_missing reason = gtally_raw_reason(weighing.value);
        if (reason == GTALLY_PRESENT)
            merge(&sums[column], calculator->rules[column], &weighing);
        else if (reason != GTALLY_MISSING_NOT_APPLICABLE && !sums[column].missing)
            sums[column].missing = (uint8_t)reason;
    }
}

void gtally_sums_merge(const gtally_calculator *calculator, gtally_sum *sums,
                       const gtally_pass *pass, const gtally_sum *more)
{
    const uint32_t first = pass ? pass->first_column : 0;
    const uint32_t end = first + (pass ? pass->column_count : calculator->column_count);
    for (uint32_t i = first; i < end; i++)
        merge(&sums[i], calculator->rules[i], &more[i]);
}

void gtally_sums_lack(gtally_sum *sums, const gtally_pass *pass, gtally_missing reason)
{
    for (uint32_t i = pass->first_column; i < pass->first_column + pass->column_count; i++) {
        if (!sums[i].missing)
            sums[i].missing = (uint8_t)reason;
    }
}

void gtally_sums_scale(const gtally_calculator *calculator, gtally_sum *sums,
                       const gtally_pass *pass, double events, double seen)
{
    for (uint32_t i = pass->first_column; i < pass->first_column + pass->column_count; i++) {
        if (calculator->rules[i] == GTALLY_COMBINE_SUM)
            sums[i].value = sums[i].value * events / seen;
        sums[i].weight *= events / seen;
        sums[i].quality |= GTALLY_ESTIMATED;
    }
}

bool gtally_sums_time_is_estimated(const gtally_calculator *calculator, const gtally_sum *sums)
{
    for (uint32_t i = 0; i < calculator->clock_count; i++) {
        if (sums[calculator->clocks[i]].quality & GTALLY_ESTIMATED)
            return true;
    }
    return false;
}

void gtally_sums_set_time_estimated(const gtally_calculator *calculator, gtally_sum *sums,
                                    bool estimated)
{
    for (uint32_t i = 0; i < calculator->clock_count; i++) {
        gtally_sum *sum = &sums[calculator->clocks[i]];
        sum->quality = (sum->quality & ~GTALLY_ESTIMATED) | (estimated ? GTALLY_ESTIMATED : 0);
    }
}

void gtally_sums_split_time(const gtally_calculator *calculator, gtally_sum *sums, double time_ns,
                            gtally_sum *part)
{
    uint32_t timed_pass = UINT32_MAX;
    for (uint32_t i = 0; i < calculator->clock_count; i++) {
        const uint32_t column = calculator->clocks[i];
        const uint32_t pass = gtally_plan_column(calculator->plan, column)->pass;
        if (sums[column].weight == 0 || pass > timed_pass)
            continue;
        timed_pass = pass;
        part[column] = sums[column];
        part[column].value = fmin(time_ns, sums[column].value);
        sums[column].value -= part[column].value;
    }
}

/* Evaluates again over the measured parts, for the counters that were missing. */
static void add_partial_numbers(gtally_calculator *calculator, const gtally_sum *sums)
{
    for (uint32_t i = 0; i < calculator->column_count; i++) {
        if (sums[i].weight > 0)
            calculator->row[i] = sums[i].value;
    }
    gtally_evaluate(calculator->evaluator, calculator->row, calculator->quality,
                    calculator->partial_values);
    for (uint32_t i = 0; i < calculator->counter_count; i++) {
        const gtally_value *partial = &calculator->partial_values[i];
        gtally_value *value = &calculator->values[i];
        if (value->missing && !partial->missing) {
            value->number = partial->number;
            value->quality = partial->quality | GTALLY_PARTIAL;
        }
    }
}

const gtally_value *gtally_sums_evaluate(gtally_calculator *calculator, const gtally_sum *sums)
{
    bool any_partial = false;
    for (uint32_t i = 0; i < calculator->column_count; i++) {
        const gtally_sum *sum = &sums[i];
        if (sum->missing)
            calculator->row[i] = gtally_raw_missing(sum->missing);
        else if (sum->weight > 0)
            calculator->row[i] = sum->value;
        else
            calculator->row[i] = gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE);
        calculator->quality[i] = sum->quality & ~GTALLY_PARTIAL;
        any_partial |= sum->missing && sum->weight > 0;
    }
    gtally_evaluate(calculator->evaluator, calculator->row, calculator->quality,
                    calculator->values);
    if (any_partial)
        add_partial_numbers(calculator, sums);
    return calculator->values;
}
