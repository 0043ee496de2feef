/* The commands that make events: the same ones as in the measuring layer. */
#include "vulkan/inspector_layer/own_hooks.h"

#include <string.h>

static void mix(gtally_command_buffer *buffer, uint64_t number)
{
    buffer->fingerprint = (buffer->fingerprint + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    buffer->fingerprint ^= buffer->fingerprint >> 32;
}

static gtally_bind_point point_of(gtally_command command, gtally_work work)
{
    if (work & (GTALLY_WORK_DRAW | GTALLY_WORK_MESH_DRAW))
        return GTALLY_BIND_GRAPHICS;
    if (work & GTALLY_WORK_DISPATCH)
        return GTALLY_BIND_COMPUTE;
    const bool traces =
        (work & GTALLY_WORK_RAYS) && strcmp(gtally_commands[command].kind, "trace_rays") == 0;
    return traces ? GTALLY_BIND_RAYS : GTALLY_BIND_NONE;
}

/* False if the tool leaves it out. With no command there is no event. */
static bool begin_event(gtally_command_buffer *buffer, gtally_command command, gtally_work work,
                        gtally_entry *event)
{
    const gtally_tool *tool = buffer->device->tool;
    const gtally_bind_point point = point_of(command, work);
    mix(buffer, command);
    *event = (gtally_entry){.type = GTALLY_ENTRY_EVENT,
                            .command = command,
                            .work = work,
                            .point = point,
                            .stages = point == GTALLY_BIND_NONE ? NULL : buffer->bound[point],
                            .fingerprint = buffer->fingerprint};
    return !command || !tool->before_event || tool->before_event(buffer, event);
}

static void end_event(gtally_command_buffer *buffer, const gtally_entry *event)
{
    if (!event->command)
        return;
    gtally_command_buffer_add(buffer, *event);
    if (buffer->device->tool->after_event)
        buffer->device->tool->after_event(buffer, event);
}

/* Handles and addresses differ between runs, so only 32-bit numbers go into a fingerprint. */
#define NUMBER(argument) _Generic((argument), uint32_t : (argument), default : 0U)
#define FIRST_NUMBER(first, ...) NUMBER(first)
#define FIRST_NUMBER_OF(...) FIRST_NUMBER(__VA_ARGS__, 0)

#define WORK_COMMAND(name, kind, class, count, ...) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle, \
                                                  GTALLY_PARAMETERS_##count(__VA_ARGS__)) \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(handle); \
        const __typeof__(&hook_##name) beneath = \
            (__typeof__(&hook_##name))buffer->device->work_beneath[GTALLY_##name]; \
        gtally_entry event; \
        mix(buffer, FIRST_NUMBER_OF(GTALLY_ARGUMENTS_##count)); \
        if (begin_event(buffer, GTALLY_##name, GTALLY_WORK_##class, &event)) \
            beneath(handle, GTALLY_ARGUMENTS_##count); \
        end_event(buffer, &event); \
    }
#include "vulkan/registry/work_commands.def"
#undef WORK_COMMAND

/* Suspending a pass and resuming it are no events. */
static gtally_command into_rendering(gtally_command_buffer *buffer, const VkRenderingInfo *info)
{
    buffer->will_suspend = info->flags & VK_RENDERING_SUSPENDING_BIT;
    return info->flags & VK_RENDERING_RESUMING_BIT ? 0 : GTALLY_CmdBeginRendering;
}

#define EDGE_HOOK(name, command, parameters, arguments) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name parameters \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(handle); \
        gtally_entry event; \
        begin_event(buffer, command, GTALLY_WORK_PASS, &event); \
        buffer->device->beneath.name arguments; \
        end_event(buffer, &event); \
    }

EDGE_HOOK(CmdBeginRenderPass, GTALLY_CmdBeginRenderPass,
          (VkCommandBuffer handle, const VkRenderPassBeginInfo *info, VkSubpassContents contents),
          (handle, info, contents))
EDGE_HOOK(CmdBeginRenderPass2, GTALLY_CmdBeginRenderPass2,
          (VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
           const VkSubpassBeginInfo *begin),
          (handle, info, begin))
EDGE_HOOK(CmdNextSubpass, GTALLY_CmdNextSubpass,
          (VkCommandBuffer handle, VkSubpassContents contents), (handle, contents))
EDGE_HOOK(CmdNextSubpass2, GTALLY_CmdNextSubpass2,
          (VkCommandBuffer handle, const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end),
          (handle, begin, end))
EDGE_HOOK(CmdEndRenderPass, GTALLY_CmdEndRenderPass, (VkCommandBuffer handle), (handle))
EDGE_HOOK(CmdEndRenderPass2, GTALLY_CmdEndRenderPass2,
          (VkCommandBuffer handle, const VkSubpassEndInfo *end), (handle, end))
EDGE_HOOK(CmdBeginRendering, into_rendering(buffer, info),
          (VkCommandBuffer handle, const VkRenderingInfo *info), (handle, info))
EDGE_HOOK(CmdEndRendering, buffer->will_suspend ? 0 : GTALLY_CmdEndRendering,
          (VkCommandBuffer handle), (handle))
EDGE_HOOK(CmdEndRendering2, buffer->will_suspend ? 0 : GTALLY_CmdEndRendering,
          (VkCommandBuffer handle, const void *info), (handle, info))

const gtally_hook gtally_event_hooks[] = {
#define WORK_COMMAND(name, ...) GTALLY_HOOK(name),
#include "vulkan/registry/work_commands.def"
    GTALLY_PASS_COMMANDS(WORK_COMMAND)
#undef WORK_COMMAND
        GTALLY_HOOK(CmdEndRendering2),
    {0},
};
