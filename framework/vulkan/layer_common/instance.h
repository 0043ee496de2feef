/* A layer's state for a VkInstance. It does not change until the instance is destroyed. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_INSTANCE_H
#define GTALLY_VULKAN_LAYER_COMMON_INSTANCE_H

#include "vulkan/layer_common/handles.h"

#include <vulkan/vulkan_core.h>

typedef struct gtally_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr next_proc_addr;
    PFN_vkDestroyInstance next_destroy;
    /* Kept from its creation: later an old loader would give the topmost layer's. */
    PFN_vkEnumerateDeviceExtensionProperties next_extensions;
    PFN_vkGetPhysicalDeviceFeatures2 next_features, next_features_khr;
    PFN_vkGetPhysicalDeviceToolProperties next_tools, next_tools_ext;
    uint32_t api_version;
    char engine[32]; /* or the program's name, if it gives no engine */
    bool is_ours;    /* made by gputally's library, and not by the program */
} gtally_instance;

/* From a VkInstance or a VkPhysicalDevice. */
static inline gtally_instance *gtally_instance_of(const void *handle)
{
    return gtally_handle_map_find(&gtally_all_handles.instances, gtally_dispatch_key(handle));
}

/* The version that `info` asks for. */
static inline uint32_t gtally_api_version_of(const VkInstanceCreateInfo *info)
{
    const VkApplicationInfo *program = info->pApplicationInfo;
    return program && program->apiVersion ? program->apiVersion : VK_API_VERSION_1_0;
}

#endif
