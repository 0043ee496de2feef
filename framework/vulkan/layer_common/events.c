/* What an event is: each work command of the registry's table, and each edge of a render pass but
 * for suspending and resuming one. */
#include "vulkan/layer_common/direct_counts.h"
#include "vulkan/layer_common/layer.h"

/* Handles and addresses differ between runs, so only a 32-bit number tells events apart. */
#define SECOND_IF_COUNT(first, second, ...) _Generic((second), uint32_t : (second), default : 0U)
#define COUNT_AMONG(...) SECOND_IF_COUNT(__VA_ARGS__, 0, 0)

/* Each alias has a hook of its own, so that an event has the name that the program used. */
#define WORK_COMMAND(name, function, ...) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(GTALLY_PARAMETERS_##function) \
    { \
        gtally_command_buffer *commands = gtally_command_buffer_of(commandBuffer); \
        commands->grid = GTALLY_GRID_##function; \
        commands->counts = (gtally_direct_counts){GTALLY_COUNTS_##function}; \
        if (gtally_this_layer.begin_work(commands, GTALLY_##name, \
                                         COUNT_AMONG(GTALLY_ARGUMENTS_##function))) \
            commands->device->beneath.function(GTALLY_ARGUMENTS_##function); \
        gtally_this_layer.end_work(commands); \
    }
#define PASS_COMMAND(...)
#include "vulkan/registry/generated/commands.def"
#undef PASS_COMMAND
#undef WORK_COMMAND

static gtally_command begin_rendering(gtally_command_buffer *buffer, const VkRenderingInfo *info)
{
    buffer->will_suspend = info->flags & VK_RENDERING_SUSPENDING_BIT;
    return info->flags & VK_RENDERING_RESUMING_BIT ? 0 : GTALLY_CmdBeginRendering;
}

static gtally_command end_rendering(const gtally_command_buffer *buffer)
{
    return buffer->will_suspend ? 0 : GTALLY_CmdEndRendering;
}

static void begin_edge(gtally_command_buffer *buffer, const gtally_pass_edge *edge)
{
    if (edge->pass) {
        buffer->render_pass = edge->pass->renderPass;
        buffer->subpass = 0;
    }
    buffer->subpass += edge->type == GTALLY_BEGINS_SUBPASS;
    if (edge->rendering)
        buffer->attachments = gtally_attachments_of_rendering(buffer->device, edge->rendering);
    else if (edge->type != GTALLY_ENDS)
        buffer->attachments =
            gtally_attachments_of_subpass(buffer->device, buffer->render_pass, buffer->subpass);
    gtally_this_layer.begin_edge(buffer, edge);
}

/* After the name come the members of its gtally_pass_edge, which may use `buffer`. */
#define EDGE_HOOK(name, ...) \
    GTALLY_COMMAND_HOOK(name) \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(commandBuffer); \
        begin_edge(buffer, &(gtally_pass_edge){.command = __VA_ARGS__}); \
        buffer->device->beneath.name(GTALLY_ARGUMENTS_##name); \
        gtally_this_layer.end_edge(buffer); \
    }
EDGE_HOOK(CmdBeginRenderPass, GTALLY_CmdBeginRenderPass, GTALLY_BEGINS_PASS, pRenderPassBegin,
          contents)
EDGE_HOOK(CmdBeginRenderPass2, GTALLY_CmdBeginRenderPass2, GTALLY_BEGINS_PASS, pRenderPassBegin,
          pSubpassBeginInfo->contents)
EDGE_HOOK(CmdNextSubpass, GTALLY_CmdNextSubpass, GTALLY_BEGINS_SUBPASS, .contents = contents)
EDGE_HOOK(CmdNextSubpass2, GTALLY_CmdNextSubpass2, GTALLY_BEGINS_SUBPASS,
          .contents = pSubpassBeginInfo->contents)
EDGE_HOOK(CmdEndRenderPass, GTALLY_CmdEndRenderPass, GTALLY_ENDS)
EDGE_HOOK(CmdEndRenderPass2, GTALLY_CmdEndRenderPass2, GTALLY_ENDS)
EDGE_HOOK(CmdBeginRendering, begin_rendering(buffer, pRenderingInfo), GTALLY_BEGINS_RENDERING,
          .rendering = pRenderingInfo)
EDGE_HOOK(CmdEndRendering, end_rendering(buffer), GTALLY_ENDS)
EDGE_HOOK(CmdEndRendering2KHR, end_rendering(buffer), GTALLY_ENDS)

const gtally_hook gtally_event_hooks[] = {
#define WORK_COMMAND(name, function, ...) GTALLY_ALIAS_HOOK(name, function),
#define PASS_COMMAND(name, kind) GTALLY_HOOK(name),
#include "vulkan/registry/generated/commands.def"
    {0},
};
