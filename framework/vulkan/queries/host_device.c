#include "vulkan/queries/host_device.h"

#include "core/context/binding.h"
#include "util/error.h"

gtally_status gtally_host_device_init(gtally_host_device *device, gtally_adapter *adapter,
                                      VkDevice handle, gtally_error *error)
{
    const gtally_vulkan_adapter *vulkan = gtally_adapter_vulkan(adapter);
    if (!vulkan)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "this adapter has no Vulkan device to sample: open the program's own "
                           "with gtally_adapter_open_vulkan");
    *device = (gtally_host_device){
        .adapter = adapter,
        .handle = handle,
        .get_proc_addr = GTALLY_INSTANCE_PROC(vulkan, vkGetDeviceProcAddr),
        .family_count = GTALLY_MAX_QUEUE_FAMILIES,
    };
#define LOAD(name) device->name = (PFN_vk##name)device->get_proc_addr(handle, "vk" #name);
    GTALLY_HOST_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    device->allocator = gtally_allocator_make(vulkan, handle, device->get_proc_addr);
    GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceQueueFamilyProperties)
    (vulkan->physical_device, &device->family_count, device->families);
    return GTALLY_OK;
}

gtally_status gtally_host_device_check_family(const gtally_host_device *device, uint32_t family,
                                              gtally_error *error)
{
    if (family >= device->family_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "there is no queue family %u: the adapter has %u, numbered from 0",
                           family, device->family_count);
    return GTALLY_OK;
}

gtally_status gtally_check_vulkan(VkResult result, const char *action, gtally_error *error)
{
    const gtally_status status = gtally_status_from_vulkan(result);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL(error, status, "cannot %s: out of memory", action);
    if (status == GTALLY_ERROR_DEVICE_LOST)
        return GTALLY_FAIL(error, status, "cannot %s: the device was lost", action);
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, status, "cannot %s: the driver gave VkResult %d", action,
                           (int)result);
    return GTALLY_OK;
}
