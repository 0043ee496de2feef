/* One of the program's devices, and what GPU zones are measured with there: timestamps at each
 * zone's edges, and perhaps counters between them. Recording threads use its query caches and its
 * history; the rest is under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_DEVICE_H

#include "vulkan/frame_profiler/gpu/run_marker.h"
#include "vulkan/frame_profiler/gpu/secondary_history.h"
#include "vulkan/queries/streamed.h"

#include <gputally/profiler.h>

typedef struct gtally_gpu_device_params {
    gtally_adapter *adapter;
    VkDevice handle;
    const VkDeviceCreateInfo *enabled;
    const gtally_plan *plan; /* the profiler's, or NULL */
    bool debug_labels;
} gtally_gpu_device_params;

typedef struct gtally_gpu_device {
    struct gtally_gpu_device *next;
    uint32_t number; /* in its lanes */
    gtally_host_device host;
    const void *dispatch_key;
    gtally_adapter *own_adapter; /* closed with it; may be NULL */
    const gtally_plan *plan;     /* NULL if the profiler has none for this kind of GPU */
    /* Each is an array, by queue family. */
    gtally_query_cache *counters; /* of that plan */
    gtally_query_cache *clock;    /* `counters` if the plan has timestamps; else `own_clock` */
    gtally_query_cache *own_clock;
    gtally_plan *own_plan;
    gtally_run_markers markers;
    gtally_secondary_history history;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label; /* both NULL unless zones are labels */
    PFN_vkCmdEndDebugUtilsLabelEXT end_label;
    gtally_missing failure; /* why no more work will finish */

    /* These serve its last frames after it has been released. */
    gtally_quality time_quality;
    const gtally_pass_sampler *clock_columns; /* in the plan; NULL if that has no timestamps */
    gtally_gpu_clock clocks[GTALLY_MAX_QUEUE_FAMILIES];
    gtally_streamed streamed;
    bool released;
    uint64_t last_frame;
} gtally_gpu_device;

gtally_status gtally_gpu_device_create(const gtally_gpu_device_params *params,
                                       gtally_gpu_device **device, gtally_error *error);

/* Asks the driver, unless `failure` is set already, and gives that. */
gtally_missing gtally_gpu_device_check(gtally_gpu_device *device);

/* Lets go of all that belongs to Vulkan and the adapter. It has no lists left. */
void gtally_gpu_device_release(gtally_gpu_device *device);
void gtally_gpu_device_destroy(gtally_gpu_device *device);

#endif
