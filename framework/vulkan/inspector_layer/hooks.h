/* How the program's calls reach the layer, whatever the tool: its parts of gtally_layer, and the
 * tables of the functions that it intercepts for itself. layer.c puts them together. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_HOOKS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_HOOKS_H

#include "vulkan/inspector_layer/tool.h"

VkResult gtally_inspected_device_create(gtally_device *base, gtally_device_creation *creation);
void gtally_inspected_device_stop(gtally_device *base);
void gtally_execution_sets_forget(gtally_inspected_device *device);
void gtally_inspected_commands_reset(gtally_command_buffer *base, bool is_freed);
void gtally_inspect_pipeline(gtally_command_buffer *base, gtally_bind_point point,
                             const void *kept);
void gtally_inspect_shader(gtally_command_buffer *base, VkShaderStageFlagBits stage,
                           const void *kept);
void gtally_inspect_label(gtally_command_buffer *base, gtally_label_action action,
                          const char *text);
bool gtally_inspect_work(gtally_command_buffer *base, gtally_command command, uint32_t count);
void gtally_inspect_edge(gtally_command_buffer *base, const gtally_pass_edge *edge);
void gtally_inspect_event_end(gtally_command_buffer *base);
VkResult gtally_inspect_submit(gtally_queue *base, const gtally_batches *batches, VkFence fence);

extern const gtally_hook gtally_inspected_commands_hooks[], gtally_inspected_pipeline_hooks[],
    gtally_generation_hooks[];

/* Where a tool's hook passes a call on to: the layer's hook, the base's, or the layer beneath. */
PFN_vkVoidFunction gtally_after_tool(const gtally_device *device, const char *name);
/* The same for the layer's own hooks. */
PFN_vkVoidFunction gtally_after_layer(const gtally_device *device, const char *name);

#endif
