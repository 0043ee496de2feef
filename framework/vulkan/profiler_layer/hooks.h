/* How the program's calls reach the layer: its parts of gtally_layer, and the tables of the
 * functions that it intercepts for itself. layer.c puts them together. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_HOOKS_H
#define GTALLY_VULKAN_PROFILER_LAYER_HOOKS_H

#include "vulkan/layer_common/layer.h"

void gtally_measured_commands_reset(gtally_command_buffer *base, bool is_freed);
void gtally_measured_commands_begin(gtally_command_buffer *base,
                                    const VkCommandBufferBeginInfo *info);
void gtally_follow_pipeline(gtally_command_buffer *base, gtally_bind_point point, const void *kept);
void gtally_follow_shader(gtally_command_buffer *base, VkShaderStageFlagBits stage,
                          const void *kept);
void gtally_follow_label(gtally_command_buffer *base, gtally_label_action action, const char *text);
void gtally_follow_queue_label(gtally_queue *base, gtally_label_action action, const char *text);
bool gtally_measure_work(gtally_command_buffer *base, gtally_command command, uint32_t count);
void gtally_measure_work_end(gtally_command_buffer *base);
void gtally_measure_edge(gtally_command_buffer *base, const gtally_pass_edge *edge);
void gtally_measure_edge_end(gtally_command_buffer *base);
VkResult gtally_measure_submit(gtally_queue *base, const gtally_batches *batches, VkFence fence);

extern const gtally_hook gtally_wait_hooks[], gtally_present_hooks[], gtally_creation_hooks[],
    gtally_measured_commands_hooks[], gtally_measured_pipeline_hooks[], gtally_render_pass_hooks[],
    gtally_query_hooks[], gtally_push_constant_hooks[], gtally_scope_hooks[],
    gtally_secondary_hooks[], gtally_measured_generated_hooks[], gtally_deferred_hooks[],
    gtally_layout_hooks[];

#endif
