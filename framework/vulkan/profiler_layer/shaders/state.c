#include "vulkan/profiler_layer/shaders/state.h"

#include "vulkan/layer_common/kept_features.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/profiler_layer/shaders/json_rows.h"
#include "vulkan/profiler_layer/shaders/layouts.h"
#include "vulkan/registry/heap_mappings.h"

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

/* NULL if the chain has none. */
static json_t *robustness_json(const void *chain)
{
    const VkPipelineRobustnessCreateInfoEXT *info =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    return info ? json_pack("[iiii]", (int)info->storageBuffers, (int)info->uniformBuffers,
                            (int)info->vertexInputs, (int)info->images)
                : NULL;
}

/* Likewise. */
static json_t *mappings_json(const void *chain)
{
    const VkShaderDescriptorSetAndBindingMappingInfoEXT *info = gtally_chain_find(
        chain, VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT);
    json_t *rows = info ? json_array() : NULL;
    for (uint32_t i = 0; info && i < info->mappingCount; i++) {
        const gtally_mapping_row row = gtally_mapping_to_row(&info->pMappings[i]);
        json_array_append_new(rows, gtally_words_json(&row, sizeof row / sizeof *row.words));
    }
    return rows;
}

static json_t *stages_json(const gtally_pipeline_recipe *recipe)
{
    json_t *stages = json_array();
    for (uint32_t i = 0; i < recipe->stage_count; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &recipe->stages[i];
        json_array_append_new(stages, json_pack("{si si so* so*}", "stage", (int)stage->stage,
                                                "flags", (int)stage->flags, "robustness",
                                                robustness_json(stage->pNext), "heap_mappings",
                                                mappings_json(stage->pNext)));
    }
    return stages;
}

static uint64_t flags_of(const gtally_pipeline_recipe *recipe)
{
    if (!recipe->object)
        return gtally_pipeline_flags(recipe->chain, recipe->flags);
    return recipe->object->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT
               ? VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT
               : 0;
}

static void add_rays(json_t *state, const VkRayTracingPipelineCreateInfoKHR *info)
{
    json_t *groups = json_array();
    for (uint32_t i = 0; i < info->groupCount; i++) {
        const VkRayTracingShaderGroupCreateInfoKHR *group = &info->pGroups[i];
        const uint32_t words[] = {group->type, group->generalShader, group->closestHitShader,
                                  group->anyHitShader, group->intersectionShader};
        json_array_append_new(groups, gtally_words_json(words, GTALLY_COUNT_OF(words)));
    }
    json_object_set_new(
        state, "ray_parts",
        json_pack("[{sI so}]", "stages", (json_int_t)info->stageCount, "groups", groups));
    GTALLY_SET_WORD(state, "ray_recursion", info->maxPipelineRayRecursionDepth);
    if (!info->pLibraryInterface)
        return;
    GTALLY_SET_WORD(state, "ray_payload_bytes", info->pLibraryInterface->maxPipelineRayPayloadSize);
    GTALLY_SET_WORD(state, "hit_attribute_bytes",
                    info->pLibraryInterface->maxPipelineRayHitAttributeSize);
}

/* It is compiled as a library is that leaves all state dynamic. */
static void add_graphics_object(json_t *state, const VkShaderCreateInfoEXT *info)
{
    static const uint32_t dynamic[] = {VK_DYNAMIC_STATE_CULL_MODE,
                                       VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
                                       VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,
                                       VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT,
                                       VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT,
                                       VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT,
                                       VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
                                       VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
                                       VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
                                       VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT};
    const uint32_t parts = info->flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT
                               ? PART(PRE_RASTERIZATION_SHADERS) | PART(FRAGMENT_SHADER)
                           : info->stage == VK_SHADER_STAGE_FRAGMENT_BIT
                               ? PART(FRAGMENT_SHADER)
                               : PART(PRE_RASTERIZATION_SHADERS);
    json_object_set_new(state, "library_parts", gtally_words_json(&parts, 1));
    json_object_set_new(state, "dynamic_states",
                        gtally_words_json(dynamic, GTALLY_COUNT_OF(dynamic)));
}

json_t *gtally_describe_state(gtally_measured_device *device, const gtally_pipeline_recipe *recipe)
{
    json_t *state = json_pack("{so* so* so* so}", "features",
                              gtally_kept_features_json(device->base.kept_features), "layout",
                              gtally_describe_layout(device, recipe), "robustness",
                              robustness_json(recipe->chain), "stages", stages_json(recipe));
    if (flags_of(recipe))
        GTALLY_SET_WORD(state, "flags", (json_int_t)flags_of(recipe));
    if (recipe->graphics)
        gtally_add_graphics_state(device, state, recipe->graphics);
    if (recipe->rays)
        add_rays(state, recipe->rays);
    if (recipe->object && recipe->object->stage != VK_SHADER_STAGE_COMPUTE_BIT)
        add_graphics_object(state, recipe->object);
    return state;
}
