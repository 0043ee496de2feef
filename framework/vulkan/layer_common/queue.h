/* A layer's state for a VkQueue. One thread at a time uses it: the program sees to that, or for a
 * queue that is internally synchronized, the base's lock does. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_QUEUE_H
#define GTALLY_VULKAN_LAYER_COMMON_QUEUE_H

#include "vulkan/layer_common/device.h"
#include "vulkan/layer_common/label_path.h"

typedef struct gtally_queue {
    _Atomic(VkQueue) handle; /* NULL until the program asks for it */
    uint32_t number;         /* its place in the device's `queues` */
    uint32_t family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;
    bool takes_boundaries; /* the layer beneath has VK_EXT_frame_boundary enabled */
    pthread_mutex_t lock;  /* it comes before the layer's locks */
    gtally_label_stack own_labels;
    /* Those that submitted command buffers have left open. The layer moves them on. */
    gtally_label_stack buffer_labels;
} gtally_queue;

/* Makes the device's `queues`. False if memory ran out. */
bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info);
void gtally_queues_forget(gtally_device *device);

/* Around what a layer does with a queue, which may be NULL. They do nothing where Vulkan has the
 * program keep threads apart. */
void gtally_queue_lock(gtally_queue *queue);
void gtally_queue_unlock(gtally_queue *queue);

/* NULL for one that the program did not get through the layer. */
gtally_queue *gtally_queue_of(VkQueue handle);

#endif
