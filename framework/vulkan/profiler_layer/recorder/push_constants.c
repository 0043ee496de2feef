#include "vulkan/profiler_layer/recorder/push_constants.h"

#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"

#include <string.h>

typedef struct gtally_push {
    VkPipelineLayout layout;
    VkPushConstantRange range;
    uint8_t values[256];
} gtally_push;

static bool covers(VkPushConstantRange outer, VkPushConstantRange inner)
{
    return !(inner.stageFlags & ~outer.stageFlags) && outer.offset <= inner.offset &&
           inner.offset + inner.size <= outer.offset + outer.size;
}

/* False if it cannot be kept. */
static bool keep(gtally_recorder *recorder, VkPipelineLayout layout, VkPushConstantRange range,
                 const void *values)
{
    gtally_push push = {.layout = layout, .range = range};
    if (!layout || range.size > sizeof push.values)
        return false;
    memcpy(push.values, values, range.size);
    size_t kept = 0;
    for (size_t i = 0; i < recorder->pushes.count; i++)
        if (!covers(range, recorder->pushes.items[i].range))
            recorder->pushes.items[kept++] = recorder->pushes.items[i];
    recorder->pushes.count = kept;
    return GTALLY_APPEND(&recorder->pushes, push);
}

static const gtally_dispatch *follow_push(VkCommandBuffer commands, VkPipelineLayout layout,
                                          VkPushConstantRange range, const void *values)
{
    gtally_measured_commands *buffer = gtally_measured_commands_of(commands);
    gtally_recorder *recorder = &buffer->recorder;
    if (recorder->recording && recorder->family->loses_constants &&
        !keep(recorder, layout, range, values))
        recorder->pushes.count = 0; /* the older ones would undo it */
    return &buffer->base.device->beneath;
}

void gtally_recorder_push_again(const gtally_recorder *recorder)
{
    for (size_t i = 0; i < recorder->pushes.count; i++) {
        const gtally_push *push = &recorder->pushes.items[i];
        recorder->device->base.beneath.CmdPushConstants(recorder->commands, push->layout,
                                                        push->range.stageFlags, push->range.offset,
                                                        push->range.size, push->values);
    }
}

GTALLY_COMMAND_HOOK(CmdPushConstants)
{
    follow_push(commandBuffer, layout, (VkPushConstantRange){stageFlags, offset, size}, pValues)
        ->CmdPushConstants(GTALLY_ARGUMENTS_CmdPushConstants);
}

GTALLY_COMMAND_HOOK(CmdPushConstants2)
{
    const VkPushConstantsInfo *info = pPushConstantsInfo;
    follow_push(commandBuffer, info->layout,
                (VkPushConstantRange){info->stageFlags, info->offset, info->size}, info->pValues)
        ->CmdPushConstants2(GTALLY_ARGUMENTS_CmdPushConstants2);
}

const gtally_hook gtally_push_constant_hooks[] = {
    GTALLY_HOOK(CmdPushConstants), GTALLY_HOOK(CmdPushConstants2), {0}};
