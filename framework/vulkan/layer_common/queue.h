/* A layer's state for a VkQueue. The program lets one thread at a time use it. */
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
    gtally_label_stack own_labels;
    /* Those that submitted command buffers have left open. The layer moves them on. */
    gtally_label_stack buffer_labels;
} gtally_queue;

/* Makes the device's `queues`. False if memory ran out. */
bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info);
void gtally_queues_forget(gtally_device *device);

/* NULL for one that the program did not get through the layer. */
gtally_queue *gtally_queue_of(VkQueue handle);

#endif
