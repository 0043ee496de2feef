#include "vulkan/queries/lent_queue.h"

static VkResult record_reset(const gtally_host_device *device, VkCommandPool pool,
                             const gtally_chunk *chunk, gtally_sampler_mask samplers,
                             VkCommandBuffer *commands)
{
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    VkResult result = device->AllocateCommandBuffers(device->handle, &allocation, commands);
    if (result == VK_SUCCESS)
        result = device->BeginCommandBuffer(*commands, &begin);
    if (result != VK_SUCCESS)
        return result;
    gtally_chunk_cmd_reset(chunk, *commands, chunk->capacity, samplers);
    return device->EndCommandBuffer(*commands);
}

/* The samples may run on any queue, so only a wait on the host puts the reset before them. */
static VkResult submit_and_wait(const gtally_lent_queue *lent, const gtally_host_device *device,
                                VkCommandBuffer commands)
{
    const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
    };
    VkFence fence;
    VkResult result = device->CreateFence(device->handle, &fence_info, NULL, &fence);
    if (result != VK_SUCCESS)
        return result;
    if (lent->lock)
        lent->lock(lent->user_data);
    result = device->QueueSubmit(lent->queue, 1, &submit, fence);
    if (lent->unlock)
        lent->unlock(lent->user_data);
    if (result == VK_SUCCESS)
        result = device->WaitForFences(device->handle, 1, &fence, VK_TRUE, UINT64_MAX);
    device->DestroyFence(device->handle, fence, NULL);
    return result;
}

gtally_status gtally_lent_queue_reset(const gtally_lent_queue *lent,
                                      const gtally_host_device *device, const gtally_chunk *chunk,
                                      gtally_sampler_mask samplers, gtally_error *error)
{
    const VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = lent->family,
    };
    VkCommandPool pool;
    VkResult result = device->CreateCommandPool(device->handle, &pool_info, NULL, &pool);
    if (result == VK_SUCCESS) {
        VkCommandBuffer commands;
        result = record_reset(device, pool, chunk, samplers, &commands);
        if (result == VK_SUCCESS)
            result = submit_and_wait(lent, device, commands);
        device->DestroyCommandPool(device->handle, pool, NULL);
    }
    return gtally_check_vulkan(result, "reset queries on the lent queue", error);
}
