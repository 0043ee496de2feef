#include "vulkan/profiler_layer/objects/device.h"

#include "vulkan/profiler_layer/hooks.h"

void gtally_device_note_memory(gtally_measured_device *device)
{
    if (GTALLY_FIRST_TIME(device->noted_memory))
        gtally_process_note(device->process, GTALLY_NOTE_FAILURE,
                            "the layer ran out of memory, and some work was not measured; sample "
                            "by label or submit to need less");
}

/* Programs wait for their device just before they end, often with no chance to clean up. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    const VkResult result = device->base.beneath.DeviceWaitIdle(handle);
    if (device->process)
        gtally_collect(device);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue handle,
                                                           const VkPresentInfoKHR *info)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    if (device->process)
        gtally_collector_end_frame(device);
    return device->base.beneath.QueuePresentKHR(handle, info);
}

const gtally_hook gtally_measured_device_hooks[] = {
    GTALLY_HOOK(DeviceWaitIdle), GTALLY_HOOK(QueuePresentKHR), {0}};
