#include "vulkan/profiler_layer/submit/frames.h"

#include "vulkan/queries/chain.h"

#include <gputally/abi/helpers.h>

/* A queue that was used only for loading would otherwise keep the window open for ever. */
static const uint64_t queue_patience_ns = GTALLY_NS_PER_S;

bool gtally_chain_ends_frame(const void *chain)
{
    const VkFrameBoundaryEXT *boundary =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    return boundary && (boundary->flags & VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT);
}

void gtally_frames_after_submit(gtally_measured_queue *queue, unsigned triggers)
{
    gtally_measured_device *device = queue->device;
    if (device->process->settings.last_submit != UINT64_MAX)
        queue->last_submit_ns = gtally_monotonic_ns();
    queue->submit_count++;
    gtally_progress_after_submit(&device->progress, ++device->progress.submit_count, triggers);
}

bool gtally_device_is_past_submits(const gtally_measured_device *device, uint64_t now_ns)
{
    bool is_past = false;
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        const gtally_measured_queue *queue = &device->queues[i];
        if (queue->submit_count > device->process->settings.last_submit)
            is_past = true;
        else if (queue->submit_count && queue->last_submit_ns + queue_patience_ns > now_ns)
            return false;
    }
    return is_past;
}
