/* What GPU zones are measured with: a clock, which is read at each zone's edges, and perhaps
 * counters, which are sampled between them. It never changes once open. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H

#include "vulkan/queries/query_cache.h"

#include <gputally/profiler.h>

typedef struct gtally_gpu_meter {
    gtally_sampler_set *set;
    gtally_query_cache *caches;
} gtally_gpu_meter;

typedef struct gtally_gpu_device {
    gtally_host_device host;
    const gtally_plan *plan;       /* the program's, or NULL */
    gtally_gpu_meter counters;     /* of that plan */
    const gtally_gpu_meter *clock; /* `counters` if the plan has a clock; else `own_clock` */
    gtally_gpu_meter own_clock;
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
