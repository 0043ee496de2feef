#include "shader/reflect.h"

#include "shader/code.h"
#include "spirv/reflection.h"
#include "util/error.h"

#include <stdlib.h>

/* For an array of descriptors whose length only the program knows. */
enum { OPEN_ARRAY_LENGTH = 1024 };

/* In a damaged module, types and constants may be made of themselves. */
enum { MOST_DEPTH = 32, MOST_STEPS = 1 << 20 };

typedef struct reflector {
    shader_stage *stage;
    gtally_reflection entry;
    uint32_t steps;
} reflector;

static const uint32_t *definition(const reflector *self, uint32_t id)
{
    return gtally_definition_of(&self->entry.module, id);
}

static bool may_go_on(reflector *self, uint32_t depth)
{
    return depth < MOST_DEPTH && self->steps < MOST_STEPS && ++self->steps;
}

static bool specialized_value(const reflector *self, uint32_t id, uint32_t *value)
{
    const uint32_t constant_id = gtally_decoration_value(&self->entry, id, GTALLY_NO_MEMBER,
                                                         SpvDecorationSpecId, UINT32_MAX);
    for (size_t i = 0; i < json_array_size(self->stage->constants); i++) {
        const json_t *row = json_array_get(self->stage->constants, i);
        if (json_integer_value(json_array_get(row, 0)) == constant_id) {
            *value = json_integer_value(json_array_get(row, 2));
            return true;
        }
    }
    return false;
}

static bool operate(uint32_t opcode, const uint32_t *operands, uint32_t *value)
{
    const uint32_t a = operands[0], b = operands[1];
    switch (opcode) {
    case SpvOpIAdd:
        *value = a + b;
        return true;
    case SpvOpISub:
        *value = a - b;
        return true;
    case SpvOpIMul:
        *value = a * b;
        return true;
    case SpvOpUDiv:
    case SpvOpSDiv:
        *value = b ? a / b : 0;
        return b && (opcode == SpvOpUDiv || (a | b) <= INT32_MAX);
    case SpvOpShiftLeftLogical:
        *value = a << b % 32;
        return true;
    case SpvOpShiftRightLogical:
        *value = a >> b % 32;
        return true;
    case SpvOpSelect:
        *value = a ? b : operands[2];
        return true;
    default:
        return false;
    }
}

/* A constant as it is specialized. False for an operation that sizes are not usually made with. */
static bool evaluate(reflector *self, uint32_t id, uint32_t depth, uint32_t *value)
{
    const uint32_t *at = definition(self, id);
    const SpvOp opcode = gtally_opcode(at);
    if (!may_go_on(self, depth))
        return false;
    if (specialized_value(self, id, value))
        return true;
    if (opcode == SpvOpSpecConstantOp) {
        uint32_t operands[3] = {0};
        for (uint32_t i = 0; i < GTALLY_COUNT_OF(operands) && 4 + i < gtally_word_count(at); i++) {
            if (!evaluate(self, at[4 + i], depth + 1, &operands[i]))
                return false;
        }
        return operate(gtally_word_at(at, 3), operands, value);
    }
    *value =
        opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue ? 1 : gtally_word_at(at, 3);
    return (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstant) ||
           (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant);
}

static uint32_t value_or(reflector *self, uint32_t id, uint32_t otherwise)
{
    uint32_t value = 0;
    return evaluate(self, id, 0, &value) && value ? value : otherwise;
}

static bool is_array(const uint32_t *type)
{
    return gtally_opcode(type) == SpvOpTypeArray || gtally_opcode(type) == SpvOpTypeRuntimeArray;
}

static const uint32_t *element_of(const reflector *self, const uint32_t *type)
{
    return definition(self, gtally_word_at(type, 2));
}

/* Gives the type within all arrays, and how many of it they hold. */
static const uint32_t *unwrap(reflector *self, const uint32_t *type, uint32_t if_open,
                              uint32_t *count)
{
    *count = 1;
    for (uint32_t depth = 0; is_array(type) && depth < MOST_DEPTH; depth++) {
        const uint64_t product =
            (uint64_t)*count * value_or(self, gtally_word_at(type, 3), if_open);
        *count = MIN(product, UINT32_MAX);
        type = element_of(self, type);
    }
    return type;
}

/* Where the next input or output goes. */
typedef struct slot_cursor {
    location_slot *slots;
    uint32_t location;
    bool is_per_patch;
} slot_cursor;

static void fill_with_numbers(const reflector *self, const uint32_t *type, uint32_t component,
                              slot_cursor *next)
{
    const bool is_vector = gtally_opcode(type) == SpvOpTypeVector;
    const uint32_t *scalar = is_vector ? element_of(self, type) : type;
    const number_kind kind = gtally_opcode(scalar) == SpvOpTypeFloat ? FLOAT_NUMBER
                             : gtally_word_at(scalar, 3)             ? INT_NUMBER
                                                                     : UINT_NUMBER;
    const bool wide = gtally_word_at(scalar, 2) == 64;
    const uint32_t words = (is_vector ? gtally_word_at(type, 3) & 7 : 1) << wide;
    for (uint32_t mask = ((1U << words) - 1) << (component & 3);
         mask && next->location < MAX_LOCATIONS; mask >>= 4) {
        location_slot *slot = &next->slots[next->location++];
        *slot = (location_slot){kind, slot->components | (mask & 0xf), wide, next->is_per_patch};
    }
}

static void fill_slots(reflector *self, const uint32_t *type, uint32_t component, uint32_t depth,
                       slot_cursor *next)
{
    uint32_t count = 0;
    type = unwrap(self, type, 1, &count);
    count = MIN(count, MAX_LOCATIONS);
    if (gtally_opcode(type) == SpvOpTypeMatrix) {
        count *= gtally_word_at(type, 3) & 7;
        type = element_of(self, type);
    }
    for (; count && may_go_on(self, depth); count--) {
        if (gtally_opcode(type) != SpvOpTypeStruct) {
            fill_with_numbers(self, type, component, next);
            continue;
        }
        for (uint32_t i = 0; 2 + i < gtally_word_count(type) && may_go_on(self, depth); i++) {
            next->location = gtally_decoration_value(&self->entry, type[1], i,
                                                     SpvDecorationLocation, next->location);
            fill_slots(self, definition(self, type[2 + i]),
                       gtally_decoration_value(&self->entry, type[1], i, SpvDecorationComponent, 0),
                       depth + 1, next);
        }
    }
}

/* `per_vertex` has the stages in which it comes as an array over vertices. A built-in has no
 * location, and so fills no slot. */
static void reflect_interface(reflector *self, const uint32_t *variable, uint32_t per_vertex,
                              location_slot *slots)
{
    const gtally_reflection *entry = &self->entry;
    const uint32_t id = variable[2];
    const uint32_t *type = definition(self, gtally_type_of_variable(entry, variable));
    const uint32_t block = gtally_word_at(is_array(type) ? element_of(self, type) : type, 1);
    const bool patch = gtally_has_decoration(entry, id, GTALLY_NO_MEMBER, SpvDecorationPatch) ||
                       gtally_has_decoration(entry, block, 0, SpvDecorationPatch);
    const bool arrayed =
        (self->stage->info->stage & per_vertex && !patch) ||
        gtally_has_decoration(entry, id, GTALLY_NO_MEMBER, SpvDecorationPerVertexKHR);
    fill_slots(self, arrayed && is_array(type) ? element_of(self, type) : type,
               gtally_decoration_value(entry, id, GTALLY_NO_MEMBER, SpvDecorationComponent, 0), 0,
               &(slot_cursor){slots,
                              gtally_decoration_value(entry, id, GTALLY_NO_MEMBER,
                                                      SpvDecorationLocation, MAX_LOCATIONS),
                              patch});
}

int gtally_compare_bindings(const void *left, const void *right)
{
    const resource_binding *a = left;
    const resource_binding *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

static bool reflect_binding(reflector *self, const uint32_t *variable)
{
    const gtally_slot slot = gtally_slot_of(&self->entry, variable);
    resource_binding binding = {slot.set, slot.binding, .stages = self->stage->info->stage};
    const uint32_t *element =
        unwrap(self, definition(self, gtally_type_of_variable(&self->entry, variable)),
               OPEN_ARRAY_LENGTH, &binding.count);
    binding.type = gtally_descriptor_type(&self->entry, variable, element);
    return slot.binding == UINT32_MAX || binding.type == VK_DESCRIPTOR_TYPE_MAX_ENUM ||
           GTALLY_APPEND(&self->stage->bindings, binding);
}

static bool reflect_variable(reflector *self, const uint32_t *at)
{
    shader_stage *stage = self->stage;
    if (at[3] == SpvStorageClassInput) {
        reflect_interface(self, at,
                          VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT |
                              VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT |
                              VK_SHADER_STAGE_GEOMETRY_BIT,
                          stage->inputs);
    } else if (at[3] == SpvStorageClassPushConstant) {
        const uint32_t bytes =
            gtally_block_bytes(&self->entry, gtally_type_of_variable(&self->entry, at));
        stage->push_constant_bytes = MIN(roundup((uint64_t)bytes, 4), UINT32_MAX);
    }
    return reflect_binding(self, at);
}

/* An output counts even if nothing is stored to it. */
static void reflect_outputs(reflector *self)
{
    const uint32_t *entry = self->entry.entry;
    for (const uint32_t *id = gtally_interface_of(entry); id < entry + gtally_word_count(entry);
         id++) {
        const uint32_t *at = definition(self, *id);
        if (gtally_is_variable(at) && at[3] == SpvStorageClassOutput)
            reflect_interface(
                self, at, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_MESH_BIT_EXT,
                self->stage->outputs);
    }
}

/* From three numbers, or three constants, that start at the place 3. */
static uint32_t count_threads(reflector *self, const uint32_t *at, bool are_constants)
{
    uint64_t threads = 1;
    for (uint32_t place = 3; place < 6; place++) {
        const uint32_t given = gtally_word_at(at, place);
        threads *= are_constants ? value_or(self, given, 0) : given;
        threads = MIN(threads, UINT32_MAX);
    }
    return threads;
}

static void reflect_mode(reflector *self, const uint32_t *at)
{
    static const struct {
        SpvExecutionMode mode;
        VkPrimitiveTopology topology;
    } topologies[] = {
        {SpvExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
        {SpvExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
        {SpvExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
        {SpvExecutionModeInputTrianglesAdjacency,
         VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
    };
    const uint32_t mode = gtally_word_at(at, 2), built_in = self->entry.module.workgroup_constant;
    for (size_t i = 0; i < GTALLY_COUNT_OF(topologies); i++) {
        if (mode == topologies[i].mode)
            self->stage->topology = topologies[i].topology;
    }
    if (mode < 32)
        self->stage->modes |= 1U << mode;
    if (mode == SpvExecutionModeOutputVertices)
        self->stage->output_vertices = gtally_word_at(at, 3);
    if (!built_in && (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId))
        self->stage->workgroup_size = count_threads(self, at, mode == SpvExecutionModeLocalSizeId);
}

static void reflect_matrix(reflector *self, const uint32_t *type)
{
    matrix_shape shape;
    if (self->stage->matrix_count < MAX_MATRICES &&
        evaluate(self, gtally_word_at(type, 3), 0, &shape.scope) &&
        evaluate(self, gtally_word_at(type, 4), 0, &shape.rows) &&
        evaluate(self, gtally_word_at(type, 5), 0, &shape.columns) &&
        evaluate(self, gtally_word_at(type, 6), 0, &shape.use))
        self->stage->matrices[self->stage->matrix_count++] = shape;
}

static gtally_status reflect(reflector *self, gtally_error *error)
{
    shader_stage *stage = self->stage;
    const gtally_module_index *module = &self->entry.module;
    stage->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    if (module->workgroup_constant &&
        stage->info->stage & (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT |
                              VK_SHADER_STAGE_MESH_BIT_EXT))
        stage->workgroup_size =
            count_threads(self, definition(self, module->workgroup_constant), true);
    reflect_outputs(self);
    GTALLY_EACH_INSTRUCTION (at, module) {
        if ((gtally_opcode(at) == SpvOpExecutionMode ||
             gtally_opcode(at) == SpvOpExecutionModeId) &&
            gtally_word_at(at, 1) == self->entry.entry[2])
            reflect_mode(self, at);
        if (gtally_is_op(at, GTALLY_OP_TYPE_COOPERATIVE_MATRIX))
            reflect_matrix(self, at);
        if (gtally_is_used_variable(&self->entry, at) && !reflect_variable(self, at))
            return GTALLY_FAIL_MEMORY(error);
    }
    if (stage->bindings.count)
        qsort(stage->bindings.items, stage->bindings.count, sizeof *stage->bindings.items,
              gtally_compare_bindings);
    return GTALLY_OK;
}

gtally_status gtally_reflect_stage(shader_stage *stage, gtally_error *error)
{
    gtally_status status = gtally_check_whole(stage->code.bytes, stage->code.length, error);
    if (status != GTALLY_OK)
        return status;
    reflector self = {.stage = stage};
    if (gtally_reflection_open(&self.entry, stage->code.bytes,
                               stage->code.length / sizeof(uint32_t), stage->info->stage,
                               stage->entry))
        status = reflect(&self, error);
    else
        status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it has no %s entry point named '%s'",
                             stage->info->name, stage->entry);
    gtally_reflection_close(&self.entry);
    return status;
}

gtally_status gtally_check_interface(const shader_stage *from, const shader_stage *to,
                                     gtally_error *error)
{
    for (uint32_t i = 0; i < MAX_LOCATIONS; i++) {
        const location_slot *written = &from->outputs[i];
        const location_slot *read = &to->inputs[i];
        const char *fault = !read->kind                               ? NULL
                            : !written->kind                          ? "does not write"
                            : read->kind != written->kind             ? "gives another type"
                            : read->components & ~written->components ? "gives fewer components"
                                                                      : NULL;
        if (fault)
            return GTALLY_FAIL(
                error, GTALLY_ERROR_INPUT,
                "the stages do not match: the %s shader reads location %u, which the %s shader %s",
                to->info->name, i, from->info->name, fault);
    }
    return GTALLY_OK;
}

gtally_status gtally_check_bindings(const shader_stage *one, const shader_stage *other,
                                    gtally_error *error)
{
    for (size_t i = 0; other->bindings.count && i < one->bindings.count; i++) {
        const resource_binding *own = &one->bindings.items[i];
        const resource_binding *same = bsearch(own, other->bindings.items, other->bindings.count,
                                               sizeof *own, gtally_compare_bindings);
        if (same && !gtally_can_share_binding(own->type, same->type))
            return GTALLY_FAIL(
                error, GTALLY_ERROR_INPUT,
                "the stages do not match: set %u, binding %u holds two kinds of resource", own->set,
                own->binding);
    }
    return GTALLY_OK;
}
