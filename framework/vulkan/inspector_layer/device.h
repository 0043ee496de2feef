/* A VkInstance and a VkDevice. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_DEVICE_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_DEVICE_H

#include "util/array.h"
#include "vulkan/inspector_layer/newer_vulkan.h"
#include "vulkan/layer_common/handle_map.h"
#include "vulkan/queries/memory.h"
#include "vulkan/registry/commands.h"

#include <vulkan/vk_layer.h>

/* A function that the device lacks is NULL. */
typedef struct gtally_functions {
#define DEVICE_FUNCTION(name) PFN_vk##name name;
#include "vulkan/inspector_layer/device_functions.def"
#undef DEVICE_FUNCTION
} gtally_functions;

typedef struct gtally_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr next_proc_addr;
    PFN_vkDestroyInstance next_destroy;
} gtally_instance;

typedef struct gtally_device {
    VkDevice handle;
    VkPhysicalDevice physical_device;
    const gtally_instance *instance;
    uint32_t number; /* from 0, in order of creation */
    const struct gtally_tool *tool;
    void *tool_state;
    GTALLY_ARRAY(const gtally_need *) needs;
    bool needs_are_met;

    gtally_functions next;    /* for a tool's hooks: the layer's own hook, where it has one */
    gtally_functions beneath; /* for calls that are to make no events */
    PFN_vkVoidFunction work_beneath[GTALLY_COMMAND_LIMIT];
    PFN_vkGetDeviceProcAddr next_proc_addr;
    gtally_allocator allocator;

    struct gtally_queue *queues;
    uint32_t queue_count;
    gtally_handle_map command_pools;
    gtally_handle_map shader_modules;
    gtally_handle_map pipelines; /* shader objects too */
} gtally_device;

/* From a VkInstance or a VkPhysicalDevice. */
gtally_instance *gtally_instance_of(const void *handle);

/* From a VkDevice, a VkQueue or a VkCommandBuffer. */
gtally_device *gtally_device_of(const void *handle);

#define GTALLY_INSTANCE_FUNCTION(device, name) \
    ((PFN_vk##name)(device)->instance->next_proc_addr((device)->instance->handle, "vk" #name))

bool gtally_adapter_has_extension(const gtally_device *device, const char *extension);

/* `need` is static. If the driver refuses any, the program gets its device with none. */
void gtally_device_need(gtally_device *device, const gtally_need *need);

#endif
