/* The interpreter. Its time goes to reducing runs of columns, so those loops keep several lanes,
 * which the compiler turns into vector instructions. */
#include "core/formula/program.h"

#include <math.h>
#include <string.h>

enum { LANES = 8 };

static inline double plus(double left, double right)
{
    return left + right;
}

/* These two may drop a NaN. That is harmless in a column, whose reason travels apart. */
static inline double larger_column(double left, double right)
{
    return left > right ? left : right;
}

static inline double smaller_column(double left, double right)
{
    return left < right ? left : right;
}

static inline double larger(double left, double right)
{
    return isnan(left) ? left : larger_column(left, right);
}

static inline double smaller(double left, double right)
{
    return isnan(left) ? left : smaller_column(left, right);
}

typedef double (*combiner)(double, double);

static inline __attribute__((always_inline)) double fold(const double *values, size_t count,
                                                         combiner combine)
{
    double result = values[0];
    for (size_t i = 1; i < count; i++)
        result = combine(result, values[i]);
    return result;
}

static inline __attribute__((always_inline)) double fold_in_lanes(const double *values,
                                                                  size_t count, combiner combine)
{
    if (count < LANES)
        return fold(values, count, combine);
    double lanes[LANES];
    memcpy(lanes, values, sizeof lanes);
    size_t done = LANES;
    for (; done + LANES <= count; done += LANES) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            lanes[i] = combine(lanes[i], values[done + i]);
    }
    double result = combine(combine(combine(lanes[0], lanes[4]), combine(lanes[2], lanes[6])),
                            combine(combine(lanes[1], lanes[5]), combine(lanes[3], lanes[7])));
    for (; done < count; done++)
        result = combine(result, values[done]);
    return result;
}

double gtally_sum_values(const double *values, size_t count)
{
    return count ? fold_in_lanes(values, count, plus) : 0;
}

static inline __attribute__((always_inline)) double apply(gtally_operation operation, double first,
                                                          double second, double third)
{
    switch (operation) {
    case GTALLY_OP_ABS:
        return fabs(first);
    case GTALLY_OP_SQRT:
        return first >= 0 ? sqrt(first) : NAN;
    case GTALLY_OP_ADD:
        return first + second;
    case GTALLY_OP_SUBTRACT:
        return first - second;
    case GTALLY_OP_MULTIPLY:
        return first * second;
    case GTALLY_OP_DIVIDE:
        return second != 0 && !isinf(second) ? first / second : NAN;
    case GTALLY_OP_DIVIDE_OR_ZERO:
        return second != 0 ? first / second : first * 0;
    case GTALLY_OP_LARGER:
        return larger(first, second);
    case GTALLY_OP_SMALLER:
        return smaller(first, second);
    default:
        return isnan(first) ? first : first != 0 ? second : third;
    }
}

static inline __attribute__((always_inline)) void run_each(gtally_operation operation,
                                                           const gtally_step *step, double *slots)
{
    const double *first = slots + step->operands[0];
    const double *second = slots + step->operands[1];
    const double *third = slots + step->operands[2];
    double *result = slots + step->result;
    const unsigned mask = step->vector_mask;
    if (!mask) {
        *result = apply(operation, *first, *second, *third);
        return;
    }
    for (size_t i = 0; i < step->length; i++)
        result[i] = apply(operation, first[mask & 1 ? i : 0], second[mask & 2 ? i : 0],
                          third[mask & 4 ? i : 0]);
}

/* A case for each operation, so that each gets a loop of its own. */
#define EACH(operation) \
    case operation: \
        run_each(operation, step, slots); \
        break

void gtally_program_run(const gtally_program *program, const double *row, double *slots)
{
    const gtally_step *end = program->steps + program->step_count;
    for (const gtally_step *step = program->steps; step < end; step++) {
        double *result = slots + step->result;
        const uint32_t from = step->operands[0];
        switch ((gtally_operation)step->operation) {
        case GTALLY_OP_CONSTANT:
            break;
        case GTALLY_OP_LOAD:
            if (step->width == 1)
                *result = row[from];
            else
                memcpy(result, row + from, step->width * sizeof *row);
            break;
        case GTALLY_OP_SUM_COLUMNS:
            *result = fold_in_lanes(row + from, step->width, plus);
            break;
        case GTALLY_OP_MAX_COLUMNS:
            *result = fold_in_lanes(row + from, step->width, larger_column);
            break;
        case GTALLY_OP_MIN_COLUMNS:
            *result = fold_in_lanes(row + from, step->width, smaller_column);
            break;
        case GTALLY_OP_SUM:
            *result = fold_in_lanes(slots + from, step->width, plus);
            break;
        case GTALLY_OP_MAX:
            *result = fold(slots + from, step->width, larger);
            break;
        case GTALLY_OP_MIN:
            *result = fold(slots + from, step->width, smaller);
            break;
        case GTALLY_OP_JOIN:
            memcpy(result, slots + from, step->width * sizeof *slots);
            memcpy(result + step->width, slots + step->operands[1],
                   (step->length - step->width) * sizeof *slots);
            break;
            EACH(GTALLY_OP_ABS);
            EACH(GTALLY_OP_SQRT);
            EACH(GTALLY_OP_ADD);
            EACH(GTALLY_OP_SUBTRACT);
            EACH(GTALLY_OP_MULTIPLY);
            EACH(GTALLY_OP_DIVIDE);
            EACH(GTALLY_OP_DIVIDE_OR_ZERO);
            EACH(GTALLY_OP_LARGER);
            EACH(GTALLY_OP_SMALLER);
            EACH(GTALLY_OP_SELECT);
        }
    }
}
