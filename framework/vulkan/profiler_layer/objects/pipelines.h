/* Pipelines and shader objects, known by a hash of their shaders and by the program's name. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H

#include "vulkan/profiler_layer/objects/device.h"

/* Those that the program did not destroy before their device. */
void gtally_pipelines_forget(gtally_device *device);

#endif
