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

static bool has_own_frames(const gtally_measured_device *device)
{
    const gtally_layer_settings *settings = &device->process->settings;
    return !settings->frame_every && !settings->frame_label;
}

void gtally_frames_mark(gtally_measured_device *device, uint32_t count)
{
    for (uint32_t i = 0; i < count && has_own_frames(device); i++) {
        device->collector.progress.is_marked = true;
        gtally_collector_end_frame(device);
    }
}

void gtally_frames_present(gtally_measured_device *device, uint32_t count)
{
    for (uint32_t i = 0; i < count && has_own_frames(device); i++) {
        if (!atomic_exchange(&device->collector.progress.is_marked, false))
            gtally_collector_end_frame(device);
    }
}

/* Labels with no submit between them end one frame. */
void gtally_frames_follow_label(gtally_measured_device *device, unsigned triggers)
{
    if ((triggers & (GTALLY_LABEL_BEGINS_FRAME | GTALLY_LABEL_ENDS_FRAME)) &&
        !atomic_exchange(&device->collector.progress.is_fresh, true))
        gtally_collector_end_frame(device);
}

void gtally_frames_before_submit(gtally_measured_queue *queue, unsigned triggers)
{
    gtally_measured_device *device = queue->device;
    gtally_progress *progress = &device->collector.progress;
    gtally_frames_follow_label(device, triggers & GTALLY_LABEL_BEGINS_FRAME);
    progress->is_fresh = false;
    progress->is_among_submits =
        gtally_window_has_submit(&device->process->window, queue->submit_count);
}

void gtally_frames_after_submit(gtally_measured_queue *queue, unsigned triggers)
{
    gtally_measured_device *device = queue->device;
    const gtally_layer_settings *settings = &device->process->settings;
    if (settings->last_submit != UINT64_MAX)
        queue->last_submit_ns = gtally_monotonic_ns();
    queue->submit_count++;
    const uint64_t submits = ++device->collector.progress.submit_count;
    if (settings->frame_every && submits % settings->frame_every == 0)
        gtally_collector_end_frame(device);
    if (!(triggers & GTALLY_LABEL_BEGINS_FRAME))
        gtally_frames_follow_label(device, triggers);
}

bool gtally_device_is_in_window(const gtally_measured_device *device)
{
    const gtally_process *process = device->process;
    const gtally_progress *progress = &device->collector.progress;
    return gtally_window_is_open(&process->window, device->frame) &&
           (progress->is_among_submits ||
            (!progress->submit_count && !process->settings.first_submit));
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
