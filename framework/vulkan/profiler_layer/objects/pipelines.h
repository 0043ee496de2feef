/* Pipelines and shader objects: their records, and which are bound. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H

#include "vulkan/layer_common/identity.h"
#include "vulkan/profiler_layer/objects/device.h"

/* After the driver has made it. The handle is 0 if that failed. */
void gtally_define_pipeline(gtally_measured_device *device, uint64_t handle,
                            gtally_pipeline_recipe recipe);

/* The program's arguments, which it keeps until the pipelines are made. */
typedef struct gtally_ray_creation {
    const VkRayTracingPipelineCreateInfoKHR *infos;
    const VkPipeline *handles;
    uint32_t count;
} gtally_ray_creation;

/* Defines them now or, with an `operation`, when the program learns that it is complete. */
void gtally_define_ray_pipelines(gtally_measured_device *device, VkDeferredOperationKHR operation,
                                 gtally_ray_creation creation);

#endif
