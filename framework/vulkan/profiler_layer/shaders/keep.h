/* Keeping the program's shaders and pipelines in its records, for `gputally shader`.
 *
 * All of it is for a measured device, from any thread, and does nothing unless the settings ask. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SHADERS_KEEP_H
#define GTALLY_VULKAN_PROFILER_LAYER_SHADERS_KEEP_H

#include "vulkan/layer_common/identity.h"
#include "vulkan/profiler_layer/objects/device.h"

#include <jansson.h>

/* Each different module is written once. `hash` is the XXH3 of its bytes. */
void gtally_keep_module(gtally_measured_device *device, uint64_t hash, const void *spirv,
                        size_t bytes);

/* These describe what has that id in the records. `executables` may be NULL. */
void gtally_keep_pipeline(gtally_measured_device *device, uint32_t id,
                          const gtally_pipeline_recipe *recipe, json_t *executables);
void gtally_keep_shader_set(gtally_measured_device *device, uint32_t id,
                            const gtally_shader_set *set);

#endif
