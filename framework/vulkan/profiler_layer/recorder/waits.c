/* A wait for a VkEvent may be a wait for the host, which is no cost of the work after it. */
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

static const gtally_dispatch *before_wait(VkCommandBuffer commands)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    if (buffer->recorder.recording)
        gtally_recorder_break_chain(&buffer->recorder);
    return buffer->next;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdWaitEvents(
    VkCommandBuffer commands, uint32_t count, const VkEvent *events, VkPipelineStageFlags source,
    VkPipelineStageFlags destination, uint32_t memory_count, const VkMemoryBarrier *memory,
    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
    const VkImageMemoryBarrier *images)
{
    before_wait(commands)->CmdWaitEvents(commands, count, events, source, destination, memory_count,
                                         memory, buffer_count, buffers, image_count, images);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdWaitEvents2(VkCommandBuffer commands, uint32_t count,
                                                      const VkEvent *events,
                                                      const VkDependencyInfo *dependencies)
{
    before_wait(commands)->CmdWaitEvents2(commands, count, events, dependencies);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdWaitEvents2KHR(VkCommandBuffer commands, uint32_t count,
                                                         const VkEvent *events,
                                                         const VkDependencyInfo *dependencies)
{
    before_wait(commands)->CmdWaitEvents2KHR(commands, count, events, dependencies);
}

const gtally_hook gtally_wait_hooks[] = {
    GTALLY_HOOK(CmdWaitEvents),
    GTALLY_HOOK(CmdWaitEvents2),
    GTALLY_HOOK(CmdWaitEvents2KHR),
    {0},
};
