/* Formulas compiled into one list of steps over a row of raw values.
 *
 * Equal subexpressions, within a formula or across formulas, are worked out once. Each step writes
 * a vector into an array of slots. An undefined result, such as a/0, is a NaN that every later step
 * passes on, unless it is in the branch that an ifnotzero does not take. */
#ifndef GTALLY_CORE_FORMULA_PROGRAM_H
#define GTALLY_CORE_FORMULA_PROGRAM_H

#include "core/formula/formula.h"
#include "util/array.h"

typedef enum gtally_operation {
    GTALLY_OP_CONSTANT,
    /* These read `width` columns of the row, from column operands[0]. */
    GTALLY_OP_LOAD,
    GTALLY_OP_SUM_COLUMNS,
    GTALLY_OP_MAX_COLUMNS,
    GTALLY_OP_MIN_COLUMNS,
    /* These read `width` elements of their operand. */
    GTALLY_OP_SUM,
    GTALLY_OP_MAX,
    GTALLY_OP_MIN,
    /* `width` elements of the first operand, then the second. */
    GTALLY_OP_JOIN,
    /* Element by element. */
    GTALLY_OP_ABS,
    GTALLY_OP_SQRT,
    GTALLY_OP_ADD,
    GTALLY_OP_SUBTRACT,
    GTALLY_OP_MULTIPLY,
    GTALLY_OP_DIVIDE,
    GTALLY_OP_DIVIDE_OR_ZERO,
    GTALLY_OP_LARGER,
    GTALLY_OP_SMALLER,
    GTALLY_OP_SELECT
} gtally_operation;

static inline bool gtally_reads_row(gtally_operation operation)
{
    return operation >= GTALLY_OP_LOAD && operation <= GTALLY_OP_MIN_COLUMNS;
}

typedef struct gtally_step {
    uint8_t operation;
    uint8_t operand_count; /* 0 for a step that reads the row */
    uint8_t vector_mask;   /* bit i: operand i has more than one element */
    uint16_t length;       /* of the result */
    uint16_t width;
    uint32_t result;      /* the first slot */
    uint32_t operands[3]; /* their first slots */
} gtally_step;

typedef struct gtally_program {
    const gtally_step *steps;
    uint32_t step_count;
    uint32_t slot_count;
    const double *constants; /* what the first slots must hold before a run */
    uint32_t constant_count;
} gtally_program;

void gtally_program_run(const gtally_program *program, const double *row, double *slots);

/* Not finite if any of the values is not. */
double gtally_sum_values(const double *values, size_t count);

/* A value of the program being built. After a failure every call gives NULL, and accepts it. */
typedef struct gtally_formula_node gtally_formula_node;

/* Zeroed, it is empty. */
typedef struct gtally_builder {
    gtally_formula_node *nodes; /* a hash table, which keeps their order */
    gtally_arena arena;
    uint32_t visit;
    gtally_status status;
} gtally_builder;

gtally_formula_node *gtally_build_constant(gtally_builder *builder, double number);
gtally_formula_node *gtally_build_load(gtally_builder *builder, uint32_t first_column,
                                       uint32_t count);
gtally_formula_node *gtally_build_join(gtally_builder *builder, gtally_formula_node *const *parts,
                                       size_t count);

/* An operator or a function. The operands' lengths must agree. */
gtally_formula_node *gtally_build_term(gtally_builder *builder, const gtally_term *term,
                                       gtally_formula_node *const *operands,
                                       bool divide_gives_zero);

/* Makes the program work out `result`, and tells of each run of columns that goes into it. */
typedef void (*gtally_column_visitor)(void *user_data, uint32_t first_column, uint32_t count);
void gtally_builder_keep(gtally_builder *builder, gtally_formula_node *result,
                         gtally_column_visitor visit, void *user_data);

/* The program lives in `arena`. Afterwards each kept node knows its slot. */
gtally_status gtally_builder_finish(gtally_builder *builder, gtally_arena *arena,
                                    gtally_program *program, gtally_error *error);
uint32_t gtally_node_slot(const gtally_formula_node *node);
void gtally_builder_release(gtally_builder *builder);

#endif
