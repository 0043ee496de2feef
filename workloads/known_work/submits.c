/* Ways to submit: both calls, semaphores, threads and queues. */
#include "workloads/known_work/scenario.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 8, SUBMITS_A_THREAD = 10 };

static void wait_for(work_vk *vk, VkFence fence)
{
    WORK_VK_OK(vkWaitForFences(vk->device, 1, &fence, VK_TRUE, UINT64_MAX));
    WORK_VK_OK(vkResetFences(vk->device, 1, &fence));
}

/* Dispatches of 1 to 6 groups: three through each submit call, in batches of two, none and one.
 * Each call is also made with no batch at all, for its fence. */
static void submit_calls(work_vk *vk)
{
    enum { BUFFERS = 6 };
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkFence fence = work_vk_create_fence(vk);
    VkCommandBuffer buffers[BUFFERS];
    VkCommandBufferSubmitInfo infos[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        buffers[i] = record_dispatch(vk, sum, i + 1);
        infos[i] = (VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = buffers[i]};
    }
    const VkStructureType first = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    const VkSubmitInfo batches[] = {
        {.sType = first, .commandBufferCount = 2, .pCommandBuffers = &buffers[0]},
        {.sType = first},
        {.sType = first, .commandBufferCount = 1, .pCommandBuffers = &buffers[2]}};
    const VkStructureType second = VK_STRUCTURE_TYPE_SUBMIT_INFO_2;
    const VkSubmitInfo2 batches2[] = {
        {.sType = second, .commandBufferInfoCount = 2, .pCommandBufferInfos = &infos[3]},
        {.sType = second},
        {.sType = second, .commandBufferInfoCount = 1, .pCommandBufferInfos = &infos[5]}};

    WORK_VK_OK(vkQueueSubmit(vk->queue, 3, batches, fence));
    wait_for(vk, fence);
    WORK_VK_OK(vkQueueSubmit(vk->queue, 0, NULL, fence));
    wait_for(vk, fence);
    WORK_VK_OK(vkQueueSubmit2(vk->queue, 3, batches2, fence));
    wait_for(vk, fence);
    WORK_VK_OK(vkQueueSubmit2(vk->queue, 0, NULL, fence));
    wait_for(vk, fence);
}

/* Waits for the timeline to reach `value`, runs the buffer, and signals the next value. */
static void submit_after(work_vk *vk, VkSemaphore timeline, uint64_t value,
                         VkCommandBuffer commands)
{
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = 1,
        .pWaitSemaphoreValues = &value,
        .signalSemaphoreValueCount = 1,
        .pSignalSemaphoreValues = &(uint64_t){value + 1}};
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .pNext = &values,
                               .waitSemaphoreCount = 1,
                               .pWaitSemaphores = &timeline,
                               .pWaitDstStageMask =
                                   &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands,
                               .signalSemaphoreCount = 1,
                               .pSignalSemaphores = &timeline};
    WORK_VK_OK(vkQueueSubmit(vk->queue, 1, &info, VK_NULL_HANDLE));
}

/* Dispatches of 1 to `count` groups, all submitted `pause` ms before the host lets the first go.
 * A layer that waits for the GPU in a submit hangs here. */
static void wait_before_signal(work_vk *vk)
{
    const uint32_t count = number_word("count", 3);
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkSemaphore timeline = work_vk_create_timeline(vk);
    for (uint32_t i = 1; i <= count; i++)
        submit_after(vk, timeline, i, record_dispatch(vk, sum, i));
    sleep_ms(number_word("pause", 100));

    const VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = 1};
    WORK_VK_OK(vkSignalSemaphore(vk->device, &signal));
    const VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .semaphoreCount = 1,
                                      .pSemaphores = &timeline,
                                      .pValues = &(uint64_t){count + 1}};
    WORK_VK_OK(vkWaitSemaphores(vk->device, &wait, UINT64_MAX));
}

typedef struct worker {
    pthread_t thread;
    work_vk *vk;
    pthread_mutex_t *queue_lock;
    uint32_t number;
} worker;

static void *record_and_submit(void *argument)
{
    const worker *self = argument;
    work_vk *vk = self->vk;
    char name[32];
    snprintf(name, sizeof name, "thread %u", self->number);
    VkPipeline sum = work_vk_compute_pipeline(vk, name, self->number);
    VkCommandPool pool = work_vk_create_pool(vk, vk->family);
    for (uint32_t i = 0; i < SUBMITS_A_THREAD; i++) {
        VkCommandBuffer commands = work_vk_begin(vk, pool, 0);
        work_vk_begin_label(vk, commands, name);
        work_vk_dispatch(vk, commands, sum, self->number, CHEAP);
        work_vk_end_label(vk, commands);
        work_vk_barrier(commands);
        work_vk_end(commands);
        pthread_mutex_lock(self->queue_lock);
        work_vk_submit(vk->queue, 1, &commands);
        pthread_mutex_unlock(self->queue_lock);
    }
    return NULL;
}

/* Thread N, from 1 to 8, submits ten dispatches of N groups, with label and pipeline "thread N". */
static void threads(work_vk *vk)
{
    pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
    worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.vk = vk, .queue_lock = &queue_lock, .number = i + 1};
        if (pthread_create(&workers[i].thread, NULL, record_and_submit, &workers[i]) != 0)
            work_vk_require(VK_ERROR_OUT_OF_HOST_MEMORY, "pthread_create");
    }
    for (uint32_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
}

/* Twice on each queue: a fill if it can transfer, and a dispatch of 1 group if it can compute.
 * Prints how many of each there were. */
static void queues(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    uint32_t fills = 0;
    uint32_t dispatches = 0;
    for (uint32_t i = 0; i < vk->queue_count; i++) {
        const work_vk_queue *queue = &vk->queues[i];
        if (!(queue->flags & VK_QUEUE_TRANSFER_BIT))
            continue;
        VkCommandBuffer commands = work_vk_begin(vk, work_vk_create_pool(vk, queue->family), 0);
        vkCmdFillBuffer(commands, work_vk_create_buffer(vk, 256)->handle, 0, VK_WHOLE_SIZE, i);
        fills += 2;
        if (queue->flags & VK_QUEUE_COMPUTE_BIT) {
            work_vk_dispatch(vk, commands, sum, 1, CHEAP);
            dispatches += 2;
        }
        work_vk_barrier(commands);
        work_vk_end(commands);
        for (int round = 0; round < 2; round++) {
            work_vk_submit(queue->handle, 1, &commands);
            WORK_VK_OK(vkQueueWaitIdle(queue->handle));
        }
    }
    printf("fills %u\ndispatches %u\n", fills, dispatches);
}

const scenario submit_scenarios[] = {
    {"submit-calls", submit_calls, "vkQueueSubmit and vkQueueSubmit2, with several batches", NULL},
    {"wait-before-signal", wait_before_signal,
     "[count=3] [pause=100] submits that wait on a timeline", NULL},
    {"threads", threads, "eight threads that record and submit", NULL},
    {"queues", queues, "work on every queue family",
     &(const work_vk_options){.queue_count = 2, .every_family = true}},
    {0}};
