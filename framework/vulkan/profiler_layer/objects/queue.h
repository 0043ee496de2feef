/* What the profiler layer adds to a queue: its submissions, until their results are written. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_QUEUE_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_QUEUE_H

#include "vulkan/layer_common/queue.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/queries/gpu_clock.h"

typedef struct gtally_measured_queue {
    gtally_queue base;
    gtally_measured_device *device; /* NULL if that is not measured */

    /* The submitting thread's, though any may read the first two. */
    _Atomic uint64_t submit_count;
    _Atomic uint64_t last_submit_ns; /* kept only if the range of submits has an end */
    VkCommandPool pool;              /* for the layer's own command buffers */

    /* Under the collector's `lock`. */
    struct gtally_submission *submissions; /* oldest first */
    struct gtally_submission *oldest_pending;
    struct gtally_submission *spare_submissions;
    GTALLY_ARRAY(VkFence) spare_fences;

    /* Under the collector's `round_lock`, as are the base's `buffer_labels`. */
    gtally_gpu_clock clock;
    uint64_t last_end_ns; /* of its latest sample */
} gtally_measured_queue;

#endif
