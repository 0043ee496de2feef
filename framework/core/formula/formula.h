/* A formula as a list of terms in postfix order. docs/counter-sets.md has the language. */
#ifndef GTALLY_CORE_FORMULA_FORMULA_H
#define GTALLY_CORE_FORMULA_FORMULA_H

#include "util/arena.h"

#include <gputally/abi/status.h>

/* The deepest nesting of brackets in a formula, and of counters that refer to counters. */
#define GTALLY_MAX_FORMULA_DEPTH 64

typedef enum gtally_term_kind {
    GTALLY_TERM_NUMBER,
    GTALLY_TERM_NAME,
    /* Element by element: */
    GTALLY_TERM_ADD,
    GTALLY_TERM_SUBTRACT,
    GTALLY_TERM_MULTIPLY,
    GTALLY_TERM_DIVIDE,
    GTALLY_TERM_NEGATE,
    GTALLY_TERM_ABS,
    GTALLY_TERM_SQRT,
    GTALLY_TERM_IF_NOT_ZERO,
    /* All elements of all operands to one number: */
    GTALLY_TERM_SUM,
    GTALLY_TERM_MAX,
    GTALLY_TERM_MIN,
    GTALLY_TERM_AVG
} gtally_term_kind;

typedef struct gtally_instance_range {
    uint32_t first;
    uint32_t count;
} gtally_instance_range;

typedef struct gtally_term {
    gtally_term_kind kind;
    uint32_t operand_count;
    double number;
    const char *name;
    const gtally_instance_range *ranges; /* what follows a name in [ ] */
    uint32_t range_count;
} gtally_term;

typedef struct gtally_formula {
    const gtally_term *terms;
    uint32_t term_count;
} gtally_formula;

/* The result lives in `arena`. GTALLY_ERROR_INPUT says what is wrong and where. */
gtally_status gtally_formula_parse(const char *text, gtally_arena *arena, gtally_formula *formula,
                                   gtally_error *error);

/* The length of the name that `text` starts with; 0 if it starts with none. */
size_t gtally_formula_name_length(const char *text);

#endif
