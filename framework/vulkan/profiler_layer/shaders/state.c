/* Vulkan ignores much of a pipeline's description in some cases, and lets those pointers point
 * anywhere. So each is followed only where the specification requires it to be valid. */
#include "vulkan/profiler_layer/shaders/state.h"

#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/profiler_layer/objects/render_pass.h"
#include "vulkan/queries/chain.h"

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static json_t *words_json(const void *words, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(((const uint32_t *)words)[i]));
    return list;
}

/* Of structs that are all 32-bit words. */
static json_t *rows_json(const void *rows, uint32_t count, size_t row_bytes)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(
            list, words_json((const char *)rows + i * row_bytes, row_bytes / sizeof(uint32_t)));
    return list;
}

#define SET_ROWS(state, key, rows, count) \
    json_object_set_new((state), (key), rows_json((rows), (count), sizeof *(rows)))
#define SET_WORD(state, key, word) json_object_set_new((state), (key), json_integer(word))

static void add_vertex_input(json_t *state, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    if (!gtally_is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) && input) {
        SET_ROWS(state, "vertex_bindings", input->pVertexBindingDescriptions,
                 input->vertexBindingDescriptionCount);
        SET_ROWS(state, "vertex_attributes", input->pVertexAttributeDescriptions,
                 input->vertexAttributeDescriptionCount);
    }
    if (!gtally_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) && info->pInputAssemblyState)
        SET_WORD(state, "topology", info->pInputAssemblyState->topology);
}

/* Gives how many there are, without unused ones at the end. */
static uint32_t add_attachments(gtally_measured_device *device, json_t *state,
                                const VkGraphicsPipelineCreateInfo *info)
{
    const gtally_render_pass *pass =
        gtally_handle_map_find(&device->render_passes, GTALLY_KEY(info->renderPass));
    const VkPipelineRenderingCreateInfo *rendering =
        info->renderPass
            ? NULL
            : gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    const VkFormat *formats = rendering ? rendering->pColorAttachmentFormats : NULL;
    uint32_t count = formats ? rendering->colorAttachmentCount : 0;
    uint32_t view_mask = rendering ? rendering->viewMask : 0;
    if (pass && info->subpass < pass->subpass_count) {
        formats = pass->color_formats[info->subpass];
        count = GTALLY_KEPT_COLOR_FORMATS;
        view_mask = pass->view_masks[info->subpass];
    }
    while (count && !formats[count - 1])
        count--;
    json_object_set_new(state, "color_formats", words_json(formats, count));
    SET_WORD(state, "view_mask", view_mask);
    return count;
}

static void add_fragment_output(gtally_measured_device *device, json_t *state,
                                const VkGraphicsPipelineCreateInfo *info)
{
    if (add_attachments(device, state, info) &&
        !gtally_is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) && info->pColorBlendState)
        SET_ROWS(state, "color_blends", info->pColorBlendState->pAttachments,
                 info->pColorBlendState->attachmentCount);
    const VkPipelineMultisampleStateCreateInfo *samples = info->pMultisampleState;
    if (gtally_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT) || !samples)
        return;
    SET_WORD(state, "samples", samples->rasterizationSamples);
    SET_WORD(state, "sample_shading", samples->sampleShadingEnable);
    SET_WORD(state, "alpha_to_coverage", samples->alphaToCoverageEnable);
}

json_t *gtally_describe_state(gtally_measured_device *device,
                              const VkGraphicsPipelineCreateInfo *info)
{
    json_t *state = json_object();
    const VkGraphicsPipelineLibraryFlagsEXT parts = gtally_parts_of(info);
    const bool has_geometry = parts & PART(PRE_RASTERIZATION_SHADERS);
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; has_geometry && i < info->stageCount; i++)
        stages |= info->pStages[i].stage;

    if (parts & PART(VERTEX_INPUT_INTERFACE) &&
        (!has_geometry || stages & VK_SHADER_STAGE_VERTEX_BIT))
        add_vertex_input(state, info);
    if (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT &&
        !gtally_is_dynamic(info, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT) &&
        info->pTessellationState)
        SET_WORD(state, "patch_control_points", info->pTessellationState->patchControlPoints);
    if (gtally_discards_primitives(info))
        json_object_set_new(state, "color_formats", json_array());
    else if (parts & PART(FRAGMENT_OUTPUT_INTERFACE))
        add_fragment_output(device, state, info);
    return state;
}
