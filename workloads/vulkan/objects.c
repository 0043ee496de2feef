/* Objects that the device owns: their list, and the small ones. */
#include "workloads/vulkan/internals.h"

#include <stdlib.h>

void *work_vk_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    work_vk_require(memory ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    return memory;
}

void work_vk_own(work_vk *vk, VkObjectType type, void *handle)
{
    owned_object *object = work_vk_allocate(sizeof *object);
    pthread_mutex_lock(&vk->internals->lock);
    *object = (owned_object){vk->internals->objects, type, handle};
    vk->internals->objects = object;
    pthread_mutex_unlock(&vk->internals->lock);
}

#define DESTROY_WITH(type, function) \
    case VK_OBJECT_TYPE_##type: \
        function(device, object->handle, NULL); \
        break

static void destroy_object(VkDevice device, const owned_object *object)
{
    switch (object->type) {
        DESTROY_WITH(BUFFER, vkDestroyBuffer);
        DESTROY_WITH(COMMAND_POOL, vkDestroyCommandPool);
        DESTROY_WITH(DESCRIPTOR_POOL, vkDestroyDescriptorPool);
        DESTROY_WITH(DESCRIPTOR_SET_LAYOUT, vkDestroyDescriptorSetLayout);
        DESTROY_WITH(DEVICE_MEMORY, vkFreeMemory);
        DESTROY_WITH(EVENT, vkDestroyEvent);
        DESTROY_WITH(FENCE, vkDestroyFence);
        DESTROY_WITH(FRAMEBUFFER, vkDestroyFramebuffer);
        DESTROY_WITH(IMAGE, vkDestroyImage);
        DESTROY_WITH(IMAGE_VIEW, vkDestroyImageView);
        DESTROY_WITH(PIPELINE, vkDestroyPipeline);
        DESTROY_WITH(PIPELINE_LAYOUT, vkDestroyPipelineLayout);
        DESTROY_WITH(QUERY_POOL, vkDestroyQueryPool);
        DESTROY_WITH(RENDER_PASS, vkDestroyRenderPass);
        DESTROY_WITH(SAMPLER, vkDestroySampler);
        DESTROY_WITH(SEMAPHORE, vkDestroySemaphore);
    case VK_OBJECT_TYPE_UNKNOWN:
        free(object->handle);
        break;
    default:
        work_vk_require(VK_ERROR_FEATURE_NOT_PRESENT, "destroying an object of an unlisted type");
    }
}

void work_vk_destroy_objects(work_vk *vk)
{
    while (vk->internals->objects) {
        owned_object *object = vk->internals->objects;
        vk->internals->objects = object->next;
        destroy_object(vk->device, object);
        free(object);
    }
}

VkQueryPool work_vk_create_queries(work_vk *vk, VkQueryType type, uint32_t count,
                                   VkQueryPipelineStatisticFlags statistics)
{
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = type,
                                        .queryCount = count,
                                        .pipelineStatistics = statistics};
    VkQueryPool pool;
    WORK_VK_OK(vkCreateQueryPool(vk->device, &info, NULL, &pool));
    work_vk_own(vk, VK_OBJECT_TYPE_QUERY_POOL, pool);
    return pool;
}

VkSemaphore work_vk_create_timeline(work_vk *vk)
{
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    VkSemaphore semaphore;
    WORK_VK_OK(vkCreateSemaphore(vk->device, &info, NULL, &semaphore));
    work_vk_own(vk, VK_OBJECT_TYPE_SEMAPHORE, semaphore);
    return semaphore;
}

VkFence work_vk_create_fence(work_vk *vk)
{
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    WORK_VK_OK(vkCreateFence(vk->device, &info, NULL, &fence));
    work_vk_own(vk, VK_OBJECT_TYPE_FENCE, fence);
    return fence;
}

VkCommandPool work_vk_create_pool(work_vk *vk, uint32_t family)
{
    const VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    VkCommandPool pool;
    WORK_VK_OK(vkCreateCommandPool(vk->device, &info, NULL, &pool));
    work_vk_own(vk, VK_OBJECT_TYPE_COMMAND_POOL, pool);
    return pool;
}
