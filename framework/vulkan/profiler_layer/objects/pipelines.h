/* Pipelines and shader objects, as the profiler layer keeps them. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_PIPELINES_H

#include <stdbool.h>

/* Whether `--pipeline` takes it in; without that option, all are. `kept` is what gtally_layer's
 * `bind_pipeline` is given. False for NULL. */
bool gtally_pipeline_is_chosen(const void *kept);

#endif
