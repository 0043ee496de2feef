/* Where the Vulkan loader finds the layer's functions. */
#include "util/array.h"
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/profiler_layer/objects/instance.h"

#include <vulkan/vk_layer.h>

enum { LOADER_INTERFACE_VERSION = 2 };

static PFN_vkVoidFunction find_in(const gtally_hook *hooks, const char *name)
{
    while (hooks->name && strcmp(hooks->name, name) != 0)
        hooks++;
    return hooks->function;
}

static PFN_vkVoidFunction find_device_hook(const char *name)
{
    static const gtally_hook *const tables[] = {
        gtally_device_hooks,   gtally_queue_hooks,       gtally_command_buffer_hooks,
        gtally_pipeline_hooks, gtally_work_hooks,        gtally_pass_hooks,
        gtally_label_hooks,    gtally_query_hooks,       gtally_secondary_hooks,
        gtally_submit_hooks,   gtally_render_pass_hooks, gtally_wait_hooks,
    };
    PFN_vkVoidFunction hook = NULL;
    for (size_t i = 0; !hook && i < GTALLY_COUNT_OF(tables); i++)
        hook = find_in(tables[i], name);
    return hook;
}

/* A function that the driver lacks must stay absent, since programs test for it. */
static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction next, const char *name)
{
    const PFN_vkVoidFunction hook = next ? find_device_hook(name) : NULL;
    return hook ? hook : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle,
                                                                     const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    const gtally_device *device = handle ? gtally_device_of(handle) : NULL;
    return device ? hook_over(device->next_proc_addr(handle, name), name) : NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                       const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_instance_proc_addr;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    const PFN_vkVoidFunction hook = find_in(gtally_instance_hooks, name);
    const gtally_instance *instance = !hook && handle ? gtally_instance_of(handle) : NULL;
    return instance ? hook_over(instance->next_proc_addr(handle, name), name) : hook;
}

GTALLY_EXPORT VKAPI_ATTR VkResult VKAPI_CALL
gtally_layer_negotiate(VkNegotiateLayerInterface *interface)
{
    if (interface->loaderLayerInterfaceVersion < LOADER_INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = LOADER_INTERFACE_VERSION;
    interface->pfnGetInstanceProcAddr = get_instance_proc_addr;
    interface->pfnGetDeviceProcAddr = get_device_proc_addr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
