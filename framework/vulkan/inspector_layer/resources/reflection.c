/* Which descriptors a shader uses, and whether it loads or stores through each. */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/inspector_layer/spirv.h"

#include <stdlib.h>

typedef struct id_facts {
    uint32_t root;  /* the variable that this pointer or image comes from, or 0 */
    uint8_t access; /* of a variable */
    bool is_image;
} id_facts;

enum { BOTH = GTALLY_READS | GTALLY_WRITES };

/* Operands from `first` to before `end`. */
static void touch(id_facts *ids, uint32_t bound, const uint32_t *at, uint32_t first, uint32_t end,
                  uint8_t access)
{
    for (uint32_t i = first; i < end && i < gtally_word_count(at); i++) {
        if (at[i] < bound)
            ids[ids[at[i]].root].access |= access;
    }
}

static void follow(id_facts *ids, uint32_t bound, const uint32_t *at)
{
    const uint32_t opcode = gtally_opcode(at);
    const gtally_operand_span span = gtally_pointer_operands(at);
    if (span.first >= span.end)
        return;
    const uint32_t root = ids[MIN(at[span.first], bound)].root;
    switch (opcode) {
    case SpvOpLoad:
        if (!ids[root].is_image) {
            ids[root].access |= GTALLY_READS;
            break;
        }
        __attribute__((fallthrough));
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpCopyObject:
    case SpvOpImageTexelPointer:
    case GTALLY_OP_UNTYPED_ACCESS_CHAIN:
    case GTALLY_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN:
    case GTALLY_OP_UNTYPED_PTR_ACCESS_CHAIN:
    case GTALLY_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN:
        ids[MIN(at[2], bound)].root = root;
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpAtomicLoad:
    case GTALLY_OP_MATRIX_LOAD:
        ids[root].access |= GTALLY_READS;
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        touch(ids, bound, at, 2, 3, GTALLY_READS);
        ids[root].access |= GTALLY_WRITES;
        break;
    case SpvOpStore: /* a pointer or an image that is stored may come to be used in any way */
        touch(ids, bound, at, 2, 3, BOTH);
        __attribute__((fallthrough));
    case SpvOpImageWrite:
    case SpvOpAtomicStore:
    case GTALLY_OP_MATRIX_STORE:
        ids[root].access |= GTALLY_WRITES;
        break;
    case SpvOpArrayLength:
    case GTALLY_OP_UNTYPED_ARRAY_LENGTH:
    case SpvOpExtInst: /* debug information names variables */
    case GTALLY_OP_EXT_INST_WITH_FORWARD_REFS:
        break;
    default:
        if (opcode < SpvOpImageQueryFormat || opcode > SpvOpImageQuerySamples)
            touch(ids, bound, at, span.first, span.end, BOTH);
    }
}

/* What a variable is as a descriptor. */
typedef struct descriptor_facts {
    VkDescriptorType type;
    VkSpirvResourceTypeFlagsEXT kind; /* by which a mapping chooses it */
    uint32_t count;
    bool is_writable;
} descriptor_facts;

static bool is_read_only(const gtally_reflection *reflection, uint32_t variable,
                         const uint32_t *type)
{
    bool are_all = gtally_opcode(type) == SpvOpTypeStruct;
    for (uint32_t member = 0; are_all && member < gtally_word_count(type) - 2; member++)
        are_all = gtally_has_decoration(reflection, type[1], member, SpvDecorationNonWritable);
    return are_all ||
           gtally_has_decoration(reflection, variable, GTALLY_NO_MEMBER, SpvDecorationNonWritable);
}

/* What is neither a buffer nor an image has no `kind`. */
static descriptor_facts element_facts(const gtally_reflection *reflection, const uint32_t *variable,
                                      const uint32_t *element)
{
    const VkDescriptorType type = gtally_descriptor_type(reflection, variable, element);
    const bool is_writable = !is_read_only(reflection, variable[2], element);
    switch (type) {
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return (descriptor_facts){type,
                                  is_writable
                                      ? VK_SPIRV_RESOURCE_TYPE_READ_WRITE_STORAGE_BUFFER_BIT_EXT
                                      : VK_SPIRV_RESOURCE_TYPE_READ_ONLY_STORAGE_BUFFER_BIT_EXT,
                                  1, is_writable};
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        return (descriptor_facts){type, VK_SPIRV_RESOURCE_TYPE_UNIFORM_BUFFER_BIT_EXT, 1, false};
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return (descriptor_facts){VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                  VK_SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT, 1, false};
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        return (descriptor_facts){type,
                                  gtally_opcode(element) == SpvOpTypeSampledImage
                                      ? VK_SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT
                                      : VK_SPIRV_RESOURCE_TYPE_SAMPLED_IMAGE_BIT_EXT,
                                  1, false};
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return (descriptor_facts){type,
                                  is_writable ? VK_SPIRV_RESOURCE_TYPE_READ_WRITE_IMAGE_BIT_EXT
                                              : VK_SPIRV_RESOURCE_TYPE_READ_ONLY_IMAGE_BIT_EXT,
                                  1, is_writable && type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT};
    default:
        return (descriptor_facts){.type = type};
    }
}

static descriptor_facts facts_of(const gtally_reflection *reflection, const uint32_t *variable)
{
    const gtally_module_index *module = &reflection->module;
    const uint32_t *type =
        gtally_definition_of(module, gtally_type_of_variable(reflection, variable));
    if (gtally_opcode(type) != SpvOpTypeArray && gtally_opcode(type) != SpvOpTypeRuntimeArray)
        return element_facts(reflection, variable, type);
    const uint32_t *length = gtally_definition_of(module, gtally_word_at(type, 3));
    descriptor_facts facts =
        element_facts(reflection, variable, gtally_definition_of(module, type[2]));
    facts.count = gtally_opcode(length) == SpvOpConstant ? length[3] : UINT32_MAX;
    return facts;
}

/* A copy that lasts, or NULL. */
static const VkDescriptorSetAndBindingMappingEXT *mapping_of(const gtally_inspected_device *device,
                                                             const gtally_passing_shader *shader,
                                                             gtally_slot slot,
                                                             VkSpirvResourceTypeFlagsEXT kind)
{
    for (uint32_t i = 0; shader->mappings && i < shader->mappings->mappingCount; i++) {
        const VkDescriptorSetAndBindingMappingEXT *mapping = &shader->mappings->pMappings[i];
        if (!gtally_maps_slot(mapping, slot) || !(mapping->resourceMask & kind))
            continue;
        void *copy = gtally_allocate_lasting(device, sizeof *mapping);
        return copy ? memcpy(copy, mapping, sizeof *mapping) : NULL;
    }
    return NULL;
}

static bool is_descriptor(const gtally_reflection *reflection, const uint32_t *at)
{
    return gtally_is_used_variable(reflection, at) &&
           gtally_slot_of(reflection, at).binding != UINT32_MAX;
}

static void add_variable(const gtally_inspected_device *device, const gtally_passing_shader *shader,
                         const gtally_reflection *reflection, const uint32_t *at, uint8_t access,
                         gtally_shader_uses *uses)
{
    const uint32_t built_in = gtally_decoration_value(reflection, at[2], GTALLY_NO_MEMBER,
                                                      SpvDecorationBuiltIn, SpvBuiltInMax);
    uses->has_inputs |= at[3] == SpvStorageClassInput && built_in == SpvBuiltInMax;
    uses->indexes_heap |= built_in == GTALLY_BUILT_IN_RESOURCE_HEAP;
    if (!is_descriptor(reflection, at))
        return;
    const descriptor_facts facts = facts_of(reflection, at);
    const gtally_slot slot = gtally_slot_of(reflection, at);
    uses->has_addresses |= !facts.kind && facts.type != VK_DESCRIPTOR_TYPE_SAMPLER;
    /* One that it only asks the size of may be used in any way that it allows. */
    if (facts.kind)
        uses->items[uses->count++] =
            (gtally_shader_use){slot.set,
                                slot.binding,
                                facts.is_writable ? (access ? access : BOTH) : GTALLY_READS,
                                facts.type,
                                facts.count,
                                facts.kind == VK_SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT,
                                mapping_of(device, shader, slot, facts.kind)};
}

static const gtally_shader_uses *list_uses(const gtally_inspected_device *device,
                                           const gtally_passing_shader *shader,
                                           const gtally_reflection *reflection, id_facts *ids)
{
    const uint32_t bound = reflection->module.bound;
    size_t total = 0;
    bool has_addresses = false, is_reached = false;
    GTALLY_EACH_INSTRUCTION (at, shader) {
        if (is_descriptor(reflection, at)) {
            total++;
            ids[MIN(at[2], bound)] = (id_facts){
                .root = MIN(at[2], bound), .is_image = at[3] == SpvStorageClassUniformConstant};
        }
        has_addresses |= (gtally_opcode(at) == SpvOpTypePointer ||
                          gtally_is_op(at, GTALLY_OP_TYPE_UNTYPED_POINTER)) &&
                         at[2] == SpvStorageClassPhysicalStorageBuffer;
        has_addresses |= gtally_opcode(at) == SpvOpConvertUToAccelerationStructureKHR;
        if (gtally_opcode(at) == SpvOpFunction)
            is_reached = reflection->is_used[MIN(at[2], bound)];
        if (is_reached)
            follow(ids, bound, at);
    }
    gtally_shader_uses *uses =
        gtally_allocate_lasting(device, sizeof *uses + total * sizeof *uses->items);
    if (!uses)
        return NULL;
    uses->has_addresses = has_addresses;
    GTALLY_EACH_INSTRUCTION (at, shader) {
        if (gtally_is_used_variable(reflection, at))
            add_variable(device, shader, reflection, at, ids[MIN(at[2], bound)].access, uses);
    }
    return uses;
}

void gtally_reflect_uses(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    gtally_reflection reflection;
    if (gtally_reflect_passing(&reflection, shader)) {
        id_facts *ids = calloc(reflection.module.bound + 1, sizeof *ids);
        if (gtally_log_memory(ids))
            shader->facts = list_uses(device, shader, &reflection, ids);
        free(ids);
    }
    gtally_reflection_close(&reflection);
}
