/* The Vulkan functions that the layer intercepts whatever the tool. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_OWN_HOOKS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_OWN_HOOKS_H

#include "vulkan/inspector_layer/tool.h"

extern const gtally_hook gtally_instance_hooks[];
extern const gtally_hook gtally_device_hooks[];
extern const gtally_hook gtally_queue_hooks[];
extern const gtally_hook gtally_command_buffer_hooks[];
extern const gtally_hook gtally_pipeline_hooks[];
extern const gtally_hook gtally_event_hooks[];

/* The layer's hook for a device function or for the form that it was promoted to, or NULL. */
PFN_vkVoidFunction gtally_own_hook(const char *name);

/* Before the device goes. */
void gtally_command_pools_forget(gtally_device *device);
void gtally_pipelines_forget(gtally_device *device);

bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info);
void gtally_queues_forget(gtally_device *device);

#endif
