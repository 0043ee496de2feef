/* Lavapipe 22 crashes when a query begins, if constants have been pushed to a graphics stage and no
 * graphics pipeline is bound. Counting pushes to all stages, so on that driver each command buffer
 * starts with a pipeline that draws nothing. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_PLACEHOLDER_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_PLACEHOLDER_H

#include "vulkan/inspector_layer/device.h"

/* Gives that pipeline, or none on other drivers. The caller destroys it. */
VkResult gtally_placeholder_create(const gtally_inspected_device *device, VkPipelineLayout layout,
                                   VkPipeline *pipeline);

#endif
