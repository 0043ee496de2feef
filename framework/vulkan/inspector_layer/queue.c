#include "records/replay_guide.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/own_hooks.h"

#include <stdlib.h>

bool gtally_queues_list(gtally_device *device, const VkDeviceCreateInfo *info)
{
    const VkDeviceQueueCreateInfo *end = info->pQueueCreateInfos + info->queueCreateInfoCount;
    GTALLY_ARRAY(gtally_queue) queues = {0};
    bool listed = true;
    for (const VkDeviceQueueCreateInfo *family = info->pQueueCreateInfos; family < end; family++) {
        for (uint32_t index = 0; listed && index < family->queueCount; index++) {
            const gtally_queue queue = {.device = device,
                                        .number = (uint32_t)queues.count,
                                        .family = family->queueFamilyIndex,
                                        .index = index,
                                        .flags = family->flags};
            listed = GTALLY_APPEND(&queues, queue);
        }
    }
    device->queues = queues.items;
    device->queue_count = (uint32_t)queues.count;
    return listed;
}

void gtally_queues_forget(gtally_device *device)
{
    for (uint32_t i = 0; i < device->queue_count; i++) {
        gtally_label_stack_free(&device->queues[i].own_labels);
        gtally_label_stack_free(&device->queues[i].buffer_labels);
    }
    free(device->queues);
}

/* NULL for one that the program never asked for. */
static gtally_queue *queue_of(VkQueue handle)
{
    const gtally_device *device = gtally_device_of(handle);
    for (uint32_t i = 0; i < device->queue_count; i++) {
        if (device->queues[i].handle == handle)
            return &device->queues[i];
    }
    return NULL;
}

static void follow(const gtally_device *device, VkDeviceQueueCreateFlags flags, uint32_t family,
                   uint32_t index, VkQueue handle)
{
    for (gtally_queue *queue = device->queues; queue < device->queues + device->queue_count;
         queue++) {
        if (!queue->handle && queue->flags == flags && queue->family == family &&
            queue->index == index)
            queue->handle = handle;
    }
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue(VkDevice handle, uint32_t family,
                                                      uint32_t index, VkQueue *queue)
{
    const gtally_device *device = gtally_device_of(handle);
    device->beneath.GetDeviceQueue(handle, family, index, queue);
    follow(device, 0, family, index, *queue);
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue2(VkDevice handle,
                                                       const VkDeviceQueueInfo2 *info,
                                                       VkQueue *queue)
{
    const gtally_device *device = gtally_device_of(handle);
    device->beneath.GetDeviceQueue2(handle, info, queue);
    follow(device, info->flags, info->queueFamilyIndex, info->queueIndex, *queue);
}

static VKAPI_ATTR void VKAPI_CALL
hook_QueueBeginDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *info)
{
    gtally_queue *queue = queue_of(handle);
    if (queue)
        gtally_label_stack_push(&queue->own_labels, info->pLabelName ? info->pLabelName : "");
    gtally_device_of(handle)->beneath.QueueBeginDebugUtilsLabelEXT(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    gtally_queue *queue = queue_of(handle);
    if (queue)
        gtally_label_stack_pop(&queue->own_labels);
    gtally_device_of(handle)->beneath.QueueEndDebugUtilsLabelEXT(handle);
}

static void walk(gtally_queue *queue, const gtally_command_buffer *buffer)
{
    for (size_t i = 0; i < buffer->entries.count; i++) {
        const gtally_entry *entry = &buffer->entries.items[i];
        if (entry->type == GTALLY_ENTRY_OPEN_LABEL) {
            gtally_label_stack_push(&queue->buffer_labels, entry->data);
        } else if (entry->type == GTALLY_ENTRY_CLOSE_LABEL) {
            gtally_label_path_close(&queue->labels);
        } else if (entry->type == GTALLY_ENTRY_SECONDARY) {
            walk(queue, entry->data);
        } else {
            queue->buffer = buffer;
            queue->device->tool->visit(queue, entry);
            queue->event_count += entry->type == GTALLY_ENTRY_EVENT && !queue->is_replayers_own;
        }
    }
}

/* NULL if the tool does not look at this submit. Otherwise the lock is held. */
static gtally_queue *begin_walk(VkQueue handle)
{
    gtally_queue *queue = queue_of(handle);
    if (!queue || !queue->device->tool->visit)
        return NULL;
    gtally_lock();
    static gtally_replay_guide *guide;
    static bool is_guide_sought;
    gtally_error error;
    if (!is_guide_sought && gtally_replay_guide_load(&guide, &error) != GTALLY_OK)
        gtally_log_note(GTALLY_NOTE_FAILURE, "%s", error.message);
    is_guide_sought = true;
    gtally_frame_ends ends;
    queue->is_replayers_own = !gtally_replay_guide_admit(guide, &ends);
    queue->frames_ended = ends.after;
    queue->labels =
        (gtally_label_path){.outer = &queue->own_labels, .inner = &queue->buffer_labels};
    return queue;
}

/* Before the driver has the work, which may crash it. It lets go of the lock. */
static void end_walk(const gtally_queue *queue)
{
    gtally_queue_place_record *record = gtally_log_add(GTALLY_RECORD_QUEUE_PLACE, sizeof *record);
    if (record) {
        record->place = (gtally_queue_place){gtally_process_number(), queue->device->number,
                                             queue->number, 0, queue->event_count};
        gtally_record_writer_flush(gtally_log_writer());
    }
    gtally_unlock();
}

static VkResult finish(gtally_queue *queue, VkResult result)
{
    if (!queue)
        return result;
    if (result == VK_SUCCESS && queue->device->tool->after_submit)
        queue->device->tool->after_submit(queue);
    /* In place of the present, as in the measuring layer. */
    if (queue->frames_ended)
        queue->device->beneath.QueueWaitIdle(queue->handle);
    queue->submit++;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue handle, uint32_t count,
                                                       const VkSubmitInfo *batches, VkFence fence)
{
    gtally_queue *queue = begin_walk(handle);
    if (queue) {
        for (const VkSubmitInfo *batch = batches; count && batch < batches + count; batch++) {
            for (uint32_t i = 0; i < batch->commandBufferCount; i++)
                walk(queue, gtally_command_buffer_of(batch->pCommandBuffers[i]));
        }
        end_walk(queue);
    }
    return finish(queue,
                  gtally_device_of(handle)->beneath.QueueSubmit(handle, count, batches, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2(VkQueue handle, uint32_t count,
                                                        const VkSubmitInfo2 *batches, VkFence fence)
{
    gtally_queue *queue = begin_walk(handle);
    if (queue) {
        for (const VkSubmitInfo2 *batch = batches; count && batch < batches + count; batch++) {
            for (uint32_t i = 0; i < batch->commandBufferInfoCount; i++)
                walk(queue, gtally_command_buffer_of(batch->pCommandBufferInfos[i].commandBuffer));
        }
        end_walk(queue);
    }
    return finish(queue,
                  gtally_device_of(handle)->beneath.QueueSubmit2(handle, count, batches, fence));
}

const gtally_hook gtally_queue_hooks[] = {
    GTALLY_HOOK(GetDeviceQueue),
    GTALLY_HOOK(GetDeviceQueue2),
    GTALLY_HOOK(QueueBeginDebugUtilsLabelEXT),
    GTALLY_HOOK(QueueEndDebugUtilsLabelEXT),
    GTALLY_HOOK(QueueSubmit),
    GTALLY_HOOK(QueueSubmit2),
    {0},
};
