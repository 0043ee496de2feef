#include "vulkan/profiler_layer/submit/flight.h"

#include <stdlib.h>
#include <utlist.h>

gtally_flight *gtally_flight_obtain(gtally_queue *queue)
{
    pthread_mutex_lock(&queue->device->collector.lock);
    gtally_flight *flight = queue->spare_flights;
    if (flight)
        queue->spare_flights = flight->next;
    pthread_mutex_unlock(&queue->device->collector.lock);
    if (!flight && !(flight = calloc(1, sizeof *flight)))
        return NULL;
    *flight = (gtally_flight){.queue = queue,
                              .recordings = flight->recordings,
                              .executions = flight->executions,
                              .queue_labels = flight->queue_labels,
                              .fence = flight->fence,
                              .own_buffers = flight->own_buffers};
    return flight;
}

void gtally_flight_retire(gtally_flight *flight)
{
    gtally_queue *queue = flight->queue;
    gtally_device *device = queue->device;
    pthread_mutex_lock(&device->collector.lock);
    for (size_t i = 0; i < flight->executions.count; i++) {
        gtally_execution *execution = &flight->executions.items[i];
        gtally_slots *source = gtally_use_source(execution->use);
        if (source && source->latest == execution)
            source->latest = NULL;
        gtally_slice_release(&device->readback, execution->copied);
        free(execution->read);
    }
    pthread_mutex_unlock(&device->collector.lock);

    for (size_t i = 0; i < flight->recordings.count; i++)
        gtally_recording_release(flight->recordings.items[i]);
    flight->executions.count = flight->recordings.count = 0;

    pthread_mutex_lock(&device->collector.lock);
    LL_PREPEND(queue->spare_flights, flight);
    pthread_mutex_unlock(&device->collector.lock);
}

void gtally_flights_destroy(gtally_queue *queue)
{
    const gtally_device *device = queue->device;
    for (gtally_flight *flight; (flight = queue->spare_flights);) {
        queue->spare_flights = flight->next;
        device->next.DestroyFence(device->handle, flight->fence, NULL);
        gtally_label_stack_free(&flight->queue_labels);
        free(flight->own_buffers.items);
        free(flight->executions.items);
        free(flight->recordings.items);
        free(flight);
    }
    device->next.DestroyCommandPool(device->handle, queue->pool, NULL);
}

static bool create_pool(gtally_queue *queue)
{
    const gtally_device *device = queue->device;
    const VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                              VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          queue->family};
    VkCommandPool pool;
    if (device->next.CreateCommandPool(device->handle, &info, NULL, &pool) == VK_SUCCESS)
        queue->pool = pool;
    return queue->pool;
}

static bool add_buffer(gtally_flight *flight)
{
    gtally_queue *queue = flight->queue;
    const gtally_device *device = queue->device;
    if ((!queue->pool && !create_pool(queue)) || !GTALLY_RESERVE(&flight->own_buffers, 1))
        return false;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              queue->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer buffer;
    if (device->next.AllocateCommandBuffers(device->handle, &info, &buffer) != VK_SUCCESS ||
        device->set_loader_data(device->handle, buffer) != VK_SUCCESS)
        return false;
    flight->own_buffers.items[flight->own_buffers.count++] = buffer;
    return true;
}

VkCommandBuffer gtally_flight_begin_buffer(gtally_flight *flight)
{
    static const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                                  VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
                                                  NULL};
    if (flight->own_buffers_used == flight->own_buffers.count && !add_buffer(flight))
        return NULL;
    VkCommandBuffer buffer = flight->own_buffers.items[flight->own_buffers_used++];
    return flight->queue->device->next.BeginCommandBuffer(buffer, &info) == VK_SUCCESS ? buffer
                                                                                       : NULL;
}

bool gtally_flight_arm_fence(gtally_flight *flight)
{
    static const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const gtally_device *device = flight->queue->device;
    VkFence fence = flight->fence;
    flight->has_fence =
        (fence ? device->next.ResetFences(device->handle, 1, &fence)
               : device->next.CreateFence(device->handle, &info, NULL, &fence)) == VK_SUCCESS;
    if (flight->has_fence)
        flight->fence = fence;
    return flight->has_fence;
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
            malloc(gtally_chunk_results_offset(chunk, use->slot_count, chunk->rig->sampler_count));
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
