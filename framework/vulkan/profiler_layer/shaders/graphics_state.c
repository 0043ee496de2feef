/* Vulkan ignores much of a pipeline's description in some cases, and lets those pointers point
 * anywhere. So each is followed only where the specification requires it to be valid. */
#include "vulkan/profiler_layer/shaders/state.h"

#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/profiler_layer/objects/render_pass.h"
#include "vulkan/profiler_layer/shaders/json_rows.h"
#include "vulkan/queries/chain.h"

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static void add_vertex_input(json_t *state, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    if (!gtally_is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) && input) {
        GTALLY_SET_ROWS(state, "vertex_bindings", input->pVertexBindingDescriptions,
                        input->vertexBindingDescriptionCount);
        GTALLY_SET_ROWS(state, "vertex_attributes", input->pVertexAttributeDescriptions,
                        input->vertexAttributeDescriptionCount);
        const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors = gtally_chain_find(
            input->pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
        if (divisors)
            GTALLY_SET_ROWS(state, "vertex_divisors", divisors->pVertexBindingDivisors,
                            divisors->vertexBindingDivisorCount);
    }
    /* A dynamic topology keeps to the class of this, which may be ignored if all of it is dynamic.
     */
    if (!(gtally_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) &&
          gtally_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE)) &&
        info->pInputAssemblyState)
        GTALLY_SET_WORD(state, "topology", info->pInputAssemblyState->topology);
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
    if (rendering) {
        GTALLY_SET_WORD(state, "depth_format", rendering->depthAttachmentFormat);
        GTALLY_SET_WORD(state, "stencil_format", rendering->stencilAttachmentFormat);
    }
    while (count && !formats[count - 1])
        count--;
    json_object_set_new(state, "color_formats", gtally_words_json(formats, count));
    GTALLY_SET_WORD(state, "view_mask", view_mask);
    return count;
}

static void add_fragment_output(gtally_measured_device *device, json_t *state,
                                const VkGraphicsPipelineCreateInfo *info)
{
    if (add_attachments(device, state, info) &&
        !gtally_is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) && info->pColorBlendState)
        GTALLY_SET_ROWS(state, "color_blends", info->pColorBlendState->pAttachments,
                        info->pColorBlendState->attachmentCount);
    const VkPipelineMultisampleStateCreateInfo *samples = info->pMultisampleState;
    if (gtally_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT) || !samples)
        return;
    GTALLY_SET_WORD(state, "samples", samples->rasterizationSamples);
    GTALLY_SET_WORD(state, "sample_shading", samples->sampleShadingEnable);
    GTALLY_SET_WORD(state, "alpha_to_coverage", samples->alphaToCoverageEnable);
    GTALLY_SET_WORD(state, "alpha_to_one", samples->alphaToOneEnable);
}

static void add_rasterization(json_t *state, const VkPipelineRasterizationStateCreateInfo *info)
{
    GTALLY_SET_WORD(state, "polygon_mode", info->polygonMode);
    GTALLY_SET_WORD(state, "cull_mode", info->cullMode);
    GTALLY_SET_WORD(state, "front_face", info->frontFace);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking = gtally_chain_find(
        info->pNext,
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    if (provoking)
        GTALLY_SET_WORD(state, "provoking_vertex", provoking->provokingVertexMode);
}

void gtally_add_graphics_state(gtally_measured_device *device, json_t *state,
                               const VkGraphicsPipelineCreateInfo *info)
{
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
        GTALLY_SET_WORD(state, "patch_control_points",
                        info->pTessellationState->patchControlPoints);
    /* Vulkan ignores it if all that it holds is dynamic. */
    if (has_geometry && !gtally_is_dynamic(info, VK_DYNAMIC_STATE_POLYGON_MODE_EXT) &&
        info->pRasterizationState)
        add_rasterization(state, info->pRasterizationState);
    if (gtally_discards_primitives(info)) {
        json_object_set_new(state, "color_formats", json_array());
        GTALLY_SET_WORD(state, "rasterizer_discard", 1);
    } else if (parts & PART(FRAGMENT_OUTPUT_INTERFACE)) {
        add_fragment_output(device, state, info);
    }
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *rate = gtally_chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    if (rate)
        json_object_set_new(state, "shading_rate",
                            json_pack("[[iiii]]", (int)rate->fragmentSize.width,
                                      (int)rate->fragmentSize.height, (int)rate->combinerOps[0],
                                      (int)rate->combinerOps[1]));
    if (info->pDynamicState)
        json_object_set_new(state, "dynamic_states",
                            gtally_words_json(info->pDynamicState->pDynamicStates,
                                              info->pDynamicState->dynamicStateCount));
    const VkPipelineLibraryCreateInfoKHR *libraries = gtally_libraries_of(info);
    if (parts &&
        (gtally_is_library(info->pNext, info->flags) || (libraries && libraries->libraryCount)))
        json_object_set_new(state, "library_parts", gtally_words_json(&parts, 1));
}
