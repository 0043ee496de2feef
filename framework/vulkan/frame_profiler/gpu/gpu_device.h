/* The query pools that GPU zones are measured with: timestamps at each zone's edges, and perhaps
 * counters between them. It never changes once open. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H

#include "vulkan/queries/query_cache.h"

#include <gputally/profiler.h>

typedef struct gtally_gpu_device {
    gtally_host_device host;
    const gtally_plan *plan; /* the program's, or NULL */
    /* Each is an array, by queue family. */
    gtally_query_cache *counters; /* of that plan */
    gtally_query_cache *clock;    /* `counters` if the plan has timestamps; else `own_clock` */
    gtally_query_cache *own_clock;
    gtally_plan *own_plan;
    gtally_quality time_quality;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label; /* both NULL unless zones are labels */
    PFN_vkCmdEndDebugUtilsLabelEXT end_label;
} gtally_gpu_device;

/* `device` starts zeroed, and needs closing after a failure too. */
gtally_status gtally_gpu_device_open(gtally_gpu_device *device,
                                     const gtally_profiler_params *params, gtally_error *error);
void gtally_gpu_device_close(gtally_gpu_device *device);

#endif
