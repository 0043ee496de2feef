#include "vulkan/inspector_layer/own_memory.h"

#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

VkDeviceMemory gtally_own_memory(const gtally_device *device, const VkMemoryRequirements *needs,
                                 VkMemoryPropertyFlags wanted, VkMemoryPropertyFlags preferred,
                                 const void *chain)
{
    VkPhysicalDeviceMemoryProperties all;
    GTALLY_INSTANCE_FUNCTION(device, GetPhysicalDeviceMemoryProperties)
    (device->physical_device, &all);
    const VkMemoryPropertyFlags choices[] = {wanted | preferred, wanted};
    for (size_t i = 0; i < GTALLY_COUNT_OF(choices); i++) {
        for (uint32_t type = 0; type < all.memoryTypeCount; type++) {
            const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain,
                                               needs->size, type};
            VkDeviceMemory memory;
            if ((needs->memoryTypeBits >> type & 1) &&
                (all.memoryTypes[type].propertyFlags & choices[i]) == choices[i] &&
                device->beneath.AllocateMemory(device->handle, &info, NULL, &memory) == VK_SUCCESS)
                return memory;
        }
    }
    return VK_NULL_HANDLE;
}

bool gtally_own_buffer_create(const gtally_device *device, VkDeviceSize bytes,
                              VkBufferUsageFlags usage, VkMemoryPropertyFlags preferred,
                              gtally_own_buffer *buffer)
{
    const gtally_functions *vk = &device->beneath;
    const bool has_address = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    const VkMemoryAllocateFlagsInfo addressed = {.sType =
                                                     VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    *buffer = (gtally_own_buffer){0};
    if (vk->CreateBuffer(device->handle, &info, NULL, &buffer->handle) != VK_SUCCESS)
        return false;
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    buffer->memory = gtally_own_memory(
        device, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        preferred, has_address ? &addressed : NULL);
    if (!buffer->memory ||
        vk->BindBufferMemory(device->handle, buffer->handle, buffer->memory, 0) != VK_SUCCESS ||
        vk->MapMemory(device->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->data) !=
            VK_SUCCESS) {
        gtally_own_buffer_destroy(device, buffer);
        return false;
    }
    memset(buffer->data, 0, bytes);
    if (has_address)
        buffer->address = vk->GetBufferDeviceAddress(
            device->handle,
            &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                         buffer->handle});
    return true;
}

void gtally_own_buffer_destroy(const gtally_device *device, gtally_own_buffer *buffer)
{
    device->beneath.DestroyBuffer(device->handle, buffer->handle, NULL);
    device->beneath.FreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (gtally_own_buffer){0};
}

void gtally_full_barrier(const gtally_device *device, VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    device->beneath.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                           VK_PIPELINE_STAGE_HOST_BIT,
                                       0, 1, &barrier, 0, NULL, 0, NULL);
}

static struct {
    pthread_mutex_t lock;
    pid_t process; /* 0: there is no thread to join */
    pthread_t thread;
    gtally_device *device;
    VkFence fence;
    void (*then)(gtally_device *device);
} waiter = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *wait_for_fence(void *unused)
{
    const gtally_functions *vk = &waiter.device->beneath;
    VkDevice handle = waiter.device->handle;
    if (vk->WaitForFences(handle, 1, &waiter.fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS)
        waiter.then(waiter.device);
    else
        gtally_log_note(GTALLY_NOTE_FAILURE, "the device was lost before the work was done");
    return unused;
}

void gtally_when_done(gtally_queue *queue, void (*then)(gtally_device *device))
{
    const gtally_functions *vk = &queue->device->beneath;
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    pthread_mutex_lock(&waiter.lock);
    waiter.device = queue->device;
    waiter.then = then;
    if (vk->CreateFence(queue->device->handle, &info, NULL, &waiter.fence) == VK_SUCCESS &&
        vk->QueueSubmit(queue->handle, 0, NULL, waiter.fence) == VK_SUCCESS &&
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
        waiter.device->beneath.DestroyFence(waiter.device->handle, waiter.fence, NULL);
        waiter.process = 0;
    }
    pthread_mutex_unlock(&waiter.lock);
}
