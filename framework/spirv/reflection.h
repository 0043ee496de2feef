/* What an entry point of a SPIR-V module reaches. The module is read here and by no library, since
 * a library refuses whatever is newer than itself. One thread at a time. */
#ifndef GTALLY_SPIRV_REFLECTION_H
#define GTALLY_SPIRV_REFLECTION_H

#include "spirv/module_index.h"
#include "util/array.h"

#include <vulkan/vulkan_core.h>

typedef struct gtally_reflection {
    gtally_module_index module;
    const uint32_t *entry;                      /* its OpEntryPoint */
    GTALLY_ARRAY(const uint32_t *) decorations; /* sorted */
    bool *is_used; /* by id: the functions that it calls, and the variables in those */
} gtally_reflection;

/* It takes any words, and points into them. False unless they are whole SPIR-V with that entry
 * point, for that VkShaderStageFlagBits. Close it either way. */
bool gtally_reflection_open(gtally_reflection *reflection, const uint32_t *words, size_t word_count,
                            uint32_t stage, const char *entry_point);
void gtally_reflection_close(gtally_reflection *reflection);

static inline bool gtally_is_variable(const uint32_t *at)
{
    return (gtally_opcode(at) == SpvOpVariable || gtally_is_op(at, GTALLY_OP_UNTYPED_VARIABLE)) &&
           gtally_word_count(at) > 3;
}

static inline bool gtally_is_used_variable(const gtally_reflection *reflection, const uint32_t *at)
{
    return gtally_is_variable(at) && reflection->is_used[MIN(at[2], reflection->module.bound)];
}

/* What it holds. 0 if it is untyped and does not say. */
uint32_t gtally_type_of_variable(const gtally_reflection *reflection, const uint32_t *variable);

/* The push constants that the entry point uses, or NULL. */
const uint32_t *gtally_push_variable_of(const gtally_reflection *reflection);

typedef struct gtally_slot {
    uint32_t set, binding;
} gtally_slot;

/* Both are UINT32_MAX for a variable that is no descriptor. */
gtally_slot gtally_slot_of(const gtally_reflection *reflection, const uint32_t *variable);

/* Of a variable that is a descriptor, or an array of them, whose elements have the type `element`.
 * VK_DESCRIPTOR_TYPE_MAX_ENUM for a kind that we do not know. */
VkDescriptorType gtally_descriptor_type(const gtally_reflection *reflection,
                                        const uint32_t *variable, const uint32_t *element);

/* Decorations of an id, or of one of a struct's members. */
enum { GTALLY_NO_MEMBER = -1 };
bool gtally_has_decoration(const gtally_reflection *reflection, uint32_t id, int64_t member,
                           SpvDecoration kind);
uint32_t gtally_decoration_value(const gtally_reflection *reflection, uint32_t id, int64_t member,
                                 SpvDecoration kind, uint32_t otherwise);

/* Where a struct with offsets ends. UINT32_MAX if the module alone does not tell. */
uint32_t gtally_block_bytes(const gtally_reflection *reflection, uint32_t type);

/* The places in an instruction at which it may have a pointer, an image or a function: from `first`
 * to before `end`. For an opcode that is not known they are all of its operands. */
typedef struct gtally_operand_span {
    uint32_t first, end;
} gtally_operand_span;

gtally_operand_span gtally_pointer_operands(const uint32_t *at);

#endif
