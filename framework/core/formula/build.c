#include "core/formula/program.h"
#include "util/error.h"
#include "util/hash_table.h"

enum { MAX_SLOTS = 1 << 23, MAX_NODES = 1 << 20 };

/* All that makes two values equal. It has no padding, since it is hashed as bytes. */
typedef struct node_key {
    gtally_formula_node *operands[3];
    double number;
    uint32_t first_column;
    uint16_t operation;
    uint16_t width;
} node_key;

struct gtally_formula_node {
    node_key key;
    uint32_t length;
    uint32_t slot;
    uint32_t visit; /* 0 while no result needs it */
    gtally_formula_node *next_to_visit;
    UT_hash_handle hh;
};

static gtally_formula_node *intern(gtally_builder *builder, node_key key, uint32_t length)
{
    if (builder->status != GTALLY_OK)
        return NULL;
    gtally_formula_node *node = NULL;
    unsigned hash = 0;
    HASH_VALUE(&key, sizeof key, hash);
    HASH_FIND_BYHASHVALUE(hh, builder->nodes, &key, sizeof key, hash, node);
    if (node)
        return node;
    if (HASH_COUNT(builder->nodes) >= MAX_NODES) {
        builder->status = GTALLY_ERROR_LIMIT;
        return NULL;
    }
    node = GTALLY_ARENA_NEW(&builder->arena, gtally_formula_node, 1);
    if (node) {
        node->key = key;
        node->length = length;
        HASH_ADD_BYHASHVALUE(hh, builder->nodes, key, sizeof key, hash, node);
    }
    if (node && GTALLY_HASH_ADDED(node))
        return node;
    builder->status = GTALLY_ERROR_MEMORY;
    return NULL;
}

gtally_formula_node *gtally_build_constant(gtally_builder *builder, double number)
{
    return intern(builder, (node_key){.operation = GTALLY_OP_CONSTANT, .number = number}, 1);
}

gtally_formula_node *gtally_build_load(gtally_builder *builder, uint32_t first_column,
                                       uint32_t count)
{
    const node_key key = {
        .operation = GTALLY_OP_LOAD, .first_column = first_column, .width = count};
    return intern(builder, key, count);
}

gtally_formula_node *gtally_build_join(gtally_builder *builder, gtally_formula_node *const *parts,
                                       size_t count)
{
    if (count == 1)
        return parts[0];
    gtally_formula_node *left = gtally_build_join(builder, parts, count / 2);
    gtally_formula_node *right = gtally_build_join(builder, parts + count / 2, count - count / 2);
    if (!left || !right)
        return NULL;
    const node_key key = {
        .operation = GTALLY_OP_JOIN, .operands = {left, right}, .width = left->length};
    return intern(builder, key, left->length + right->length);
}

static gtally_formula_node *build_each(gtally_builder *builder, gtally_operation operation,
                                       gtally_formula_node *first, gtally_formula_node *second,
                                       gtally_formula_node *third)
{
    const node_key key = {.operation = operation, .operands = {first, second, third}};
    uint32_t length = 1;
    for (size_t i = 0; i < GTALLY_COUNT_OF(key.operands); i++)
        if (key.operands[i] && key.operands[i]->length > length)
            length = key.operands[i]->length;
    return intern(builder, key, length);
}

typedef struct reduction {
    gtally_operation of_columns;
    gtally_operation of_vector;
    gtally_operation of_two;
} reduction;

static const reduction summing = {GTALLY_OP_SUM_COLUMNS, GTALLY_OP_SUM, GTALLY_OP_ADD};
static const reduction maximum = {GTALLY_OP_MAX_COLUMNS, GTALLY_OP_MAX, GTALLY_OP_LARGER};
static const reduction minimum = {GTALLY_OP_MIN_COLUMNS, GTALLY_OP_MIN, GTALLY_OP_SMALLER};

/* Each operand is reduced by itself, so that sum(A, B) and sum(A) share the work on A. */
static gtally_formula_node *reduce(gtally_builder *builder, const reduction *how,
                                   gtally_formula_node *const *operands, uint32_t count)
{
    gtally_formula_node *result = NULL;
    for (uint32_t i = 0; i < count; i++) {
        gtally_formula_node *part = operands[i];
        if (part->length > 1) {
            node_key key = {.operation = how->of_vector, .operands = {part}, .width = part->length};
            if (part->key.operation == GTALLY_OP_LOAD) {
                key = part->key;
                key.operation = how->of_columns;
            }
            part = intern(builder, key, 1);
        }
        result = i ? build_each(builder, how->of_two, result, part, NULL) : part;
    }
    return result;
}

static gtally_formula_node *average(gtally_builder *builder, gtally_formula_node *const *operands,
                                    uint32_t count)
{
    double elements = 0;
    for (uint32_t i = 0; i < count; i++)
        elements += operands[i]->length;
    gtally_formula_node *sum = reduce(builder, &summing, operands, count);
    return build_each(builder, GTALLY_OP_DIVIDE, sum, gtally_build_constant(builder, elements),
                      NULL);
}

gtally_formula_node *gtally_build_term(gtally_builder *builder, const gtally_term *term,
                                       gtally_formula_node *const *operands, bool divide_gives_zero)
{
    if (builder->status != GTALLY_OK)
        return NULL;
    switch (term->kind) {
    case GTALLY_TERM_ADD:
        return build_each(builder, GTALLY_OP_ADD, operands[0], operands[1], NULL);
    case GTALLY_TERM_SUBTRACT:
        return build_each(builder, GTALLY_OP_SUBTRACT, operands[0], operands[1], NULL);
    case GTALLY_TERM_MULTIPLY:
        return build_each(builder, GTALLY_OP_MULTIPLY, operands[0], operands[1], NULL);
    case GTALLY_TERM_DIVIDE:
        return build_each(builder, divide_gives_zero ? GTALLY_OP_DIVIDE_OR_ZERO : GTALLY_OP_DIVIDE,
                          operands[0], operands[1], NULL);
    case GTALLY_TERM_NEGATE:
        return build_each(builder, GTALLY_OP_SUBTRACT, gtally_build_constant(builder, 0),
                          operands[0], NULL);
    case GTALLY_TERM_ABS:
        return build_each(builder, GTALLY_OP_ABS, operands[0], NULL, NULL);
    case GTALLY_TERM_SQRT:
        return build_each(builder, GTALLY_OP_SQRT, operands[0], NULL, NULL);
    case GTALLY_TERM_IF_NOT_ZERO:
        return build_each(builder, GTALLY_OP_SELECT, operands[0], operands[1], operands[2]);
    case GTALLY_TERM_SUM:
        return reduce(builder, &summing, operands, term->operand_count);
    case GTALLY_TERM_MAX:
        return reduce(builder, &maximum, operands, term->operand_count);
    case GTALLY_TERM_MIN:
        return reduce(builder, &minimum, operands, term->operand_count);
    case GTALLY_TERM_AVG:
        return average(builder, operands, term->operand_count);
    default:
        return gtally_build_constant(builder, term->number);
    }
}

void gtally_builder_keep(gtally_builder *builder, gtally_formula_node *result,
                         gtally_column_visitor visit, void *user_data)
{
    if (!result)
        return;
    result->visit = ++builder->visit;
    result->next_to_visit = NULL;
    for (gtally_formula_node *node = result; node; node = node->next_to_visit) {
        if (gtally_reads_row(node->key.operation))
            visit(user_data, node->key.first_column, node->key.width);
        for (size_t i = 0; i < GTALLY_COUNT_OF(node->key.operands); i++) {
            gtally_formula_node *operand = node->key.operands[i];
            if (operand && operand->visit != builder->visit) {
                operand->visit = builder->visit;
                operand->next_to_visit = node->next_to_visit;
                node->next_to_visit = operand;
            }
        }
    }
}

static gtally_step make_step(const gtally_formula_node *node)
{
    gtally_step step = {.operation = node->key.operation,
                        .length = node->length,
                        .width = node->key.width,
                        .result = node->slot,
                        .operands = {node->key.first_column}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(step.operands) && node->key.operands[i]; i++) {
        step.operands[i] = node->key.operands[i]->slot;
        step.vector_mask |= (node->key.operands[i]->length > 1) << i;
        step.operand_count++;
    }
    return step;
}

gtally_status gtally_builder_finish(gtally_builder *builder, gtally_arena *arena,
                                    gtally_program *program, gtally_error *error)
{
    *program = (gtally_program){0};
    uint64_t slot_count = 0;
    for (gtally_formula_node *node = builder->nodes; node; node = node->hh.next) {
        if (node->visit && node->key.operation == GTALLY_OP_CONSTANT)
            node->slot = program->constant_count++;
        else if (node->visit)
            program->step_count++;
        slot_count += node->visit ? node->length : 0;
    }
    if (builder->status == GTALLY_ERROR_LIMIT || slot_count > MAX_SLOTS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "the formulas need more than %d steps or %d intermediate values; select "
                           "fewer counters",
                           MAX_NODES, MAX_SLOTS);
    gtally_step *steps = GTALLY_ARENA_NEW(arena, gtally_step, program->step_count);
    double *constants = GTALLY_ARENA_NEW(arena, double, program->constant_count);
    if (builder->status != GTALLY_OK || !steps || !constants)
        return GTALLY_FAIL_MEMORY(error);
    program->steps = steps;
    program->constants = constants;
    program->slot_count = program->constant_count;
    for (gtally_formula_node *node = builder->nodes; node; node = node->hh.next) {
        if (node->visit && node->key.operation == GTALLY_OP_CONSTANT) {
            constants[node->slot] = node->key.number;
        } else if (node->visit) {
            node->slot = program->slot_count;
            program->slot_count += node->length;
            *steps++ = make_step(node);
        }
    }
    return GTALLY_OK;
}

uint32_t gtally_node_slot(const gtally_formula_node *node)
{
    return node->slot;
}

void gtally_builder_release(gtally_builder *builder)
{
    HASH_CLEAR(hh, builder->nodes);
    gtally_arena_release(&builder->arena);
}
