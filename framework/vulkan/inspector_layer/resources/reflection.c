/* Which descriptors a shader uses, from SPIRV-Cross; and whether it loads or stores through each,
 * which SPIRV-Cross does not say. */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/inspector_layer/spirv.h"

#include <stdlib.h>

typedef struct id_facts {
    uint32_t root;  /* the variable that this pointer or image comes from, or 0 */
    uint8_t access; /* of a variable */
    bool is_image;
} id_facts;

static const struct {
    spvc_resource_type type;
    bool is_storage;
} kinds[] = {
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, false}, {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, false},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, false}, {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, false},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, true},  {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, true},
};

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
    const SpvOp opcode = gtally_opcode(at);
    const bool has_operand = gtally_word_count(at) > 3 && at[2] < bound && at[3] < bound;
    const uint32_t root = has_operand ? ids[at[3]].root : 0;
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
        if (has_operand)
            ids[at[2]].root = root;
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpAtomicLoad:
        ids[root].access |= GTALLY_READS;
        break;
    case SpvOpCopyMemory:
        touch(ids, bound, at, 2, 3, GTALLY_READS);
        touch(ids, bound, at, 1, 2, GTALLY_WRITES);
        break;
    case SpvOpStore: /* a pointer or an image that is stored may come to be used in any way */
        touch(ids, bound, at, 2, 3, GTALLY_READS | GTALLY_WRITES);
        __attribute__((fallthrough));
    case SpvOpImageWrite:
    case SpvOpAtomicStore:
        touch(ids, bound, at, 1, 2, GTALLY_WRITES);
        break;
    case SpvOpFunctionCall:
    case SpvOpPhi:
    case SpvOpSelect:
        touch(ids, bound, at, 3, UINT32_MAX, GTALLY_READS | GTALLY_WRITES);
        break;
    default:
        if ((opcode >= SpvOpAtomicExchange && opcode <= SpvOpAtomicXor) ||
            opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT ||
            opcode == SpvOpAtomicFMaxEXT)
            ids[root].access |= GTALLY_READS | GTALLY_WRITES;
    }
}

/* One that it uses in some way that is not followed, or only asks the size of, may be read; and
 * written too unless it says otherwise. */
static uint32_t access_of(const gtally_reflection *reflection,
                          const spvc_reflected_resource *resource, const id_facts *ids)
{
    if (ids[resource->id].access)
        return ids[resource->id].access;
    const SpvDecoration *decorations = NULL;
    size_t count = 0;
    if (!ids[resource->id].is_image)
        spvc_compiler_get_buffer_block_decorations(reflection->compiler, resource->id, &decorations,
                                                   &count);
    bool is_read_only =
        spvc_compiler_has_decoration(reflection->compiler, resource->id, SpvDecorationNonWritable);
    for (size_t i = 0; i < count; i++)
        is_read_only |= decorations[i] == SpvDecorationNonWritable;
    return is_read_only ? GTALLY_READS : GTALLY_READS | GTALLY_WRITES;
}

static const gtally_shader_uses *list_uses(const gtally_inspected_device *device,
                                           const gtally_passing_shader *shader,
                                           const gtally_reflection *reflection, id_facts *ids)
{
    const spvc_reflected_resource *resources;
    size_t total = 0;
    for (size_t k = 0; k < GTALLY_COUNT_OF(kinds); k++) {
        const size_t count = gtally_reflection_list(reflection, kinds[k].type, &resources);
        for (size_t i = 0; i < count; i++, total++)
            ids[resources[i].id] =
                (id_facts){.root = resources[i].id,
                           .is_image = kinds[k].type == SPVC_RESOURCE_TYPE_STORAGE_IMAGE};
    }
    gtally_shader_uses *uses =
        gtally_allocate_lasting(device, sizeof *uses + total * sizeof *uses->items);
    if (!uses)
        return NULL;
    uses->has_inputs =
        gtally_reflection_list(reflection, SPVC_RESOURCE_TYPE_STAGE_INPUT, &resources);
    uses->has_addresses =
        gtally_reflection_list(reflection, SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, &resources);
    GTALLY_EACH_INSTRUCTION (at, shader) {
        uses->has_addresses |=
            gtally_opcode(at) == SpvOpTypePointer && at[2] == SpvStorageClassPhysicalStorageBuffer;
        follow(ids, shader->words[GTALLY_SPIRV_BOUND], at);
    }
    for (size_t k = 0; k < GTALLY_COUNT_OF(kinds); k++) {
        const size_t count = gtally_reflection_list(reflection, kinds[k].type, &resources);
        for (size_t i = 0; i < count; i++)
            uses->items[uses->count++] = (struct gtally_shader_use){
                spvc_compiler_get_decoration(reflection->compiler, resources[i].id,
                                             SpvDecorationDescriptorSet),
                spvc_compiler_get_decoration(reflection->compiler, resources[i].id,
                                             SpvDecorationBinding),
                kinds[k].is_storage ? access_of(reflection, &resources[i], ids) : GTALLY_READS};
    }
    return uses;
}

void gtally_reflect_uses(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    gtally_reflection reflection;
    if (gtally_reflection_open(&reflection, shader)) {
        id_facts *ids = calloc(shader->words[GTALLY_SPIRV_BOUND] + 1, sizeof *ids);
        if (ids)
            shader->facts = list_uses(device, shader, &reflection, ids);
        free(ids);
    }
    gtally_reflection_close(&reflection);
}
