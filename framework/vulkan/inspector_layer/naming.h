/* Writes what the command needs to call pipelines by the names that a measurement gives them. It
 * does nothing unless the tool `names_pipelines`. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_NAMING_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_NAMING_H

#include "vulkan/inspector_layer/tool.h"
#include "vulkan/layer_common/identity.h"

/* After the driver has made it, from what the program gave. `handle` may be 0. Any thread. */
void gtally_log_pipeline(gtally_inspected_device *device, uint64_t handle,
                         gtally_pipeline_recipe recipe);

/* What an event that is being recorded runs, or NULL. */
gtally_identity *gtally_inspected_identity(const gtally_inspected_commands *buffer,
                                           gtally_bind_point point);

/* For a tool's `visit`. If the event `counts`, its shaders are logged as its pipeline's. */
void gtally_log_pipeline_use(const gtally_inspected_queue *queue, const gtally_command_entry *event,
                             bool counts);

extern const gtally_hook gtally_naming_hooks[];

#endif
