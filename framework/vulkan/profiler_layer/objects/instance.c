#include "vulkan/profiler_layer/objects/instance.h"

#include "util/array.h"
#include "vulkan/layer_common/links.h"
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/profiler_layer/objects/handles.h"

#include <stdlib.h>

/* What Vulkan 1.0 needs to tell adapters apart and to ask for their features. */
static const char *const identifying_extensions[] = {
    VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME,
    VK_KHR_EXTERNAL_MEMORY_CAPABILITIES_EXTENSION_NAME,
};

gtally_instance *gtally_instance_of(const void *handle)
{
    return gtally_handle_map_find(&gtally_all_handles.instances, gtally_dispatch_key(handle));
}

/* `names` has room for them all. */
static void add_identifying_extensions(VkInstanceCreateInfo *info, const char **names)
{
    const uint32_t own_count = info->enabledExtensionCount;
    for (uint32_t i = 0; i < own_count; i++)
        names[i] = info->ppEnabledExtensionNames[i];
    for (size_t e = 0; e < GTALLY_COUNT_OF(identifying_extensions); e++) {
        bool enabled = false;
        for (uint32_t i = 0; i < own_count; i++)
            enabled |= strcmp(names[i], identifying_extensions[e]) == 0;
        if (!enabled)
            names[info->enabledExtensionCount++] = identifying_extensions[e];
    }
    info->ppEnabledExtensionNames = names;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *handle)
{
    gtally_instance *instance = calloc(1, sizeof *instance);
    const char **names = calloc(
        info->enabledExtensionCount + GTALLY_COUNT_OF(identifying_extensions), sizeof *names);
    if (!instance || !names) {
        free(instance);
        free(names);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    const VkApplicationInfo *program = info->pApplicationInfo;
    instance->next_proc_addr = gtally_take_instance_link(info);
    instance->api_version =
        program && program->apiVersion ? program->apiVersion : VK_API_VERSION_1_0;
    instance->is_ours =
        program && program->pEngineName && strcmp(program->pEngineName, "gputally") == 0;

    VkInstanceCreateInfo amended = *info;
    if (instance->api_version < VK_API_VERSION_1_1)
        add_identifying_extensions(&amended, names);
    const PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->next_proc_addr(NULL, "vkCreateInstance");
    VkResult result = create(&amended, allocator, handle);
    free(names);

    if (result == VK_SUCCESS) {
        instance->handle = *handle;
        instance->next_destroy =
            (PFN_vkDestroyInstance)instance->next_proc_addr(*handle, "vkDestroyInstance");
        if (gtally_handle_map_put(&gtally_all_handles.instances, gtally_dispatch_key(*handle),
                                  instance)) {
            /* The record file tells the command that the program used Vulkan. */
            if (!instance->is_ours)
                gtally_process_get();
            return VK_SUCCESS;
        }
        instance->next_destroy(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free(instance);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                       const VkAllocationCallbacks *allocator)
{
    gtally_instance *instance = handle ? gtally_instance_of(handle) : NULL;
    if (!instance)
        return;
    gtally_handle_map_take(&gtally_all_handles.instances, gtally_dispatch_key(handle));
    instance->next_destroy(handle, allocator);
    free(instance);
}

const gtally_hook gtally_instance_hooks[] = {
    GTALLY_HOOK(CreateInstance),
    GTALLY_HOOK(DestroyInstance),
    {"vkCreateDevice", (PFN_vkVoidFunction)gtally_device_create},
    {0},
};
