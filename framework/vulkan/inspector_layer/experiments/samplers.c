/* Samplers that read only the smallest mip: objects, those in a heap, and those in a mapping. */
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/experiments/trial_params.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/layer_common/chains.h"

/* Beyond the last level of any image. */
#define LAST_LEVEL 31.0F

static atomic_bool is_any_changed;

bool gtally_samplers_are_changed(void)
{
    return is_any_changed;
}

/* Copies, or `given` itself. */
static const VkSamplerCreateInfo *change(gtally_arena *arena, const VkSamplerCreateInfo *given,
                                         uint32_t count)
{
    if (!given || !gtally_trial_changes(GTALLY_CHANGE_SMALLEST_MIP))
        return given;
    VkSamplerCreateInfo *infos = gtally_arena_copy(arena, given, count, sizeof *infos);
    if (!gtally_log_memory(infos))
        return given;
    for (VkSamplerCreateInfo *info = infos; info < infos + count; info++) {
        /* These two kinds must stay at level 0. */
        if (info->unnormalizedCoordinates || (info->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT))
            continue;
        info->minLod = info->maxLod = LAST_LEVEL;
        is_any_changed = true;
    }
    return infos;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSampler(VkDevice handle,
                                                         const VkSamplerCreateInfo *given,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSampler *sampler)
{
    gtally_arena arena = {0};
    const VkResult result = gtally_inspected_device_of(handle)->next.CreateSampler(
        handle, change(&arena, given, 1), allocator, sampler);
    gtally_arena_release(&arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_WriteSamplerDescriptorsEXT(VkDevice handle, uint32_t count, const VkSamplerCreateInfo *given,
                                const VkHostAddressRangeEXT *descriptors)
{
    gtally_arena arena = {0};
    const VkResult result = gtally_inspected_device_of(handle)->next.WriteSamplerDescriptorsEXT(
        handle, count, change(&arena, given, count), descriptors);
    gtally_arena_release(&arena);
    return result;
}

/* NULL if its kind of source has none. */
static const VkSamplerCreateInfo **sampler_in(VkDescriptorSetAndBindingMappingEXT *mapping)
{
    VkDescriptorMappingSourceDataEXT *data = &mapping->sourceData;
    switch (mapping->source) {
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT:
        return &data->constantOffset.pEmbeddedSampler;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT:
        return &data->pushIndex.pEmbeddedSampler;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT:
        return &data->indirectIndex.pEmbeddedSampler;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT:
        return &data->indirectIndexArray.pEmbeddedSampler;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT:
        return &data->shaderRecordIndex.pEmbeddedSampler;
    default:
        return NULL;
    }
}

void gtally_change_embedded_samplers(gtally_passing_shader *shader)
{
    if (!shader->mappings || !gtally_trial_changes(GTALLY_CHANGE_SMALLEST_MIP))
        return;
    VkShaderDescriptorSetAndBindingMappingInfoEXT *info =
        gtally_chain_own(shader->arena, shader->chain, shader->mappings->sType);
    VkDescriptorSetAndBindingMappingEXT *mappings =
        info ? gtally_arena_copy(shader->arena, info->pMappings, info->mappingCount,
                                 sizeof *mappings)
             : NULL;
    if (!gtally_log_memory(mappings))
        return;
    info->pMappings = mappings;
    for (uint32_t i = 0; i < info->mappingCount; i++) {
        const VkSamplerCreateInfo **sampler = sampler_in(&mappings[i]);
        if (sampler)
            *sampler = change(shader->arena, *sampler, 1);
    }
}

const gtally_hook gtally_sampler_hooks[] = {
    GTALLY_HOOK(CreateSampler), GTALLY_HOOK(WriteSamplerDescriptorsEXT), {0}};
