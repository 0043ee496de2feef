#include "vulkan/layer_common/cached.h"
#include "vulkan/layer_common/executables.h"
#include "vulkan/layer_common/kept_features.h"
#include "vulkan/layer_common/layer.h"
#include "vulkan/layer_common/replay.h"

#include <stdlib.h>
#include <string.h>

static VkLayerDeviceCreateInfo *loader_info(const VkDeviceCreateInfo *info, VkLayerFunction kind)
{
    VkLayerDeviceCreateInfo *link = (VkLayerDeviceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != kind)
        link = (VkLayerDeviceCreateInfo *)link->pNext;
    return link;
}

/* The layers beneath move the link on, so each attempt sets it afresh. */
static VkResult attempt(const gtally_device *device, const gtally_device_creation *creation,
                        const VkLayerDeviceLink *link)
{
    loader_info(creation->enabled, VK_LAYER_LINK_INFO)->u.pLayerInfo = link->pNext;
    const PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->vulkan.instance, "vkCreateDevice");
    return create(device->vulkan.physical_device, creation->enabled, creation->allocator,
                  creation->handle);
}

PFN_vkVoidFunction gtally_device_function(const gtally_device *device, const char *name)
{
    const PFN_vkVoidFunction function = device->next_proc_addr(device->handle, name);
    /* Older loaders give an instance extension's functions only by the instance. */
    return !function && strstr(name, "DebugUtils")
               ? device->vulkan.get_instance_proc_addr(device->vulkan.instance, name)
               : function;
}

VkResult gtally_device_create(gtally_device *device, gtally_device_creation *creation)
{
    const VkDeviceCreateInfo *program = creation->program;
    const VkLayerDeviceLink *link = loader_info(program, VK_LAYER_LINK_INFO)->u.pLayerInfo;
    VkDevice before = *creation->handle;
    VkResult result = attempt(device, creation, link);
    if (result != VK_SUCCESS && creation->enabled != program) {
        creation->enabled = program;
        *creation->handle = before;
        result = attempt(device, creation, link);
    }
    if (result != VK_SUCCESS)
        return result;
    device->handle = *creation->handle;
    device->next_proc_addr = link->pfnNextGetDeviceProcAddr;
    device->set_loader_data =
        loader_info(program, VK_LOADER_DATA_CALLBACK)->u.pfnSetDeviceLoaderData;
    device->allocator =
        gtally_allocator_make(&device->vulkan, device->handle, device->next_proc_addr);
    gtally_replay_guide_load(&device->replay, NULL); /* the layer reports a failure */
    device->keeps_statistics =
        gtally_executables_are_enabled(device->vulkan.physical_device, creation->enabled);
    device->kept_features = gtally_kept_features_of(creation->enabled);
    device->has_identifiers = gtally_identifiers_are_enabled(program);
    gtally_dispatch_load(&device->beneath, device, creation->enabled, gtally_device_function);
    return gtally_handle_map_put(&gtally_all_handles.devices, gtally_dispatch_key(device->handle),
                                 device)
               ? VK_SUCCESS
               : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy(gtally_device *device, const VkAllocationCallbacks *allocator)
{
    if (device->handle) {
        gtally_handle_map_take(&gtally_all_handles.devices, gtally_dispatch_key(device->handle));
        device->beneath.DestroyDevice(device->handle, allocator);
    }
    gtally_queues_forget(device);
    gtally_handle_map *const maps[] = {
        &device->shader_modules,     &device->pipelines,          &device->module_summaries,
        &device->pass_formats,       &device->identities,         &device->shader_sets,
        &device->buffer_sizes,       &device->image_sizes,        &device->view_sizes,
        &device->swapchain_sizes,    &device->identified_modules, &device->cached_identities,
        &device->deferred_creations, &device->samplers,           &device->set_layouts,
        &device->pipeline_layouts};
    for (size_t i = 0; i < GTALLY_COUNT_OF(maps); i++)
        gtally_handle_map_clear(maps[i], free);
    free(device);
}

VkResult gtally_device_track(VkPhysicalDevice physical_device, gtally_device_creation *creation)
{
    const gtally_instance *instance = gtally_instance_of(physical_device);
    gtally_device *device = calloc(1, gtally_this_layer.device_bytes);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->vulkan = (gtally_vulkan_adapter){
        .struct_size = sizeof device->vulkan,
        .instance_version = instance->api_version,
        .instance = instance->handle,
        .physical_device = physical_device,
        .get_instance_proc_addr = instance->next_proc_addr,
        .flags = GTALLY_VULKAN_BENEATH_LOADER,
    };
    const VkResult result = gtally_queues_list(device, creation->program)
                                ? gtally_this_layer.create_device(device, creation)
                                : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS)
        destroy(device, creation->allocator);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                                     const VkAllocationCallbacks *allocator)
{
    gtally_device *device = handle ? gtally_device_of(handle) : NULL;
    if (!device)
        return;
    gtally_command_pools_forget(device);
    gtally_this_layer.stop_device(device);
    destroy(device, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValue(VkDevice handle,
                                                                    VkSemaphore semaphore,
                                                                    uint64_t *value)
{
    return gtally_read_semaphore(gtally_device_of(handle), semaphore, value);
}

const gtally_hook gtally_device_hooks[] = {
    GTALLY_HOOK(GetSemaphoreCounterValue), GTALLY_HOOK(DestroyDevice), {0}};
