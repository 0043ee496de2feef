/* The fixed-function state that changes what a compiler makes of a graphics pipeline's shaders. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_STATE_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_STATE_H

#include "vulkan/profiler_layer/objects/device.h"

#include <jansson.h>

/* The "state" of docs/shaders.md. What is dynamic is left out. NULL when memory runs out. */
json_t *gtally_describe_state(gtally_measured_device *device,
                              const VkGraphicsPipelineCreateInfo *info);

#endif
