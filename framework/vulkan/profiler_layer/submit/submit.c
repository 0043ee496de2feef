/* The submit calls. None of this waits for the GPU, but where a replay's frame ends. */
#include "in_program/exit.h"
#include "vulkan/profiler_layer/calls/timer.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/submit/frames.h"
#include "vulkan/profiler_layer/submit/rewrite.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* What the program's call holds. */
typedef struct contents {
    GTALLY_ARRAY(VkCommandBuffer) buffers;
    GTALLY_ARRAY(gtally_recording *) recordings; /* one for each buffer, or NULL */
    size_t entry_count;
    size_t use_count;
    uint64_t event_count;
    uint32_t frames_ended;
    unsigned triggers;
    bool is_replayers_own;
    gtally_call_timer timer;
    uint64_t driver_ns; /* what the call would have taken without the layer */
} contents;

static void add_buffer(contents *call, VkCommandBuffer handle)
{
    gtally_recording *recording = gtally_measured_commands_of(handle)->recording;
    call->buffers.items[call->buffers.count++] = handle;
    call->recordings.items[call->recordings.count++] = recording;
    if (!recording)
        return;
    call->entry_count += recording->entries.count;
    call->use_count += recording->uses.count;
    call->event_count += recording->event_count;
    call->frames_ended += recording->frame_markers;
    call->triggers |= recording->triggers;
}

static bool list_contents(const gtally_batches *batches, contents *call)
{
    for (uint32_t batch = 0; batch < batches->count; batch++) {
        const uint32_t count = gtally_batch_buffer_count(batches, batch);
        if (!GTALLY_RESERVE(&call->buffers, count) || !GTALLY_RESERVE(&call->recordings, count))
            return false;
        for (uint32_t i = 0; i < count; i++)
            add_buffer(call, gtally_batch_buffer(batches, batch, i));
        call->frames_ended += gtally_chain_ends_frame(gtally_batch_chain(batches, batch));
    }
    return true;
}

static bool fill_submission(gtally_submission *submission, const contents *call)
{
    gtally_measured_queue *queue = submission->queue;
    gtally_process *process = queue->device->process;
    submission->submit = queue->submit_count;
    submission->frame = queue->device->progress.frame;
    submission->thread = call->timer.record.thread;
    submission->event_count = call->event_count;
    const uint64_t now_ns = call->timer.record.start_ns;
    if (call->event_count && !call->is_replayers_own &&
        gtally_window_has_submit(&process->window, submission->submit)) {
        gtally_window_poll(&process->window, now_ns);
        submission->is_measured = gtally_window_admits(&process->window, submission->frame, now_ns);
    } else {
        submission->is_measured = false;
    }
    if (process->settings.sampling != GTALLY_SAMPLE_SUBMITS)
        gtally_label_stack_copy(&submission->queue_labels, &queue->base.own_labels);
    if (!GTALLY_RESERVE(&submission->recordings, call->recordings.count) ||
        !GTALLY_RESERVE(&submission->executions, call->use_count))
        return false;
    for (size_t i = 0; i < call->recordings.count; i++) {
        gtally_recording *recording = call->recordings.items[i];
        if (recording) {
            recording->references++;
            submission->recordings.items[submission->recordings.count++] = recording;
        }
    }
    return !call->use_count || gtally_submission_arm_fence(submission);
}

static bool rewrite_batches(gtally_submission *submission, const contents *call,
                            const gtally_batches *batches, gtally_rewrite *rewrite)
{
    gtally_buffer_list list = {0};
    bool done = gtally_rewrite_begin(rewrite, batches);
    for (uint32_t batch = 0, first = 0; done && batch < batches->count; batch++) {
        const uint32_t count = gtally_batch_buffer_count(batches, batch);
        list.count = 0;
        done = gtally_add_preambles(submission, call->buffers.items + first,
                                    call->recordings.items + first, count, &list) &&
               gtally_rewrite_buffers(rewrite, batch, &list);
        first += count;
    }
    free(list.items);
    return done;
}

static void tell_samplers(const gtally_submission *submission,
                          void (*tell)(const gtally_sampler_set *set, VkQueue queue))
{
    const gtally_measured_device *device = submission->queue->device;
    for (uint32_t set = 0; set < device->set_count; set++) {
        bool used = false;
        for (size_t i = 0; !used && i < submission->executions.count; i++)
            used = submission->executions.items[i].use->slots->chunk.set == device->sets[set];
        if (used)
            tell(device->sets[set], submission->queue->base.handle);
    }
}

static VkResult submit_to_driver(contents *call, const gtally_batches *batches, VkQueue queue,
                                 VkFence fence)
{
    const uint64_t start_ns = gtally_monotonic_ns();
    const VkResult result = gtally_batches_submit(batches, queue, fence);
    call->driver_ns = gtally_monotonic_ns() - start_ns;
    return result;
}

/* The program's fence follows ours, in a call of its own. So once the program sees its work
 * finished, we can too, whatever it does next. */
static VkResult submit_with_fence(gtally_submission *submission, contents *call,
                                  const gtally_batches *batches, VkFence fence)
{
    const gtally_measured_device *device = submission->queue->device;
    VkQueue queue = submission->queue->base.handle;
    const bool has_fence = submission->fence;
    tell_samplers(submission, gtally_sampler_set_before_submit);
    submission->submit_ns = gtally_monotonic_ns();
    VkResult result = submit_to_driver(call, batches, queue, has_fence ? submission->fence : fence);
    const VkResult work_result = result;
    if (result == VK_SUCCESS && has_fence && fence)
        result = device->base.beneath.QueueSubmit(queue, 0, NULL, fence);
    tell_samplers(submission, gtally_sampler_set_after_submit);

    if (work_result == VK_SUCCESS || work_result == VK_ERROR_DEVICE_LOST)
        gtally_collector_add(submission, work_result == VK_ERROR_DEVICE_LOST);
    else
        gtally_submission_retire(submission);
    return result;
}

static VkResult submit_entries(gtally_measured_queue *queue, contents *call,
                               const gtally_batches *batches, VkFence fence)
{
    gtally_collector_keep_up(queue->device);
    gtally_rewrite rewrite = {0};
    gtally_submission *submission = gtally_submission_obtain(queue);
    VkResult result;
    if (submission && fill_submission(submission, call) &&
        rewrite_batches(submission, call, batches, &rewrite)) {
        result = submit_with_fence(submission, call, &rewrite.batches, fence);
    } else {
        if (submission)
            gtally_submission_retire(submission);
        gtally_device_note_memory(queue->device);
        result = submit_to_driver(call, batches, queue->base.handle, fence);
    }
    gtally_rewrite_free(&rewrite);
    return result;
}

/* In place of the present, which holds a program back. Without it, a replay writes the next frame's
 * data over what this one is still reading. */
static void await_replayed_frame(const gtally_measured_queue *queue)
{
    gtally_call_timer timer = gtally_call_begin(queue->device, GTALLY_CALL_QUEUE_WAIT_IDLE);
    queue->device->base.beneath.QueueWaitIdle(queue->base.handle);
    gtally_call_end(&timer);
}

VkResult gtally_measure_submit(gtally_queue *base, const gtally_batches *batches, VkFence fence)
{
    gtally_measured_queue *queue = (gtally_measured_queue *)base;
    gtally_measured_device *device = queue->device;
    VkQueue handle = base->handle;
    if (!device)
        return gtally_batches_submit(batches, handle, fence);
    contents call = {.timer = gtally_call_begin(device, GTALLY_CALL_SUBMIT)};
    gtally_frame_ends unseen;
    call.is_replayers_own =
        !gtally_replay_guide_admit(gtally_layer_part_of(device->process)->replay, &unseen);
    gtally_progress_present(&device->progress, unseen.before);
    const bool listed = list_contents(batches, &call);
    if (!listed)
        gtally_device_note_memory(device);
    gtally_window_fire(&device->process->window, call.triggers);
    if (!call.is_replayers_own)
        gtally_progress_before_submit(&device->progress, queue->submit_count, call.triggers);
    const VkResult result = listed && call.entry_count
                                ? submit_entries(queue, &call, batches, fence)
                                : submit_to_driver(&call, batches, handle, fence);
    free(call.buffers.items);
    free(call.recordings.items);
    call.timer.is_in_window =
        !call.is_replayers_own && gtally_progress_is_in_window(&device->progress);
    call.timer.record.layer_ns =
        gtally_monotonic_ns() - call.timer.record.start_ns - call.driver_ns;
    gtally_call_end(&call.timer);

    if (unseen.after)
        await_replayed_frame(queue);
    if (!call.is_replayers_own)
        gtally_frames_after_submit(queue, call.triggers);
    gtally_exit_follow_submit(device->progress.submit_count);
    gtally_progress_mark(&device->progress, call.frames_ended);
    gtally_progress_present(&device->progress, unseen.after);
    return result;
}
