#include "vulkan/profiler_layer/objects/queue.h"

#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/handles.h"

#include <stdlib.h>

gtally_queue *gtally_queue_of(VkQueue handle)
{
    return gtally_handle_map_find(&gtally_all_handles.queues, GTALLY_KEY(handle));
}

bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info)
{
    size_t count = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        count += info->pQueueCreateInfos[i].queueCount;
    device->queues = calloc(count + 1, sizeof *device->queues);
    for (uint32_t i = 0; device->queues && i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *family = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < family->queueCount; index++)
            device->queues[device->queue_count++] =
                (gtally_queue){.device = device,
                               .family = family->queueFamilyIndex,
                               .index = index,
                               .flags = family->flags};
    }
    return device->queues;
}

void gtally_queues_forget(gtally_device *device)
{
    for (uint32_t i = 0; i < device->queue_count; i++) {
        gtally_queue *queue = &device->queues[i];
        if (queue->handle)
            gtally_handle_map_take(&gtally_all_handles.queues, GTALLY_KEY(queue->handle));
        gtally_label_stack_free(&queue->own_labels);
        gtally_label_stack_free(&queue->buffer_labels);
    }
    free(device->queues);
}

static void follow(gtally_device *device, const VkDeviceQueueInfo2 *info, VkQueue handle)
{
    if (!device->process || !handle)
        return;
    pthread_mutex_lock(&device->collector.lock);
    for (uint32_t i = 0; i < device->queue_count; i++) {
        gtally_queue *queue = &device->queues[i];
        if (queue->handle || queue->family != info->queueFamilyIndex ||
            queue->index != info->queueIndex || queue->flags != info->flags)
            continue;
        queue->handle = handle;
        if (!gtally_handle_map_put(&gtally_all_handles.queues, GTALLY_KEY(handle), queue))
            gtally_device_note_memory(device);
    }
    pthread_mutex_unlock(&device->collector.lock);
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue(VkDevice handle, uint32_t family,
                                                      uint32_t index, VkQueue *queue)
{
    gtally_device *device = gtally_device_of(handle);
    device->next.GetDeviceQueue(handle, family, index, queue);
    follow(device, &(VkDeviceQueueInfo2){.queueFamilyIndex = family, .queueIndex = index}, *queue);
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue2(VkDevice handle,
                                                       const VkDeviceQueueInfo2 *info,
                                                       VkQueue *queue)
{
    gtally_device *device = gtally_device_of(handle);
    device->next.GetDeviceQueue2(handle, info, queue);
    follow(device, info, *queue);
}

static void fire_triggers(gtally_queue *queue, const char *label)
{
    gtally_window *window = &queue->device->process->window;
    gtally_window_fire(window, gtally_window_triggers_of(window, label));
}

static VKAPI_ATTR void VKAPI_CALL
hook_QueueBeginDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *info)
{
    gtally_device_of(handle)->next.QueueBeginDebugUtilsLabelEXT(handle, info);
    gtally_queue *queue = gtally_queue_of(handle);
    if (!queue)
        return;
    const char *label = info->pLabelName ? info->pLabelName : "";
    fire_triggers(queue, label);
    gtally_label_stack_push(&queue->own_labels, label);
}

static VKAPI_ATTR void VKAPI_CALL hook_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    gtally_device_of(handle)->next.QueueEndDebugUtilsLabelEXT(handle);
    gtally_queue *queue = gtally_queue_of(handle);
    if (queue)
        gtally_label_stack_pop(&queue->own_labels);
}

static VKAPI_ATTR void VKAPI_CALL
hook_QueueInsertDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *info)
{
    gtally_device_of(handle)->next.QueueInsertDebugUtilsLabelEXT(handle, info);
    gtally_queue *queue = gtally_queue_of(handle);
    if (!queue || !info->pLabelName)
        return;
    fire_triggers(queue, info->pLabelName);
    if (strcmp(info->pLabelName, GTALLY_FRAME_MARKER) == 0)
        gtally_collector_end_frame(queue->device);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue handle,
                                                           const VkPresentInfoKHR *info)
{
    gtally_device *device = gtally_device_of(handle);
    if (device->process)
        gtally_collector_end_frame(device);
    return device->next.QueuePresentKHR(handle, info);
}

const gtally_hook gtally_queue_hooks[] = {
    GTALLY_HOOK(GetDeviceQueue),
    GTALLY_HOOK(GetDeviceQueue2),
    GTALLY_HOOK(QueueBeginDebugUtilsLabelEXT),
    GTALLY_HOOK(QueueEndDebugUtilsLabelEXT),
    GTALLY_HOOK(QueueInsertDebugUtilsLabelEXT),
    GTALLY_HOOK(QueuePresentKHR),
    {0},
};
