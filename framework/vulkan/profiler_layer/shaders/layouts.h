/* The program's layouts, which decide how its shaders reach their descriptors. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_LAYOUTS_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_LAYOUTS_H

#include "vulkan/layer_common/identity.h"
#include "vulkan/profiler_layer/objects/device.h"

#include <jansson.h>

/* The "layout" of docs/shader-runs.md. NULL if it has none. */
json_t *gtally_describe_layout(gtally_measured_device *device,
                               const gtally_pipeline_recipe *recipe);

#endif
