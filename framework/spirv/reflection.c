#include "spirv/reflection.h"

#include <stdlib.h>

enum { ALL = UINT16_MAX, MOST_NESTING = 255, WIDEST_ALIGNMENT = 16 };

/* Opcodes from `low` to `high`. The first row that has one counts. */
static const struct {
    uint16_t low, high, first, end;
} pointer_places[] = {
    {SpvOpFunctionCall, SpvOpFunctionCall, 3, ALL},
    {SpvOpVariable, SpvOpVariable, 4, 5},
    {SpvOpImageTexelPointer, SpvOpLoad, 3, 4},
    {SpvOpStore, SpvOpCopyMemorySized, 1, 3},
    {SpvOpAccessChain, SpvOpInBoundsPtrAccessChain, 3, 4},
    {SpvOpCopyObject, SpvOpCopyObject, 3, 4},
    {SpvOpImageWrite, SpvOpImageWrite, 1, 2},
    {SpvOpSampledImage, SpvOpImageQuerySamples, 3, 4},
    {SpvOpSelect, SpvOpSelect, 4, 6},
    {SpvOpAtomicStore, SpvOpAtomicStore, 1, 2},
    {SpvOpAtomicLoad, SpvOpAtomicXor, 3, 4},
    {SpvOpPhi, SpvOpPhi, 3, ALL},
    {SpvOpReturnValue, SpvOpReturnValue, 1, 2},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseDrefGather, 3, 4},
    {SpvOpImageSparseRead, SpvOpImageSparseRead, 3, 4},
    {SpvOpPtrEqual, SpvOpPtrDiff, 3, 5},
    {SpvOpExtInst, SpvOpExtInst, 5, ALL},
    {SpvOpNop, SpvOpPtrDiff, 0, 0},
    {GTALLY_OP_UNTYPED_VARIABLE, GTALLY_OP_UNTYPED_VARIABLE, 5, 6},
    {GTALLY_OP_UNTYPED_ACCESS_CHAIN, GTALLY_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN, 4, 5},
    {GTALLY_OP_UNTYPED_PTR_ACCESS_CHAIN, GTALLY_OP_UNTYPED_ARRAY_LENGTH, 4, 5},
    {SpvOpSDot, SpvOpSUDotAccSat, 0, 0},
    {GTALLY_OP_MATRIX_LOAD, GTALLY_OP_MATRIX_LOAD, 3, 4},
    {GTALLY_OP_MATRIX_STORE, GTALLY_OP_MATRIX_STORE, 1, 2},
    {GTALLY_OP_MATRIX_MUL_ADD, GTALLY_OP_MATRIX_MUL_ADD, 0, 0},
};

gtally_operand_span gtally_pointer_operands(const uint32_t *at)
{
    const uint32_t opcode = gtally_opcode(at), count = gtally_word_count(at);
    for (size_t i = 0; i < GTALLY_COUNT_OF(pointer_places); i++) {
        if (opcode >= pointer_places[i].low && opcode <= pointer_places[i].high)
            return (gtally_operand_span){pointer_places[i].first,
                                         MIN(pointer_places[i].end, count)};
    }
    return (gtally_operand_span){1, count};
}

static bool is_entry(const uint32_t *at, uint32_t stage, const char *name)
{
    return gtally_opcode(at) == SpvOpEntryPoint && stage && gtally_stage_of_entry(at) == stage &&
           strcmp(gtally_text_operand(at, 3), name) == 0;
}

/* Whether it has its target and its kind, by which decorations are sorted. */
static bool is_decoration(const uint32_t *at)
{
    return (gtally_opcode(at) == SpvOpDecorate && gtally_word_count(at) > 2) ||
           (gtally_opcode(at) == SpvOpMemberDecorate && gtally_word_count(at) > 3);
}

static bool mark_used(gtally_reflection *self)
{
    const gtally_module_index *module = &self->module;
    GTALLY_ARRAY(uint32_t) functions = {0};
    bool has_memory = GTALLY_APPEND(&functions, self->entry[2]);
    self->is_used[self->entry[2]] = true;
    for (size_t next = 0; has_memory && next < functions.count; next++) {
        for (const uint32_t *at = gtally_definition_of(module, functions.items[next]);
             at < module->words + module->word_count && gtally_opcode(at) != SpvOpFunctionEnd;
             at += gtally_word_count(at)) {
            const gtally_operand_span span = gtally_pointer_operands(at);
            for (uint32_t i = span.first; i < span.end; i++) {
                const uint32_t id = MIN(at[i], module->bound);
                if (!self->is_used[id] &&
                    gtally_opcode(gtally_definition_of(module, id)) == SpvOpFunction)
                    has_memory &= GTALLY_APPEND(&functions, id);
                self->is_used[id] = true;
            }
        }
    }
    free(functions.items);
    return has_memory;
}

/* By opcode, target, member and kind. */
static int compare_decorations(const void *left, const void *right)
{
    const uint32_t *a = *(const uint32_t *const *)left, *b = *(const uint32_t *const *)right;
    if (gtally_opcode(a) != gtally_opcode(b))
        return gtally_opcode(a) == SpvOpDecorate ? -1 : 1;
    return memcmp(a + 1, b + 1, (gtally_opcode(a) == SpvOpDecorate ? 2 : 3) * sizeof *a);
}

bool gtally_reflection_open(gtally_reflection *self, const uint32_t *words, size_t word_count,
                            uint32_t stage, const char *entry_point)
{
    *self = (gtally_reflection){0};
    if (!words || !entry_point)
        return false;
    gtally_module_index *module = &self->module;
    *module = gtally_index_module(words, word_count * sizeof *words);
    self->is_used = calloc(module->bound + 1, sizeof *self->is_used);
    if (!module->ids || !self->is_used || !module->bound ||
        module->bound != words[GTALLY_SPIRV_BOUND] || module->word_count != word_count)
        return false;
    GTALLY_EACH_INSTRUCTION (at, module) {
        if (is_entry(at, stage, entry_point))
            self->entry = at;
        if (gtally_is_op(at, GTALLY_OP_UNTYPED_VARIABLE))
            gtally_info_of(module, gtally_word_at(at, 2))->definition = (uint32_t)(at - words);
        if (is_decoration(at) && !GTALLY_APPEND(&self->decorations, at))
            return false;
    }
    if (self->decorations.count)
        qsort(self->decorations.items, self->decorations.count, sizeof *self->decorations.items,
              compare_decorations);
    return self->entry && self->entry[2] < module->bound &&
           gtally_opcode(gtally_definition_of(module, self->entry[2])) == SpvOpFunction &&
           mark_used(self);
}

void gtally_reflection_close(gtally_reflection *self)
{
    free(self->module.ids);
    free(self->decorations.items);
    free(self->is_used);
}

uint32_t gtally_type_of_variable(const gtally_reflection *self, const uint32_t *variable)
{
    return gtally_opcode(variable) == SpvOpVariable
               ? gtally_word_at(gtally_definition_of(&self->module, variable[1]), 3)
               : gtally_word_at(variable, 4);
}

const uint32_t *gtally_push_variable_of(const gtally_reflection *self)
{
    GTALLY_EACH_INSTRUCTION (at, &self->module) {
        if (gtally_is_used_variable(self, at) && at[3] == SpvStorageClassPushConstant)
            return at;
    }
    return NULL;
}

static const uint32_t *find_decoration(const gtally_reflection *self, uint32_t id, int64_t member,
                                       SpvDecoration kind)
{
    const bool is_own = member == GTALLY_NO_MEMBER;
    const uint32_t wanted[] = {is_own ? SpvOpDecorate : SpvOpMemberDecorate, id,
                               is_own ? (uint32_t)kind : (uint32_t)member, kind};
    const uint32_t *key = wanted, *const *found = self->decorations.count
                                                      ? bsearch(&key, self->decorations.items,
                                                                self->decorations.count,
                                                                sizeof *found, compare_decorations)
                                                      : NULL;
    return found ? *found : NULL;
}

bool gtally_has_decoration(const gtally_reflection *self, uint32_t id, int64_t member,
                           SpvDecoration kind)
{
    return find_decoration(self, id, member, kind);
}

uint32_t gtally_decoration_value(const gtally_reflection *self, uint32_t id, int64_t member,
                                 SpvDecoration kind, uint32_t otherwise)
{
    const uint32_t *at = find_decoration(self, id, member, kind);
    return at ? gtally_word_at(at, member == GTALLY_NO_MEMBER ? 3 : 4) : otherwise;
}

gtally_slot gtally_slot_of(const gtally_reflection *self, const uint32_t *variable)
{
    const uint32_t id = variable[2];
    const uint32_t binding =
        gtally_decoration_value(self, id, GTALLY_NO_MEMBER, SpvDecorationBinding, UINT32_MAX);
    return (gtally_slot){
        binding == UINT32_MAX
            ? UINT32_MAX
            : gtally_decoration_value(self, id, GTALLY_NO_MEMBER, SpvDecorationDescriptorSet, 0),
        binding};
}

static VkDescriptorType image_type(const uint32_t *image, VkDescriptorType if_sampled)
{
    enum { DIMENSION = 3, SAMPLED = 7, FOR_STORAGE = 2 };
    const uint32_t dimension = gtally_word_at(image, DIMENSION);
    if (gtally_word_at(image, SAMPLED) != FOR_STORAGE)
        return dimension == SpvDimBuffer ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER : if_sampled;
    return dimension == SpvDimSubpassData ? VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
           : dimension == SpvDimBuffer    ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                          : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

VkDescriptorType gtally_descriptor_type(const gtally_reflection *self, const uint32_t *variable,
                                        const uint32_t *element)
{
    if (variable[3] == SpvStorageClassStorageBuffer ||
        gtally_info_of(&self->module, gtally_word_at(element, 1))->is_buffer_block)
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (variable[3] == SpvStorageClassUniform)
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    switch (gtally_opcode(element)) {
    case SpvOpTypeImage:
        return image_type(element, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
    case SpvOpTypeSampledImage:
        return image_type(gtally_definition_of(&self->module, gtally_word_at(element, 2)),
                          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    case SpvOpTypeSampler:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
        return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
        return VK_DESCRIPTOR_TYPE_MAX_ENUM;
    }
}

/* How the member of a struct that comes last in memory is laid out. */
typedef struct member_layout {
    uint32_t number, offset, matrix_stride;
    bool is_row_major;
} member_layout;

static bool find_last_member(const gtally_reflection *self, const uint32_t *type,
                             member_layout *last)
{
    *last = (member_layout){0};
    for (uint32_t member = 0; member < gtally_word_count(type) - 2; member++) {
        const uint32_t offset =
            gtally_decoration_value(self, type[1], member, SpvDecorationOffset, UINT32_MAX);
        if (offset == UINT32_MAX)
            return false;
        if (offset >= last->offset)
            *last = (member_layout){.number = member, .offset = offset};
    }
    last->matrix_stride =
        gtally_decoration_value(self, type[1], last->number, SpvDecorationMatrixStride, 0);
    last->is_row_major = gtally_has_decoration(self, type[1], last->number, SpvDecorationRowMajor);
    return true;
}

static uint64_t bytes_of(const gtally_reflection *self, uint32_t id, member_layout member,
                         uint32_t depth)
{
    const gtally_module_index *module = &self->module;
    const uint32_t *type = gtally_definition_of(module, id);
    const uint32_t part = gtally_word_at(type, 2), count = gtally_word_at(type, 3);
    switch (depth < MOST_NESTING ? gtally_opcode(type) : SpvOpNop) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return howmany(part, NBBY);
    case SpvOpTypePointer:
        return sizeof(VkDeviceAddress);
    case SpvOpTypeVector:
        return count * bytes_of(self, part, member, depth + 1);
    case SpvOpTypeMatrix:
        return (uint64_t)member.matrix_stride *
               (member.is_row_major ? gtally_word_at(gtally_definition_of(module, part), 3)
                                    : count);
    case SpvOpTypeArray: {
        const uint32_t stride =
            gtally_decoration_value(self, id, GTALLY_NO_MEMBER, SpvDecorationArrayStride, 0);
        const uint32_t *length = gtally_definition_of(module, count);
        return stride && gtally_opcode(length) == SpvOpConstant
                   ? MIN((uint64_t)stride * gtally_word_at(length, 3), UINT32_MAX)
                   : UINT32_MAX;
    }
    case SpvOpTypeStruct: {
        if (gtally_word_count(type) <= 2)
            return 0;
        if (!find_last_member(self, type, &member))
            return UINT32_MAX;
        const uint64_t end = member.offset + bytes_of(self, gtally_word_at(type, 2 + member.number),
                                                      member, depth + 1);
        /* Nothing may be placed in the padding that ends an inner struct. */
        return depth ? roundup(end, WIDEST_ALIGNMENT) : end;
    }
    default:
        return UINT32_MAX;
    }
}

uint32_t gtally_block_bytes(const gtally_reflection *self, uint32_t type)
{
    const uint64_t bytes = bytes_of(self, type, (member_layout){0}, 0);
    return (uint32_t)MIN(bytes, UINT32_MAX);
}
