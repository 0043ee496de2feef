/* Running a plan's program over a row. Most rows are whole and plain, so reasons and quality flags
 * take a second walk through the program, made only when the row has some. */
#include "core/plan/plan_state.h"
#include "util/params.h"

#include <math.h>
#include <stdlib.h>

/* What the columns behind a value say about it. */
typedef struct standing {
    gtally_missing missing;
    gtally_quality quality;
} standing;

struct gtally_evaluator {
    const gtally_plan *plan;
    double *slots;
    standing *standings; /* by a step's first slot */
};

gtally_status gtally_evaluator_create(const gtally_plan *plan, gtally_evaluator **evaluator,
                                      gtally_error *error)
{
    if (!plan || !evaluator)
        return GTALLY_FAIL_NULL(error);
    const gtally_program *program = &plan->program;
    gtally_evaluator *made = *evaluator =
        calloc(1, sizeof *made + program->slot_count * (sizeof(double) + sizeof(standing)));
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->plan = plan;
    made->slots = (double *)(made + 1);
    made->standings = (standing *)(made->slots + program->slot_count);
    memcpy(made->slots, program->constants, program->constant_count * sizeof(double));
    return GTALLY_OK;
}

void gtally_evaluator_destroy(gtally_evaluator *evaluator)
{
    free(evaluator);
}

/* "Not applicable" leaves a total complete, so it must not hide another reason. */
static gtally_missing graver(gtally_missing reason, gtally_missing other)
{
    return !reason || (reason == GTALLY_MISSING_NOT_APPLICABLE && other) ? other : reason;
}

static gtally_quality gather_quality(const gtally_quality *quality, size_t count)
{
    enum { LANES = 8 };
    gtally_quality lanes[LANES] = {0};
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            lanes[i] |= quality[done + i];
    }
    gtally_quality all = 0;
    for (size_t i = 0; i < LANES; i++)
        all |= lanes[i];
    for (; done < count; done++)
        all |= quality[done];
    return all;
}

/* `row` is NULL if no value is missing, and `quality` if no column has a flag. */
static void trace_standings(gtally_evaluator *evaluator, const double *row,
                            const gtally_quality *quality)
{
    const gtally_program *program = &evaluator->plan->program;
    for (const gtally_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        standing found = {0};
        for (uint32_t i = 0; i < step->operand_count; i++) {
            const standing *operand = &evaluator->standings[step->operands[i]];
            found.missing = graver(found.missing, operand->missing);
            found.quality |= operand->quality;
        }
        const uint32_t first = step->operands[0];
        const uint32_t width = gtally_reads_row(step->operation) ? step->width : 0;
        if (row && width && !isfinite(gtally_sum_values(row + first, width)))
            for (uint32_t i = 0; i < width; i++)
                found.missing = graver(found.missing, gtally_raw_reason(row[first + i]));
        if (quality && width)
            found.quality = gather_quality(quality + first, width);
        evaluator->standings[step->result] = found;
    }
}

void gtally_evaluate(gtally_evaluator *evaluator, const double *row, const gtally_quality *quality,
                     gtally_value *values)
{
    const gtally_plan *plan = evaluator->plan;
    const bool has_gaps = !isfinite(gtally_sum_values(row, plan->column_count));
    const bool has_flags = quality && gather_quality(quality, plan->column_count);
    if (has_gaps || has_flags)
        trace_standings(evaluator, has_gaps ? row : NULL, has_flags ? quality : NULL);
    gtally_program_run(&plan->program, row, evaluator->slots);

    for (uint32_t i = 0; i < plan->recipe.counter_count; i++) {
        const gtally_counter *counter = &plan->counters[i];
        if (counter->unavailable) {
            values[i] = (gtally_value){.missing = counter->unavailable};
            continue;
        }
        const uint32_t slot = plan->result_slots[i];
        const standing found = has_gaps || has_flags ? evaluator->standings[slot] : (standing){0};
        const double number = evaluator->slots[slot] + 0.0; /* so that -0 becomes 0 */
        if (found.missing || !isfinite(number))
            values[i] =
                (gtally_value){.missing = found.missing ? found.missing : GTALLY_MISSING_UNDEFINED};
        else
            values[i] =
                (gtally_value){.number = number, .quality = counter->quality | found.quality};
    }
}
