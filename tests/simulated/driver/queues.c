/* The program's queues, none of which is lavapipe's: what is submitted goes to the engine. */
#include "simulated/driver/engine.h"
#include "simulated/driver/trait.h"

static struct {
    SIM_NEXT(GetDeviceQueue);
    SIM_NEXT(GetDeviceQueue2);
    SIM_NEXT(QueueSubmit);
    SIM_NEXT(QueueSubmit2);
    SIM_NEXT(QueueWaitIdle);
    SIM_NEXT(DeviceWaitIdle);
    SIM_NEXT(QueuePresentKHR);
    SIM_NEXT(QueueBeginDebugUtilsLabelEXT);
    SIM_NEXT(QueueInsertDebugUtilsLabelEXT);
    SIM_NEXT(QueueEndDebugUtilsLabelEXT);
    SIM_NEXT(SetDebugUtilsObjectNameEXT);
} next;

static void create_queues(sim_device *device, const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *wanted = &info->pQueueCreateInfos[i];
        if (wanted->queueCount > sim_family(wanted->queueFamilyIndex).queueCount)
            sim_violation("family %u lacks %u queues", wanted->queueFamilyIndex,
                          wanted->queueCount);
        for (uint32_t j = 0; j < wanted->queueCount && device->queue_count < SIM_MAX_QUEUES; j++)
            device->queues[device->queue_count++] = (sim_queue){
                *(void **)device->handle, device, wanted->queueFamilyIndex, j, wanted->flags};
    }
    sim_start_engine(device);
}

static VkQueue find_queue(VkDevice handle, uint32_t family, uint32_t index,
                          VkDeviceQueueCreateFlags flags)
{
    sim_device *device = sim_device_of(handle);
    for (sim_queue *queue = device->queues; queue < device->queues + device->queue_count; queue++)
        if (queue->family == family && queue->index == index && queue->flags == flags)
            return (VkQueue)queue;
    sim_violation("family %u has no queue %u with flags %u", family, index, flags);
    return VK_NULL_HANDLE;
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    *queue = find_queue(device, family, index, 0);
}

static void get_queue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    *queue = find_queue(device, info->queueFamilyIndex, info->queueIndex, info->flags);
}

static void submit_batch(sim_batch *batch, const void *chain)
{
    const VkPerformanceQuerySubmitInfoKHR *pass =
        sim_find_struct(chain, VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR);
    batch->counter_pass = pass ? pass->counterPassIndex : 0;
    for (uint32_t i = 0; i < batch->commands_count; i++) {
        const uint32_t family = sim_commands_of(batch->commands[i])->family;
        if (family != batch->queue->family)
            sim_violation("a command buffer of family %u was submitted to family %u", family,
                          batch->queue->family);
    }
    sim_submit(batch);
}

static VkResult submit_fence(VkQueue queue, VkFence fence)
{
    if (fence) {
        sim_batch *batch = sim_create_batch((sim_queue *)queue, 0, 0, 0);
        batch->fence = fence;
        sim_submit(batch);
    }
    return VK_SUCCESS;
}

static void copy_semaphores(sim_semaphores *to, const VkSemaphore *handles, uint32_t value_count,
                            const uint64_t *values)
{
    for (uint32_t i = 0; i < to->count; i++) {
        to->handles[i] = handles[i];
        to->values[i] = values && i < value_count ? values[i] : 0;
    }
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo *info = &infos[i];
        const VkTimelineSemaphoreSubmitInfo *given =
            sim_find_struct(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
        const VkTimelineSemaphoreSubmitInfo values =
            given ? *given : (VkTimelineSemaphoreSubmitInfo){0};
        sim_batch *batch = sim_create_batch((sim_queue *)queue, info->waitSemaphoreCount,
                                            info->commandBufferCount, info->signalSemaphoreCount);
        copy_semaphores(&batch->waits, info->pWaitSemaphores, values.waitSemaphoreValueCount,
                        values.pWaitSemaphoreValues);
        copy_semaphores(&batch->signals, info->pSignalSemaphores, values.signalSemaphoreValueCount,
                        values.pSignalSemaphoreValues);
        for (uint32_t j = 0; j < batch->commands_count; j++)
            batch->commands[j] = info->pCommandBuffers[j];
        submit_batch(batch, info->pNext);
    }
    return submit_fence(queue, fence);
}

static void copy_semaphores2(sim_semaphores *to, const VkSemaphoreSubmitInfo *infos)
{
    for (uint32_t i = 0; i < to->count; i++) {
        to->handles[i] = infos[i].semaphore;
        to->values[i] = infos[i].value;
    }
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo2 *info = &infos[i];
        sim_batch *batch =
            sim_create_batch((sim_queue *)queue, info->waitSemaphoreInfoCount,
                             info->commandBufferInfoCount, info->signalSemaphoreInfoCount);
        copy_semaphores2(&batch->waits, info->pWaitSemaphoreInfos);
        copy_semaphores2(&batch->signals, info->pSignalSemaphoreInfos);
        for (uint32_t j = 0; j < batch->commands_count; j++)
            batch->commands[j] = info->pCommandBufferInfos[j].commandBuffer;
        submit_batch(batch, info->pNext);
    }
    return submit_fence(queue, fence);
}

static VkResult wait_for_device(VkDevice device)
{
    sim_finish(sim_device_of(device));
    return VK_SUCCESS;
}

static VkResult wait_for_queue(VkQueue queue)
{
    sim_finish(sim_device_of(queue));
    return VK_SUCCESS;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    return sim_present(sim_device_of(queue), info);
}

/* Lavapipe would write labels and names into a queue that is not its own. */
static void ignore_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    (void)queue, (void)label;
}

static void ignore_label_end(VkQueue queue)
{
    (void)queue;
}

static VkResult ignore_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *name)
{
    (void)device, (void)name;
    return VK_SUCCESS;
}

static const sim_hook hooks[] = {
    SIM_HOOK(GetDeviceQueue, get_queue),
    SIM_HOOK(GetDeviceQueue2, get_queue2),
    SIM_HOOK(QueueSubmit, submit),
    SIM_HOOK(QueueSubmit2, submit2),
    SIM_HOOK(QueueWaitIdle, wait_for_queue),
    SIM_HOOK(DeviceWaitIdle, wait_for_device),
    SIM_HOOK(QueuePresentKHR, present),
    SIM_HOOK(QueueBeginDebugUtilsLabelEXT, ignore_label),
    SIM_HOOK(QueueInsertDebugUtilsLabelEXT, ignore_label),
    SIM_HOOK(QueueEndDebugUtilsLabelEXT, ignore_label_end),
    SIM_HOOK(SetDebugUtilsObjectNameEXT, ignore_name),
    {0},
};

const sim_trait sim_queues_trait = {
    .hooks = hooks,
    .device_created = create_queues,
    .device_destroyed = sim_stop_engine,
};
