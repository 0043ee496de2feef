/* Works around GTALLY_QUEUE_NEEDS_EMITS. A geometry shader whose compiler may find nothing that
 * emits gets an OpEndPrimitive before it returns, which returning implies anyway. Any thread.
 *
 * Each function gives the program's own infos, or copies in the arena. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_GEOMETRY_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_GEOMETRY_H

#include "util/arena.h"
#include "vulkan/profiler_layer/objects/device.h"

const VkShaderModuleCreateInfo *gtally_end_module_primitives(const gtally_measured_device *device,
                                                             const VkShaderModuleCreateInfo *info,
                                                             gtally_arena *arena);
const VkGraphicsPipelineCreateInfo *
gtally_end_pipeline_primitives(const gtally_measured_device *device,
                               const VkGraphicsPipelineCreateInfo *infos, uint32_t count,
                               gtally_arena *arena);
const VkShaderCreateInfoEXT *gtally_end_object_primitives(const gtally_measured_device *device,
                                                          const VkShaderCreateInfoEXT *infos,
                                                          uint32_t count, gtally_arena *arena);

#endif
