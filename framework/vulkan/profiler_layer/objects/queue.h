/* A VkQueue. The program lets one thread at a time use it. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_QUEUE_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_QUEUE_H

#include "vulkan/layer_common/label_path.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/queries/gpu_clock.h"

typedef struct gtally_queue {
    gtally_device *device;
    VkQueue handle; /* NULL until the program asks for it */
    uint32_t family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;

    /* The submitting thread's. */
    uint64_t submit_count;
    gtally_label_stack own_labels;
    VkCommandPool pool; /* for the layer's own command buffers */

    /* Under the collector's `lock`. */
    struct gtally_submission *submissions; /* oldest first */
    struct gtally_submission *oldest_pending;
    struct gtally_submission *spare_submissions;

    /* Under the collector's `round_lock`. */
    gtally_label_stack buffer_labels;
    gtally_gpu_clock clock;
    uint64_t last_end_ns; /* of its latest sample */
} gtally_queue;

/* Makes the device's list of queues. False if memory ran out. */
bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info);
void gtally_queues_forget(gtally_device *device);

/* NULL for a queue that is not measured. */
gtally_queue *gtally_queue_of(VkQueue handle);

#endif
