/* The 1 by 1 viewport, whether a pipeline or a command sets it. */
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/experiments/trial_params.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/layer_common/pipeline_parts.h"

/* A negative height flips the picture, and with it which faces are culled. */
static const VkViewport *shrink(gtally_arena *arena, const VkViewport *given, uint32_t count)
{
    VkViewport *copies = gtally_arena_copy(arena, given, count, sizeof *copies);
    if (!gtally_log_memory(copies))
        return given;
    for (uint32_t i = 0; i < count; i++) {
        copies[i].width = 1;
        copies[i].height = given[i].height < 0 ? -1 : 1;
    }
    return copies;
}

static const VkViewport *shrink_for(VkCommandBuffer handle, const VkViewport *given, uint32_t count)
{
    return gtally_trial_changes(GTALLY_CHANGE_VIEWPORT)
               ? shrink(&gtally_inspected_commands_of(handle)->arena, given, count)
               : given;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdSetViewport(VkCommandBuffer handle, uint32_t first,
                                                      uint32_t count, const VkViewport *viewports)
{
    gtally_inspected_device_of(handle)->next.CmdSetViewport(handle, first, count,
                                                            shrink_for(handle, viewports, count));
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdSetViewportWithCount(VkCommandBuffer handle,
                                                               uint32_t count,
                                                               const VkViewport *viewports)
{
    gtally_inspected_device_of(handle)->next.CmdSetViewportWithCount(
        handle, count, shrink_for(handle, viewports, count));
}

/* Otherwise Vulkan ignores the pointer to them, and it may point anywhere. */
static bool has_own_viewports(const VkGraphicsPipelineCreateInfo *info)
{
    bool has_geometry = false;
    for (uint32_t i = 0; i < gtally_stage_count_of(info); i++)
        has_geometry |= info->pStages[i].stage != VK_SHADER_STAGE_FRAGMENT_BIT;
    if (!has_geometry || gtally_is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT) ||
        gtally_is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT))
        return false;
    return (gtally_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) ||
            !info->pRasterizationState->rasterizerDiscardEnable) &&
           info->pViewportState;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *given,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    gtally_arena arena = {0};
    VkGraphicsPipelineCreateInfo *infos = gtally_arena_copy(&arena, given, count, sizeof *infos);
    for (uint32_t i = 0; infos && gtally_trial_changes(GTALLY_CHANGE_VIEWPORT) && i < count; i++) {
        VkPipelineViewportStateCreateInfo *state =
            has_own_viewports(&given[i])
                ? gtally_arena_copy(&arena, given[i].pViewportState, 1, sizeof *state)
                : NULL;
        if (state) {
            state->pViewports = shrink(&arena, state->pViewports, state->viewportCount);
            infos[i].pViewportState = state;
        }
    }
    const VkResult result = gtally_inspected_device_of(handle)->next.CreateGraphicsPipelines(
        handle, cache, count, gtally_log_memory(!arena.failed) ? infos : given, allocator,
        pipelines);
    gtally_arena_release(&arena);
    return result;
}

const gtally_hook gtally_viewport_hooks[] = {
    GTALLY_HOOK(CmdSetViewport),
    GTALLY_HOOK(CmdSetViewportWithCount),
    GTALLY_HOOK(CreateGraphicsPipelines),
    {0},
};
