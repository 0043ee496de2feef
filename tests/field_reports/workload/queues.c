/* Work for the queues that only the simulated driver has. */
#include "field_reports/workload/scenarios.h"

work_vk *on_two_queues_at_once(void)
{
    work_vk *vk = work_vk_create(&(work_vk_options){.queue_count = 2});
    VkSemaphore gate = work_vk_create_timeline(vk);
    VkCommandBuffer commands =
        record_dispatches(vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 1);
    submit_behind_gate(vk->queues[0].handle, commands, gate);
    submit_behind_gate(vk->queues[1].handle, commands, gate);
    release_gate(vk, gate);
    return vk;
}

static void add_flagged_queue(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    (void)vk;
    VkDeviceQueueCreateInfo *queues = user;
    const uint32_t family = queues[1].queueFamilyIndex;
    queues[0] = queues[1] = info->pQueueCreateInfos[0];
    queues[1].queueFamilyIndex = family;
    queues[1].flags = VK_DEVICE_QUEUE_CREATE_PROTECTED_BIT;
    info->queueCreateInfoCount = 2;
    info->pQueueCreateInfos = queues;
}

/* One workgroup on the plain queue, then two on the flagged one. */
static work_vk *run_with_flagged_queue(uint32_t family)
{
    VkDeviceQueueCreateInfo queues[2] = {[1].queueFamilyIndex = family};
    VkPhysicalDeviceProtectedMemoryFeatures features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES, NULL, VK_TRUE};
    work_vk *vk = work_vk_create(
        &(work_vk_options){.features = &features, .amend = add_flagged_queue, .user = queues});
    const VkDeviceQueueInfo2 which = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, queues[1].flags,
                                      family, 0};
    VkQueue flagged;
    vkGetDeviceQueue2(vk->device, &which, &flagged);

    VkPipeline pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    work_vk_submit(vk->queue, 1, (VkCommandBuffer[]){record_dispatches(vk, pipeline, 0, 1)});
    VkCommandBuffer commands = work_vk_begin(vk, work_vk_create_pool(vk, family), 0);
    work_vk_dispatch(vk, commands, pipeline, 2, 1);
    work_vk_end(commands);
    work_vk_submit(flagged, 1, &commands);
    return vk;
}

work_vk *on_flagged_queue(void)
{
    return run_with_flagged_queue(1);
}

/* Both queues are number 0 of family 0: only the flag tells them apart. */
work_vk *on_flagged_twin(void)
{
    return run_with_flagged_queue(0);
}

/* Twice over: a copy on every family, and a dispatch of family + 1 workgroups where it can run. */
work_vk *on_every_family(void)
{
    work_vk *vk = work_vk_create(&(work_vk_options){.every_family = true});
    VkPipeline pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    const VkBufferCopy region = {.size = 1 << 16};
    for (const work_vk_queue *queue = vk->queues; queue < vk->queues + vk->queue_count; queue++) {
        VkCommandBuffer commands = work_vk_begin(vk, work_vk_create_pool(vk, queue->family), 0);
        vkCmdCopyBuffer(commands, work_vk_create_buffer(vk, region.size)->handle,
                        work_vk_create_buffer(vk, region.size)->handle, 1, &region);
        if (queue->flags & VK_QUEUE_COMPUTE_BIT)
            work_vk_dispatch(vk, commands, pipeline, queue->family + 1, 1);
        work_vk_end(commands);
        for (int i = 0; i < 2; i++) {
            work_vk_submit(queue->handle, 1, &commands);
            WORK_VK_OK(vkQueueWaitIdle(queue->handle));
        }
    }
    return vk;
}
