/* Where the Vulkan loader finds a layer's functions. */
#include "vulkan/layer_common/layer.h"

#include <string.h>

enum { LOADER_INTERFACE_VERSION = 2 };

static PFN_vkVoidFunction find_exactly(const gtally_hook *const *tables, const char *name)
{
    for (; tables && *tables; tables++) {
        for (const gtally_hook *hook = *tables; hook->name; hook++) {
            if (strcmp(hook->name, name) == 0)
                return hook->function;
        }
    }
    return NULL;
}

PFN_vkVoidFunction gtally_hook_find(const gtally_hook *const *tables, const char *name)
{
    const PFN_vkVoidFunction hook = find_exactly(tables, name);
    return hook ? hook : find_exactly(tables, gtally_dispatch_member_of(name));
}

PFN_vkVoidFunction gtally_base_hook_find(const char *name)
{
    static const gtally_hook *const tables[] = {
        gtally_device_hooks,   gtally_queue_hooks,  gtally_command_buffer_hooks,
        gtally_pipeline_hooks, gtally_label_hooks,  gtally_event_hooks,
        gtally_offer_hooks,    gtally_target_hooks, NULL,
    };
    return gtally_hook_find(tables, name);
}

/* A function that the driver lacks must stay absent, since programs test for it. One whose name
 * ends in GPUTALLY is a layer's own. */
static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction beneath, const char *name)
{
    if (!beneath && !strstr(name, "GPUTALLY"))
        return NULL;
    PFN_vkVoidFunction hook = gtally_this_layer.find_hook(name);
    if (!hook)
        hook = gtally_base_hook_find(name);
    return hook ? hook : beneath;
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
    const PFN_vkVoidFunction hook =
        find_exactly((const gtally_hook *const[]){gtally_instance_hooks, NULL}, name);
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
