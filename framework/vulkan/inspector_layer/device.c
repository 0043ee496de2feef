#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/own_hooks.h"
#include "vulkan/layer_common/links.h"
#include "vulkan/queries/needs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gtally_handle_map instances, devices; /* by dispatch key */
static atomic_uint device_count;

gtally_instance *gtally_instance_of(const void *handle)
{
    return gtally_handle_map_find(&instances, gtally_dispatch_key(handle));
}

gtally_device *gtally_device_of(const void *handle)
{
    return gtally_handle_map_find(&devices, gtally_dispatch_key(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *handle)
{
    gtally_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->next_proc_addr = gtally_take_instance_link(info);
    VkInstanceCreateInfo raised = *info;
    VkApplicationInfo program = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (info->pApplicationInfo)
        program = *info->pApplicationInfo;
    if (program.apiVersion < gtally_active_tool()->api_version) {
        program.apiVersion = gtally_active_tool()->api_version;
        raised.pApplicationInfo = &program;
    }
    VkResult result = ((PFN_vkCreateInstance)instance->next_proc_addr(NULL, "vkCreateInstance"))(
        &raised, allocator, handle);
    if (result == VK_SUCCESS) {
        instance->handle = *handle;
        instance->next_destroy =
            (PFN_vkDestroyInstance)instance->next_proc_addr(*handle, "vkDestroyInstance");
        gtally_log_open();
        if (gtally_handle_map_put(&instances, gtally_dispatch_key(*handle), instance))
            return VK_SUCCESS;
        instance->next_destroy(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free(instance);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                       const VkAllocationCallbacks *allocator)
{
    gtally_instance *instance =
        handle ? gtally_handle_map_take(&instances, gtally_dispatch_key(handle)) : NULL;
    if (instance)
        instance->next_destroy(handle, allocator);
    free(instance);
}

bool gtally_adapter_has_extension(const gtally_device *device, const char *extension)
{
    const PFN_vkEnumerateDeviceExtensionProperties enumerate =
        GTALLY_INSTANCE_FUNCTION(device, EnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    enumerate(device->physical_device, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool found = false;
    if (all && enumerate(device->physical_device, NULL, &count, all) >= VK_SUCCESS) {
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(all[i].extensionName, extension) == 0;
    }
    free(all);
    return found;
}

void gtally_device_need(gtally_device *device, const gtally_need *need)
{
    gtally_log_memory(GTALLY_APPEND(&device->needs, need));
}

/* An extension's form comes first: a driver may give the core one to a device too old to use it. */
static void load(const gtally_device *device, const char *stem, void *beneath, void *next)
{
    static const char *const suffixes[] = {"KHR", "EXT", "", "AMD"};
    char name[128];
    PFN_vkVoidFunction function = NULL;
    for (size_t i = 0; !function && i < GTALLY_COUNT_OF(suffixes); i++) {
        snprintf(name, sizeof name, "%s%s", stem, suffixes[i]);
        function = device->next_proc_addr(device->handle, name);
    }
    /* Older loaders give an instance extension's functions only by the instance. */
    if (!function && strstr(stem, "DebugUtils"))
        function = device->instance->next_proc_addr(device->instance->handle, stem);
    const PFN_vkVoidFunction own = function ? gtally_own_hook(name) : NULL;
    memcpy(beneath, &function, sizeof function);
    memcpy(next, own ? &own : &function, sizeof function);
}

static void load_functions(gtally_device *device)
{
#define DEVICE_FUNCTION(name) load(device, "vk" #name, &device->beneath.name, &device->next.name);
#include "vulkan/inspector_layer/device_functions.def"
#undef DEVICE_FUNCTION
    for (int i = GTALLY_SEVERAL_COMMANDS + 1; i < GTALLY_COMMAND_LIMIT; i++)
        device->work_beneath[i] = device->next_proc_addr(device->handle, gtally_commands[i].name);
    const gtally_vulkan_adapter vulkan = {.instance = device->instance->handle,
                                          .physical_device = device->physical_device,
                                          .get_instance_proc_addr =
                                              device->instance->next_proc_addr};
    device->allocator = gtally_allocator_make(&vulkan, device->handle, device->next_proc_addr);
}

/* The layers beneath move the link on, so each attempt sets it afresh. */
static VkResult attempt(gtally_device *device, const VkDeviceCreateInfo *info,
                        const VkLayerDeviceLink *link, const VkAllocationCallbacks *allocator,
                        VkDevice *handle)
{
    gtally_loader_info(info, VK_LAYER_LINK_INFO)->u.pLayerInfo = link->pNext;
    device->next_proc_addr = link->pfnNextGetDeviceProcAddr;
    return ((PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice"))(device->physical_device, info, allocator,
                                                     handle);
}

static VkResult create_beneath(gtally_device *device, const VkDeviceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const VkLayerDeviceLink *link = gtally_loader_info(info, VK_LAYER_LINK_INFO)->u.pLayerInfo;
    VkDevice before = *handle;
    gtally_requirements *requirements =
        device->needs.count ? gtally_requirements_of(device->needs.items, device->needs.count)
                            : NULL;
    const VkDeviceCreateInfo *amended;
    device->needs_are_met =
        requirements &&
        gtally_requirements_apply(requirements, info, &amended, NULL) == GTALLY_OK &&
        attempt(device, amended, link, allocator, handle) == VK_SUCCESS;
    gtally_requirements_destroy(requirements);
    if (device->needs_are_met)
        return VK_SUCCESS;
    *handle = before;
    return attempt(device, info, link, allocator, handle);
}

static void free_device(gtally_device *device)
{
    gtally_queues_forget(device);
    gtally_pipelines_forget(device);
    free(device->needs.items);
    free(device);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical_device,
                                                        const VkDeviceCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkDevice *handle)
{
    gtally_device *device = calloc(1, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->physical_device = physical_device;
    device->instance = gtally_instance_of(physical_device);
    const gtally_tool *tool = device->tool = gtally_active_tool();
    if (tool->prepare_device)
        tool->prepare_device(device, info);
    VkResult result = gtally_queues_list(device, info)
                          ? create_beneath(device, info, allocator, handle)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS) {
        device->handle = *handle;
        device->number = device_count++;
        load_functions(device);
        if (gtally_handle_map_put(&devices, gtally_dispatch_key(*handle), device) &&
            (!tool->start_device || tool->start_device(device)))
            return VK_SUCCESS;
        gtally_handle_map_take(&devices, gtally_dispatch_key(*handle));
        device->beneath.DestroyDevice(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free_device(device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                                     const VkAllocationCallbacks *allocator)
{
    gtally_device *device = handle ? gtally_device_of(handle) : NULL;
    if (!device)
        return;
    if (device->tool->stop_device)
        device->tool->stop_device(device);
    gtally_command_pools_forget(device);
    gtally_handle_map_take(&devices, gtally_dispatch_key(handle));
    device->beneath.DestroyDevice(handle, allocator);
    free_device(device);
}

const gtally_hook gtally_instance_hooks[] = {
    GTALLY_HOOK(CreateInstance),
    GTALLY_HOOK(DestroyInstance),
    GTALLY_HOOK(CreateDevice),
    {0},
};

const gtally_hook gtally_device_hooks[] = {GTALLY_HOOK(DestroyDevice), {0}};
