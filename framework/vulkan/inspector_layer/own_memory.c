#include "vulkan/inspector_layer/own_memory.h"

#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { POLLING_NS = 200000, MOST_FAMILIES = 64 };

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

bool gtally_can_copy(const gtally_inspected_device *device, uint32_t family)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES;
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceQueueFamilyProperties)
    (device->base.vulkan.physical_device, &count, families);
    return family < count &&
           (families[family].queueFlags &
            (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT));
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

void gtally_mark_done(const gtally_inspected_device *device, VkCommandBuffer commands,
                      VkBuffer buffer, VkDeviceSize offset)
{
    gtally_full_barrier(device, commands);
    device->base.beneath.CmdFillBuffer(commands, buffer, offset, sizeof(uint32_t), 1);
    gtally_full_barrier(device, commands);
}

static struct {
    pthread_mutex_t lock;
    pid_t process; /* 0: there is no thread to join */
    pthread_t thread;
    gtally_inspected_device *device;
    VkCommandPool pool;
    gtally_mapped_buffer mark;
    _Atomic uint64_t deadline_ns;
    void (*then)(gtally_inspected_device *device);
} waiter = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool gtally_await_mark(const void *mark, const _Atomic uint64_t *deadline_ns)
{
    while (!atomic_load((const _Atomic uint32_t *)mark)) {
        if (gtally_monotonic_ns() > *deadline_ns)
            return atomic_load((const _Atomic uint32_t *)mark);
        nanosleep(&(struct timespec){.tv_nsec = POLLING_NS}, NULL);
    }
    return true;
}

static void *wait_for_mark(void *unused)
{
    if (gtally_await_mark(waiter.mark.data, &waiter.deadline_ns))
        waiter.then(waiter.device);
    else
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "the device was lost, or the program ended, before the work was done");
    return unused;
}

static bool submit_mark(const gtally_inspected_queue *queue)
{
    const gtally_inspected_device *device = queue->device;
    const gtally_dispatch *vk = &device->driver;
    VkDevice handle = device->base.handle;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue->base.family};
    if (!gtally_own_buffer_create(device, sizeof(uint32_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0,
                                  &waiter.mark) ||
        vk->CreateCommandPool(handle, &pool, NULL, &waiter.pool) != VK_SUCCESS)
        return false;
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = waiter.pool,
                                             .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    if (vk->AllocateCommandBuffers(handle, &one, &commands) != VK_SUCCESS ||
        device->base.set_loader_data(handle, commands) != VK_SUCCESS ||
        vk->BeginCommandBuffer(commands, &begin) != VK_SUCCESS)
        return false;
    gtally_mark_done(device, commands, waiter.mark.handle, 0);
    const VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands};
    return vk->EndCommandBuffer(commands) == VK_SUCCESS &&
           vk->QueueSubmit(queue->base.handle, 1, &batch, VK_NULL_HANDLE) == VK_SUCCESS;
}

static void await_at_exit(void)
{
    waiter.deadline_ns = gtally_monotonic_ns() + GTALLY_PATIENCE_NS;
    gtally_await_done();
}

void gtally_when_done(gtally_inspected_queue *queue, void (*then)(gtally_inspected_device *device))
{
    pthread_mutex_lock(&waiter.lock);
    waiter.device = queue->device;
    waiter.then = then;
    waiter.deadline_ns = UINT64_MAX;
    if (submit_mark(queue) && atexit(await_at_exit) == 0 &&
        pthread_create(&waiter.thread, NULL, wait_for_mark, NULL) == 0)
        waiter.process = getpid();
    else
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "cannot wait for the work: the program is out of memory or threads");
    pthread_mutex_unlock(&waiter.lock);
}

void gtally_await_done(void)
{
    pthread_mutex_lock(&waiter.lock);
    if (waiter.process == getpid())
        pthread_join(waiter.thread, NULL);
    waiter.process = 0;
    pthread_mutex_unlock(&waiter.lock);
}

void gtally_stop_waiting(gtally_inspected_device *device)
{
    if (waiter.device != device)
        return;
    device->driver.DeviceWaitIdle(device->base.handle);
    waiter.deadline_ns = 0;
    gtally_await_done();
    device->driver.DestroyCommandPool(device->base.handle, waiter.pool, NULL);
    gtally_mapped_buffer_destroy(&device->base.allocator, &waiter.mark);
    waiter.device = NULL;
}
