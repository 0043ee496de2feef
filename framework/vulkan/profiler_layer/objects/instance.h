/* A VkInstance. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_INSTANCE_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_INSTANCE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

typedef struct gtally_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr next_proc_addr;
    PFN_vkDestroyInstance next_destroy;
    uint32_t api_version;
    bool is_ours; /* gputally's own, which is never measured */
} gtally_instance;

/* From a VkInstance or a VkPhysicalDevice. */
gtally_instance *gtally_instance_of(const void *handle);

#endif
