/* Keeping the program's shaders and pipelines in its records, for `gputally shader`.
 *
 * All of it is for a measured device, from any thread, and does nothing unless the settings ask. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_KEEP_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_KEEP_H

#include "vulkan/profiler_layer/objects/device.h"

#include <jansson.h>

/* Each different module is written once. `hash` is the XXH3 of its bytes. */
void gtally_keep_module(gtally_measured_device *device, uint64_t hash, const void *spirv,
                        size_t bytes);

/* A pipeline's description is made in steps: start, add stages, finish. NULL stands for one that is
 * not kept, and every step accepts it. `graphics` is NULL for other kinds of pipeline. */
json_t *gtally_describe_pipeline(gtally_measured_device *device,
                                 const VkGraphicsPipelineCreateInfo *graphics,
                                 VkPipelineCreateFlags flags);
void gtally_describe_stage(gtally_measured_device *device, json_t *description,
                           const VkPipelineShaderStageCreateInfo *stage, uint64_t module_hash);
void gtally_describe_library(json_t *description, uint32_t library_id);

/* Takes the description over. */
void gtally_keep_pipeline(gtally_measured_device *device, uint32_t id, json_t *description);

#endif
