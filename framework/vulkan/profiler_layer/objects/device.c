#include "vulkan/profiler_layer/objects/device.h"

#include "vulkan/layer_common/links.h"
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/handles.h"
#include "vulkan/profiler_layer/objects/instance.h"
#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/process/measuring.h"

#include <stdlib.h>

gtally_device *gtally_device_of(const void *handle)
{
    return gtally_handle_map_find(&gtally_all_handles.devices, gtally_dispatch_key(handle));
}

void gtally_device_note_memory(gtally_device *device)
{
    if (GTALLY_FIRST_TIME(device->noted_memory))
        gtally_process_note(device->process, GTALLY_NOTE_FAILURE,
                            "the layer ran out of memory, and some work was not measured; sample "
                            "by label or submit to need less");
}

/* The layers beneath move the link on, so each attempt sets it afresh. */
static VkResult create_beneath(gtally_device *device, const VkDeviceCreateInfo *info,
                               VkLayerDeviceLink *link, const VkAllocationCallbacks *allocator,
                               VkDevice *handle)
{
    gtally_loader_info(info, VK_LAYER_LINK_INFO)->u.pLayerInfo = link->pNext;
    const PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->vulkan.instance, "vkCreateDevice");
    return create(device->vulkan.physical_device, info, allocator, handle);
}

static void free_device(gtally_device *device)
{
    gtally_command_pools_forget(device);
    gtally_queues_forget(device);
    free(device);
}

static VkResult create(gtally_device *device, gtally_preparation *preparation,
                       const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                       VkDevice *handle)
{
    VkLayerDeviceLink *link = gtally_loader_info(info, VK_LAYER_LINK_INFO)->u.pLayerInfo;
    VkDevice before = *handle;
    VkResult result = VK_ERROR_UNKNOWN;
    if (preparation->enabled != info)
        result = create_beneath(device, preparation->enabled, link, allocator, handle);
    if (result != VK_SUCCESS) {
        /* The program must get its device even if the driver refuses what we added. */
        preparation->enabled = info;
        *handle = before;
        result = create_beneath(device, info, link, allocator, handle);
    }
    if (result != VK_SUCCESS)
        return result;

    device->handle = *handle;
    device->next_proc_addr = link->pfnNextGetDeviceProcAddr;
    device->set_loader_data =
        gtally_loader_info(info, VK_LOADER_DATA_CALLBACK)->u.pfnSetDeviceLoaderData;
    gtally_dispatch_load(&device->next, *handle, device->next_proc_addr, &device->vulkan);
    if (gtally_handle_map_put(&gtally_all_handles.devices, gtally_dispatch_key(*handle), device))
        return VK_SUCCESS;
    device->next.DestroyDevice(*handle, allocator);
    device->handle = NULL;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR VkResult VKAPI_CALL gtally_device_create(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle)
{
    const gtally_instance *instance = gtally_instance_of(physical_device);
    gtally_device *device = calloc(1, sizeof *device);
    if (!device || !gtally_queues_list(device, info)) {
        free(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    device->vulkan = (gtally_vulkan_adapter){
        .struct_size = sizeof device->vulkan,
        .instance_version = instance->api_version,
        .instance = instance->handle,
        .physical_device = physical_device,
        .get_instance_proc_addr = instance->next_proc_addr,
        .flags = GTALLY_VULKAN_BENEATH_LOADER,
    };
    gtally_preparation preparation = {.program = info, .enabled = info};
    if (!instance->is_ours)
        gtally_measuring_prepare(device, &preparation);
    const VkResult result = create(device, &preparation, info, allocator, handle);
    gtally_measuring_start(device, &preparation);
    if (result != VK_SUCCESS)
        free_device(device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                                     const VkAllocationCallbacks *allocator)
{
    gtally_device *device = handle ? gtally_device_of(handle) : NULL;
    if (!device)
        return;
    gtally_command_pools_forget(device);
    gtally_measuring_stop(device);
    gtally_handle_map_take(&gtally_all_handles.devices, gtally_dispatch_key(handle));
    const PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    free_device(device);
    destroy(handle, allocator);
}

/* Programs wait for their device just before they end, often with no chance to clean up. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle)
{
    gtally_device *device = gtally_device_of(handle);
    const VkResult result = device->next.DeviceWaitIdle(handle);
    if (device->process)
        gtally_collect(device);
    return result;
}

const gtally_hook gtally_device_hooks[] = {
    GTALLY_HOOK(DestroyDevice),
    GTALLY_HOOK(DeviceWaitIdle),
    {0},
};
