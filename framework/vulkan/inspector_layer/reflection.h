/* What an entry point of a SPIR-V module reaches. The module is read here and by no library, since
 * a library refuses whatever is newer than itself. One thread at a time. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_REFLECTION_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_REFLECTION_H

#include "vulkan/inspector_layer/spirv.h"
#include "vulkan/layer_common/module_index.h"

typedef struct gtally_reflection {
    gtally_module_index module;
    const uint32_t *entry;                      /* its OpEntryPoint */
    GTALLY_ARRAY(const uint32_t *) decorations; /* sorted */
    bool *is_used; /* by id: the functions that it calls, and the variables in those */
} gtally_reflection;

/* False if the shader has no SPIR-V with that entry point. Close it either way. */
bool gtally_reflection_open(gtally_reflection *reflection, const gtally_passing_shader *shader);
void gtally_reflection_close(gtally_reflection *reflection);

static inline bool gtally_is_variable(const uint32_t *at)
{
    return gtally_opcode(at) == SpvOpVariable || gtally_is_op(at, GTALLY_OP_UNTYPED_VARIABLE);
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

static inline bool gtally_maps_slot(const VkDescriptorSetAndBindingMappingEXT *mapping,
                                    gtally_slot slot)
{
    return slot.set == mapping->descriptorSet && slot.binding >= mapping->firstBinding &&
           slot.binding - mapping->firstBinding < mapping->bindingCount;
}

/* A decoration of an id, or of one of a struct's members; or NULL. Its value follows its kind. */
enum { GTALLY_NO_MEMBER = -1 };
const uint32_t *gtally_decoration_of(const gtally_reflection *reflection, uint32_t id,
                                     int64_t member, SpvDecoration kind);

/* Where a struct with offsets ends. UINT32_MAX if the module alone does not tell. */
uint32_t gtally_block_bytes(const gtally_reflection *reflection, uint32_t type);

/* The places in an instruction at which it may have a pointer, an image or a function: from `first`
 * to before `end`. For an opcode that is not known they are all of its operands. */
typedef struct gtally_operand_span {
    uint32_t first, end;
} gtally_operand_span;

gtally_operand_span gtally_pointer_operands(const uint32_t *at);

#endif
