/* What the inspector layer adds to a queue: the walk through each of its submits. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_QUEUE_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_QUEUE_H

#include "vulkan/inspector_layer/device.h"
#include "vulkan/layer_common/queue.h"

typedef struct gtally_inspected_queue {
    gtally_queue base;
    gtally_inspected_device *device;

    /* Of the entry that is being visited. */
    uint64_t submit;       /* from 0 */
    uint64_t event_count;  /* how many came before it on this queue */
    bool is_replayers_own; /* its events have no numbers, and are not counted */
    uint32_t frames_ended; /* after it, in a replay that presents nothing */
    gtally_label_path labels;
    const struct gtally_inspected_commands *buffer;
} gtally_inspected_queue;

#endif
