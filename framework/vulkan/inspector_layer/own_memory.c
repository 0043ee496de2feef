#include "vulkan/inspector_layer/own_memory.h"

#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool gtally_own_buffer_create(const gtally_inspected_device *device, VkDeviceSize bytes,
                              VkBufferUsageFlags usage, VkMemoryPropertyFlags preferred,
                              gtally_mapped_buffer *buffer)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    if (gtally_mapped_buffer_create(&device->base.allocator, &info, preferred, buffer) !=
        VK_SUCCESS)
        return false;
    memset(buffer->data, 0, bytes);
    return true;
}

void gtally_full_barrier(const gtally_inspected_device *device, VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    device->base.beneath.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                                VK_PIPELINE_STAGE_HOST_BIT,
                                            0, 1, &barrier, 0, NULL, 0, NULL);
}

static struct {
    pthread_mutex_t lock;
    pid_t process; /* 0: there is no thread to join */
    pthread_t thread;
    gtally_inspected_device *device;
    VkFence fence;
    void (*then)(gtally_inspected_device *device);
} waiter = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *wait_for_fence(void *unused)
{
    const gtally_dispatch *vk = &waiter.device->base.beneath;
    VkDevice handle = waiter.device->base.handle;
    if (vk->WaitForFences(handle, 1, &waiter.fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS)
        waiter.then(waiter.device);
    else
        gtally_log_note(GTALLY_NOTE_FAILURE, "the device was lost before the work was done");
    return unused;
}

void gtally_when_done(gtally_inspected_queue *queue, void (*then)(gtally_inspected_device *device))
{
    const gtally_dispatch *vk = &queue->device->base.beneath;
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    pthread_mutex_lock(&waiter.lock);
    waiter.device = queue->device;
    waiter.then = then;
    if (vk->CreateFence(queue->device->base.handle, &info, NULL, &waiter.fence) == VK_SUCCESS &&
        vk->QueueSubmit(queue->base.handle, 0, NULL, waiter.fence) == VK_SUCCESS &&
        pthread_create(&waiter.thread, NULL, wait_for_fence, NULL) == 0 &&
        atexit(gtally_await_done) == 0)
        waiter.process = getpid();
    else
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "cannot wait for the work: the program is out of memory or threads");
    pthread_mutex_unlock(&waiter.lock);
}

void gtally_await_done(void)
{
    pthread_mutex_lock(&waiter.lock);
    if (waiter.process == getpid()) {
        pthread_join(waiter.thread, NULL);
        waiter.device->base.beneath.DestroyFence(waiter.device->base.handle, waiter.fence, NULL);
        waiter.process = 0;
    }
    pthread_mutex_unlock(&waiter.lock);
}
