#include "vulkan/profiler_layer/objects/command_buffer.h"

#include "vulkan/profiler_layer/hooks.h"

void gtally_measured_commands_reset(gtally_command_buffer *base, bool is_freed)
{
    gtally_measured_commands *buffer = (gtally_measured_commands *)base;
    gtally_recorder_abandon(&buffer->recorder);
    if (is_freed)
        gtally_recording_release(buffer->recording);
    else
        gtally_recording_recycle(&buffer->recording);
}

void gtally_measured_commands_begin(gtally_command_buffer *base,
                                    const VkCommandBufferBeginInfo *info)
{
    gtally_measured_commands *buffer = (gtally_measured_commands *)base;
    gtally_measured_device *device = (gtally_measured_device *)base->device;
    if (!device->process)
        return;
    if (buffer->recording || (buffer->recording = gtally_recording_create(device)))
        gtally_recorder_begin(&buffer->recorder, buffer->recording, base, info);
    else
        gtally_device_note_memory(device);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    gtally_recorder *recorder = gtally_recorder_of(buffer);
    if (recorder)
        gtally_recorder_end(recorder);
    return buffer->device->beneath.EndCommandBuffer(handle);
}

const gtally_hook gtally_measured_commands_hooks[] = {GTALLY_HOOK(EndCommandBuffer), {0}};
