/* A device's functions in the layer beneath ours. One that the device lacks is NULL. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_LOADER_DISPATCH_H
#define GTALLY_VULKAN_PROFILER_LAYER_LOADER_DISPATCH_H

#include "vulkan/registry/commands.h"
#include "vulkan/registry/newer_vulkan.h"

typedef struct gtally_dispatch {
#define DEVICE_FUNCTION(name) PFN_vk##name name;
#include "vulkan/profiler_layer/loader/device_functions.def"
#undef DEVICE_FUNCTION
    PFN_vkVoidFunction work[GTALLY_COMMAND_LIMIT];
} gtally_dispatch;

void gtally_dispatch_load(gtally_dispatch *dispatch, VkDevice device,
                          PFN_vkGetDeviceProcAddr get_device_proc_addr,
                          const gtally_vulkan_adapter *vulkan);

#endif
