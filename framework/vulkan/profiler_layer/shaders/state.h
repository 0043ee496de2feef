/* All but its shaders that changes what a compiler makes of a pipeline. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_STATE_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_STATE_H

#include "vulkan/layer_common/identity.h"
#include "vulkan/profiler_layer/objects/device.h"

#include <jansson.h>

/* The "state" of docs/shader-runs.md. NULL when memory runs out. */
json_t *gtally_describe_state(gtally_measured_device *device, const gtally_pipeline_recipe *recipe);

/* Its fixed-function part, without what is dynamic. */
void gtally_add_graphics_state(gtally_measured_device *device, json_t *state,
                               const VkGraphicsPipelineCreateInfo *info);

#endif
