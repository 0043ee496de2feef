#include "vulkan/profiler_layer/recorder/isolation.h"

#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/recorder/samples.h"

/* An H100 takes 620 ns for each; this leaves room for a faster GPU. */
enum { TIMESTAMP_NS = 450 };

static void wait_for_idle(const gtally_recorder *recorder)
{
    recorder->device->base.beneath.CmdPipelineBarrier(
        recorder->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        0, 0, NULL, 0, NULL, 0, NULL);
}

/* The window stays open while a slower queue has yet to reach the end of the range of submits. */
static bool may_be_measured(const gtally_recorder *recorder)
{
    const gtally_measured_device *device = recorder->device;
    for (uint32_t i = 0; i < device->base.queue_count; i++) {
        const gtally_measured_queue *queue = &device->queues[i];
        if (queue->base.family == recorder->family->index &&
            queue->submit_count <= device->process->settings.last_submit)
            return true;
    }
    return false;
}

void gtally_recorder_isolate(gtally_recorder *recorder)
{
    const gtally_sampler_mask clocks = recorder->family->chained & ~recorder->withheld;
    const uint32_t count = (recorder->pause_ns + TIMESTAMP_NS - 1) / TIMESTAMP_NS;
    /* Room is left for the sample that may follow. */
    if (!clocks || recorder->place.in_pass || recorder->place.is_sealed ||
        !may_be_measured(recorder) ||
        !gtally_recording_reserve(recorder->recording, count + 2, 0, 0))
        return;
    wait_for_idle(recorder);
    for (uint32_t i = 1; i < count; i++)
        gtally_recorder_add_anchor(recorder, clocks);
    /* Graphics work would otherwise begin while the timestamps are still being written. */
    wait_for_idle(recorder);
    gtally_recorder_add_anchor(recorder, clocks);
    recorder->has_chain = true;
}
