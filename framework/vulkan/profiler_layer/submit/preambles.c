#include "vulkan/profiler_layer/submit/preambles.h"

#include "vulkan/profiler_layer/submit/barriers.h"
#include "vulkan/profiler_layer/submit/readback.h"

enum { MAX_HOST_SLOTS = 128 };

/* A segment is known by the index of its first execution. */

static const gtally_sampler_mask all_samplers = (gtally_sampler_mask)~0U;

/* What becomes of the results of the chunk's execution before, which this one overwrites. */
static void displace(gtally_execution *earlier, gtally_execution *later)
{
    gtally_submission *submission = earlier->submission;
    if (submission == later->submission && earlier->segment == later->segment) {
        gtally_execution_lose(earlier, all_samplers, GTALLY_MISSING_REUSED);
        gtally_execution_lose(later, all_samplers, GTALLY_MISSING_REUSED);
        return;
    }
    /* Any other buffer must have finished before the program may submit it again. */
    const bool finished =
        !later->use->is_simultaneous || submission->state != GTALLY_SUBMISSION_PENDING;
    if (finished)
        gtally_execution_read(earlier);
    else if (submission->queue != later->submission->queue)
        submission->is_contested = later->submission->is_contested = true;
    if (earlier->unread)
        gtally_execution_lose(earlier, earlier->unread, GTALLY_MISSING_REUSED);
}

/* A buffer that has finished before it runs again needs no commands of ours around it. They would
 * cost a small submit more than its queries do. Many queries are left to the GPU, since reading may
 * fall to a submit. */
static bool host_takes_all(const gtally_use *use)
{
    const gtally_family_samplers *family = use->slots->chunk.family;
    const gtally_sampler_mask able =
        family->host_optional | (family->host_read & family->host_reset);
    return !use->is_simultaneous && use->slot_count <= MAX_HOST_SLOTS && !(family->usable & ~able);
}

static void add_execution(gtally_submission *submission, const gtally_use *use, uint32_t segment)
{
    gtally_execution *execution = &submission->executions.items[submission->executions.count++];
    const gtally_family_samplers *family = use->slots->chunk.family;
    const bool on_host = host_takes_all(use);
    const gtally_sampler_mask host_read = on_host ? family->usable : family->host_read;
    *execution = (gtally_execution){.use = use,
                                    .submission = submission,
                                    .segment = segment,
                                    .host_reset = on_host ? family->usable : family->host_reset,
                                    .host_read = host_read,
                                    .unread = submission->is_measured ? host_read : 0};
    gtally_slots *source = gtally_use_source(use);
    if (!source)
        gtally_execution_lose(execution, host_read, GTALLY_MISSING_OVERFLOW);
    if (use->is_overwritten)
        gtally_execution_lose(execution, all_samplers, GTALLY_MISSING_REUSED);
    if (source && source->latest)
        displace(source->latest, execution);
    if (source)
        source->latest = execution;
}

static bool repeats_in(const gtally_submission *submission, uint32_t segment,
                       const gtally_recording *recording)
{
    for (size_t i = 0; recording && i < recording->uses.count; i++) {
        const gtally_execution *latest = recording->uses.items[i].slots->latest;
        if (latest && latest->submission == submission && latest->segment == segment)
            return true;
    }
    return false;
}

/* The end of the run of buffers, from `first`, that suspended passes tie together. */
static uint32_t end_of_group(gtally_recording *const *recordings, uint32_t first, uint32_t count)
{
    bool suspended = false;
    do {
        const gtally_recording *recording = recordings[first++];
        if (recording && recording->has_rendering)
            suspended = recording->ends_suspended;
    } while (suspended && first < count);
    return first;
}

/* Adds the executions of as many buffers as one segment can hold, and gives where it stopped. */
static uint32_t fill_segment(gtally_submission *submission, gtally_recording *const *recordings,
                             uint32_t first, uint32_t count)
{
    const uint32_t segment = (uint32_t)submission->executions.count;
    pthread_mutex_lock(&submission->queue->device->collector.lock);
    for (bool fits = true; fits && first < count;) {
        const uint32_t end = end_of_group(recordings, first, count);
        for (uint32_t i = first; i < end; i++)
            fits &= !repeats_in(submission, segment, recordings[i]);
        for (; fits && first < end; first++) {
            const gtally_recording *recording = recordings[first];
            for (size_t i = 0; recording && i < recording->uses.count; i++)
                add_execution(submission, &recording->uses.items[i], segment);
        }
    }
    pthread_mutex_unlock(&submission->queue->device->collector.lock);
    return first;
}

static void lose(gtally_execution *execution, gtally_sampler_mask samplers, gtally_missing reason)
{
    pthread_mutex_t *lock = &execution->submission->queue->device->collector.lock;
    pthread_mutex_lock(lock);
    gtally_execution_lose(execution, samplers, reason);
    pthread_mutex_unlock(lock);
}

static bool end_buffer(gtally_submission *submission, VkCommandBuffer buffer,
                       gtally_buffer_list *list)
{
    return submission->queue->device->base.beneath.EndCommandBuffer(buffer) == VK_SUCCESS &&
           GTALLY_APPEND(list, (gtally_listed_buffer){buffer, GTALLY_OWN_BUFFER});
}

static bool add_resets(gtally_submission *submission, size_t first, gtally_buffer_list *list)
{
    VkCommandBuffer buffer = NULL;
    for (size_t i = first; i < submission->executions.count; i++) {
        gtally_execution *execution = &submission->executions.items[i];
        const gtally_use *use = execution->use;
        const gtally_chunk *chunk = &use->slots->chunk;
        if (use->is_repeat)
            continue;
        const gtally_sampler_mask on_host = execution->host_reset;
        const gtally_sampler_mask failed =
            use->is_simultaneous ? 0 : gtally_chunk_host_reset(chunk, use->slot_count, on_host);
        if (failed)
            lose(execution, failed, GTALLY_MISSING_DRIVER);
        if (!(chunk->family->usable & ~on_host))
            continue;
        if (!buffer && !(buffer = gtally_submission_begin_buffer(submission)))
            return false;
        gtally_chunk_cmd_reset(chunk, buffer, use->slot_count, ~on_host);
    }
    return !buffer || end_buffer(submission, buffer, list);
}

static void copy_out(gtally_execution *execution, size_t bytes, VkCommandBuffer buffer)
{
    gtally_measured_device *device = execution->submission->queue->device;
    const gtally_use *use = execution->use;
    const gtally_chunk *chunk = &use->slots->chunk;
    if ((use->is_saved && !use->stash.block) ||
        !gtally_device_take_readback(device, bytes, &execution->copied)) {
        lose(execution, ~chunk->family->host_read, GTALLY_MISSING_OVERFLOW);
        return;
    }
    VkBuffer to = execution->copied.buffer;
    if (!use->is_saved) {
        gtally_chunk_cmd_copy(chunk, buffer, use->slot_count, to, execution->copied.offset);
        return;
    }
    const VkBufferCopy region = {use->stash.offset, execution->copied.offset, bytes};
    device->base.beneath.CmdCopyBuffer(buffer, use->stash.buffer, to, 1, &region);
}

static bool add_copies(gtally_submission *submission, size_t first, gtally_buffer_list *list)
{
    const gtally_dispatch *next = &submission->queue->device->base.beneath;
    VkCommandBuffer buffer = NULL;
    for (size_t i = first; submission->is_measured && i < submission->executions.count; i++) {
        gtally_execution *execution = &submission->executions.items[i];
        const gtally_chunk *chunk = &execution->use->slots->chunk;
        const size_t bytes = gtally_chunk_copied_bytes(chunk, execution->use->slot_count);
        if (!bytes || execution->host_read == chunk->family->usable)
            continue;
        if (!buffer) {
            if (!(buffer = gtally_submission_begin_buffer(submission)))
                return false;
            gtally_cmd_await_samples(next, buffer);
        }
        copy_out(execution, bytes, buffer);
    }
    if (buffer)
        gtally_cmd_show_copies_to_host(next, buffer);
    return !buffer || end_buffer(submission, buffer, list);
}

bool gtally_add_preambles(gtally_submission *submission, const VkCommandBuffer *buffers,
                          gtally_recording *const *recordings, uint32_t count,
                          gtally_buffer_list *list)
{
    for (uint32_t at = 0; at < count;) {
        const size_t first_execution = submission->executions.count;
        const uint32_t end = fill_segment(submission, recordings, at, count);
        if (!add_resets(submission, first_execution, list) || !GTALLY_RESERVE(list, end - at))
            return false;
        for (; at < end; at++)
            list->items[list->count++] = (gtally_listed_buffer){buffers[at], at};
        if (!add_copies(submission, first_execution, list))
            return false;
    }
    return true;
}
