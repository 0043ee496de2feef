#include "vulkan/profiler_layer/submit/submission.h"

#include <stdlib.h>
#include <utlist.h>

gtally_submission *gtally_submission_obtain(gtally_measured_queue *queue)
{
    pthread_mutex_lock(&queue->device->collector.lock);
    gtally_submission *submission = queue->spare_submissions;
    if (submission)
        queue->spare_submissions = submission->next;
    pthread_mutex_unlock(&queue->device->collector.lock);
    if (!submission && !(submission = calloc(1, sizeof *submission)))
        return NULL;
    *submission = (gtally_submission){.queue = queue,
                                      .recordings = submission->recordings,
                                      .executions = submission->executions,
                                      .queue_labels = submission->queue_labels,
                                      .own_buffers = submission->own_buffers};
    return submission;
}

void gtally_submission_retire(gtally_submission *submission)
{
    gtally_measured_queue *queue = submission->queue;
    gtally_measured_device *device = queue->device;
    pthread_mutex_lock(&device->collector.lock);
    gtally_submission_spare_fence(submission);
    for (size_t i = 0; i < submission->executions.count; i++) {
        gtally_execution *execution = &submission->executions.items[i];
        gtally_slots *source = gtally_use_source(execution->use);
        if (source && source->latest == execution)
            source->latest = NULL;
        gtally_readback_release(&device->readback, &execution->copied);
        free(execution->read);
    }
    pthread_mutex_unlock(&device->collector.lock);

    for (size_t i = 0; i < submission->recordings.count; i++)
        gtally_recording_release(submission->recordings.items[i]);
    submission->executions.count = submission->recordings.count = 0;

    pthread_mutex_lock(&device->collector.lock);
    LL_PREPEND(queue->spare_submissions, submission);
    pthread_mutex_unlock(&device->collector.lock);
}

void gtally_submissions_destroy(gtally_measured_queue *queue)
{
    const gtally_measured_device *device = queue->device;
    for (gtally_submission *submission; (submission = queue->spare_submissions);) {
        queue->spare_submissions = submission->next;
        gtally_label_stack_free(&submission->queue_labels);
        free(submission->own_buffers.items);
        free(submission->executions.items);
        free(submission->recordings.items);
        free(submission);
    }
    for (size_t i = 0; i < queue->spare_fences.count; i++)
        device->base.beneath.DestroyFence(device->base.handle, queue->spare_fences.items[i], NULL);
    free(queue->spare_fences.items);
    device->base.beneath.DestroyCommandPool(device->base.handle, queue->pool, NULL);
}

static bool create_pool(gtally_measured_queue *queue)
{
    const gtally_measured_device *device = queue->device;
    const VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                              VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          queue->base.family};
    VkCommandPool pool;
    if (device->base.beneath.CreateCommandPool(device->base.handle, &info, NULL, &pool) ==
        VK_SUCCESS)
        queue->pool = pool;
    return queue->pool;
}

static bool add_buffer(gtally_submission *submission)
{
    gtally_measured_queue *queue = submission->queue;
    const gtally_measured_device *device = queue->device;
    if ((!queue->pool && !create_pool(queue)) || !GTALLY_RESERVE(&submission->own_buffers, 1))
        return false;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              queue->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer buffer;
    if (device->base.beneath.AllocateCommandBuffers(device->base.handle, &info, &buffer) !=
            VK_SUCCESS ||
        device->base.set_loader_data(device->base.handle, buffer) != VK_SUCCESS)
        return false;
    submission->own_buffers.items[submission->own_buffers.count++] = buffer;
    return true;
}

VkCommandBuffer gtally_submission_begin_buffer(gtally_submission *submission)
{
    static const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                                  VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
                                                  NULL};
    if (submission->own_buffers_used == submission->own_buffers.count && !add_buffer(submission))
        return NULL;
    VkCommandBuffer buffer = submission->own_buffers.items[submission->own_buffers_used++];
    return submission->queue->device->base.beneath.BeginCommandBuffer(buffer, &info) == VK_SUCCESS
               ? buffer
               : NULL;
}

bool gtally_submission_arm_fence(gtally_submission *submission)
{
    static const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    gtally_measured_queue *queue = submission->queue;
    gtally_measured_device *device = queue->device;
    pthread_mutex_lock(&device->collector.lock);
    if (queue->spare_fences.count)
        submission->fence = queue->spare_fences.items[--queue->spare_fences.count];
    pthread_mutex_unlock(&device->collector.lock);
    if (submission->fence)
        return device->base.beneath.ResetFences(device->base.handle, 1, &submission->fence) ==
               VK_SUCCESS;
    VkFence fence;
    if (device->base.beneath.CreateFence(device->base.handle, &info, NULL, &fence) == VK_SUCCESS)
        submission->fence = fence;
    return submission->fence;
}

void gtally_submission_spare_fence(gtally_submission *submission)
{
    gtally_measured_queue *queue = submission->queue;
    const gtally_device *device = &queue->device->base;
    if (submission->fence && !GTALLY_APPEND(&queue->spare_fences, submission->fence))
        device->beneath.DestroyFence(device->handle, submission->fence, NULL);
    submission->fence = VK_NULL_HANDLE;
}

void gtally_execution_lose(gtally_execution *execution, gtally_sampler_mask samplers,
                           gtally_missing reason)
{
    for (unsigned rest = samplers; rest; rest &= rest - 1)
        execution->lost[__builtin_ctz(rest)] = (uint8_t)reason;
    execution->unread &= ~samplers;
}

void gtally_execution_read(gtally_execution *execution)
{
    if (!execution->unread)
        return;
    const gtally_use *use = execution->use;
    const gtally_chunk *chunk = &gtally_use_source(use)->chunk;
    if (!execution->read)
        execution->read =
            malloc(gtally_chunk_results_offset(chunk, use->slot_count, chunk->set->sampler_count));
    if (!execution->read)
        gtally_execution_lose(execution, execution->unread, GTALLY_MISSING_OVERFLOW);
    for (unsigned rest = execution->unread; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        const gtally_status status = gtally_chunk_read(chunk, use->slot_count, i, execution->read);
        if (status == GTALLY_OK)
            execution->unread &= ~(1U << i);
        else if (status != GTALLY_NOT_READY)
            gtally_execution_lose(execution, 1U << i,
                                  chunk->pools[i] ? gtally_missing_from_status(status)
                                                  : GTALLY_MISSING_REUSED);
    }
}
