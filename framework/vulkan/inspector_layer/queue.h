/* A VkQueue, and the walk through each of its submits. One thread at a time. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_QUEUE_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_QUEUE_H

#include "vulkan/inspector_layer/device.h"
#include "vulkan/layer_common/label_path.h"

typedef struct gtally_queue {
    gtally_device *device;
    VkQueue handle;  /* NULL until the program asks for it */
    uint32_t number; /* from 0, in the order of VkDeviceCreateInfo */
    uint32_t family;
    uint32_t index;
    VkDeviceQueueCreateFlags flags;
    gtally_label_stack own_labels;
    gtally_label_stack buffer_labels;

    /* Of the entry that is being visited. */
    uint64_t submit;       /* from 0 */
    uint64_t event_count;  /* how many came before it on this queue */
    bool is_replayers_own; /* its events have no numbers, and are not counted */
    uint32_t frames_ended; /* after it, in a replay that presents nothing */
    gtally_label_path labels;
    const struct gtally_command_buffer *buffer;
} gtally_queue;

#endif
