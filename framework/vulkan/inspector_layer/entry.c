/* Where the Vulkan loader finds the layer's functions. */
#include "vulkan/inspector_layer/own_hooks.h"

#include <string.h>

enum { LOADER_INTERFACE_VERSION = 2, SUFFIX_LENGTH = 3 };

static size_t stem_length(const char *name)
{
    const size_t length = strlen(name);
    const char *suffix = name + (length > SUFFIX_LENGTH ? length - SUFFIX_LENGTH : 0);
    const bool has_suffix =
        !strcmp(suffix, "KHR") || !strcmp(suffix, "EXT") || !strcmp(suffix, "AMD");
    return has_suffix ? length - SUFFIX_LENGTH : length;
}

static PFN_vkVoidFunction find_in(const gtally_hook *const *tables, const char *name)
{
    const size_t stem = stem_length(name);
    PFN_vkVoidFunction promoted = NULL;
    for (; tables && *tables; tables++) {
        for (const gtally_hook *hook = *tables; hook->name; hook++) {
            if (strcmp(hook->name, name) == 0)
                return hook->function;
            if (strncmp(hook->name, name, stem) == 0 && !hook->name[stem])
                promoted = hook->function;
        }
    }
    return promoted;
}

PFN_vkVoidFunction gtally_own_hook(const char *name)
{
    static const gtally_hook *const tables[] = {
        gtally_device_hooks,   gtally_queue_hooks, gtally_command_buffer_hooks,
        gtally_pipeline_hooks, gtally_event_hooks, NULL,
    };
    return find_in(tables, name);
}

/* A function that the driver lacks must stay absent, since programs test for it. One whose name
 * ends in GPUTALLY is a tool's own. */
static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction next, const char *name)
{
    if (!next && !strstr(name, "GPUTALLY"))
        return NULL;
    PFN_vkVoidFunction hook = find_in(gtally_active_tool()->hooks, name);
    if (!hook)
        hook = gtally_own_hook(name);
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
    const PFN_vkVoidFunction hook =
        find_in((const gtally_hook *const[]){gtally_instance_hooks, NULL}, name);
    const gtally_instance *instance = !hook && handle ? gtally_instance_of(handle) : NULL;
    return instance ? hook_over(instance->next_proc_addr(handle, name), name) : hook;
}

GTALLY_EXPORT VKAPI_ATTR VkResult VKAPI_CALL
gtally_layer_negotiate(VkNegotiateLayerInterface *interface)
{
    if (interface->loaderLayerInterfaceVersion < LOADER_INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    *interface = (VkNegotiateLayerInterface){interface->sType,         interface->pNext,
                                             LOADER_INTERFACE_VERSION, get_instance_proc_addr,
                                             get_device_proc_addr,     NULL};
    return VK_SUCCESS;
}
