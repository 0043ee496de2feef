#include "vulkan/layer_common/boundaries.h"
#include "vulkan/layer_common/layer.h"
#include "vulkan/queries/needs.h"

#include <stdlib.h>

static gtally_queue *queue_at(const gtally_device *device, uint32_t number)
{
    return (gtally_queue *)((char *)device->queues + number * gtally_this_layer.queue_bytes);
}

bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info)
{
    const bool takes_boundaries = gtally_device_has_extension(info, "VK_EXT_frame_boundary");
    size_t count = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        count += info->pQueueCreateInfos[i].queueCount;
    device->queues = calloc(count + 1, gtally_this_layer.queue_bytes);
    for (uint32_t i = 0; device->queues && i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *family = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < family->queueCount; index++, device->queue_count++)
            *queue_at(device, device->queue_count) =
                (gtally_queue){.number = device->queue_count,
                               .family = family->queueFamilyIndex,
                               .index = index,
                               .flags = family->flags,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .takes_boundaries = takes_boundaries};
    }
    return device->queues;
}

void gtally_queues_forget(gtally_device *device)
{
    for (uint32_t i = 0; i < device->queue_count; i++) {
        gtally_label_stack_free(&queue_at(device, i)->own_labels);
        gtally_label_stack_free(&queue_at(device, i)->buffer_labels);
    }
    free(device->queues);
}

gtally_queue *gtally_queue_of(VkQueue handle)
{
    const gtally_device *device = gtally_device_of(handle);
    for (uint32_t i = 0; i < device->queue_count; i++) {
        if (queue_at(device, i)->handle == handle)
            return queue_at(device, i);
    }
    return NULL;
}

static bool is_shared(const gtally_queue *queue)
{
    return queue && (queue->flags & VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR);
}

void gtally_queue_lock(gtally_queue *queue)
{
    if (is_shared(queue))
        pthread_mutex_lock(&queue->lock);
}

void gtally_queue_unlock(gtally_queue *queue)
{
    if (is_shared(queue))
        pthread_mutex_unlock(&queue->lock);
}

static void track(const gtally_device *device, const VkDeviceQueueInfo2 *info, VkQueue handle)
{
    for (uint32_t i = 0; i < device->queue_count; i++) {
        gtally_queue *queue = queue_at(device, i);
        if (queue->family == info->queueFamilyIndex && queue->index == info->queueIndex &&
            queue->flags == info->flags)
            queue->handle = handle;
    }
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue(VkDevice handle, uint32_t family,
                                                      uint32_t index, VkQueue *queue)
{
    const gtally_device *device = gtally_device_of(handle);
    device->beneath.GetDeviceQueue(handle, family, index, queue);
    track(device, &(VkDeviceQueueInfo2){.queueFamilyIndex = family, .queueIndex = index}, *queue);
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue2(VkDevice handle,
                                                       const VkDeviceQueueInfo2 *info,
                                                       VkQueue *queue)
{
    const gtally_device *device = gtally_device_of(handle);
    device->beneath.GetDeviceQueue2(handle, info, queue);
    track(device, info, *queue);
}

static VkResult submit(VkQueue handle, gtally_batches batches, VkFence fence)
{
    gtally_queue *queue = gtally_queue_of(handle);
    gtally_queue_lock(queue);
    const VkResult result = queue ? gtally_this_layer.submit(queue, &batches, fence)
                                  : gtally_batches_submit(&batches, handle, fence);
    gtally_queue_unlock(queue);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue queue, uint32_t count,
                                                       const VkSubmitInfo *infos, VkFence fence)
{
    return submit(queue, (gtally_batches){count, false, .first_form = infos}, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2(VkQueue queue, uint32_t count,
                                                        const VkSubmitInfo2 *infos, VkFence fence)
{
    return submit(queue, (gtally_batches){count, true, .second_form = infos}, fence);
}

const gtally_hook gtally_queue_hooks[] = {
    GTALLY_HOOK(GetDeviceQueue),
    GTALLY_HOOK(GetDeviceQueue2),
    GTALLY_HOOK(QueueSubmit),
    GTALLY_HOOK(QueueSubmit2),
    {"vkQueuePresentKHR", (PFN_vkVoidFunction)gtally_present},
    {"vkQueueBindSparse", (PFN_vkVoidFunction)gtally_bind_sparse},
    {0},
};
