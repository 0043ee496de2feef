/* Ways to submit and reuse command buffers on one queue. */
#include "field_reports/workload/scenarios.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

VkCommandBuffer record_dispatches(work_vk *vk, VkPipeline pipeline, VkCommandBufferUsageFlags usage,
                                  uint32_t count)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, usage);
    work_vk_bind_compute(vk, commands, pipeline ? pipeline : work_vk_compute_pipeline(vk, "sum", 0),
                         1);
    for (uint32_t groups = 1; groups <= count; groups++)
        vkCmdDispatch(commands, groups, 1, 1);
    work_vk_end(commands);
    return commands;
}

static work_vk *run_ten_dispatches(const work_vk_options *options)
{
    work_vk *vk = work_vk_create(options);
    VkCommandBuffer commands = record_dispatches(vk, NULL, 0, 10);
    work_vk_submit(vk->queue, 1, &commands);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    return vk;
}

work_vk *ten_dispatches(void)
{
    return run_ten_dispatches(NULL);
}

work_vk *exit_abruptly(void)
{
    ten_dispatches();
    exit(EXIT_SUCCESS);
}

work_vk *on_second_adapter(void)
{
    work_vk *vk = run_ten_dispatches(&(work_vk_options){.adapter = 1});
    VkPhysicalDevicePCIBusInfoPropertiesEXT place = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        .pNext = &place};
    vkGetPhysicalDeviceProperties2(vk->physical, &head);
    printf("ran on 0000:%02x:00.0\n", place.pciBus);
    return vk;
}

work_vk *in_german(void)
{
    setlocale(LC_ALL, "de_DE.UTF-8");
    work_vk *vk = ten_dispatches();
    printf("one and a half is %.1f\n", 1.5);
    return vk;
}

work_vk *resubmit(void)
{
    work_vk *vk = work_vk_create(NULL);
    VkCommandBuffer plain = record_dispatches(vk, NULL, 0, 2);
    for (int i = 0; i < 100; i++) {
        work_vk_submit(vk->queue, 1, &plain);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
    VkCommandBuffer shared =
        record_dispatches(vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, 2);
    work_vk_submit(vk->queue, 2, (VkCommandBuffer[]){shared, shared});
    return vk;
}

/* It fills a buffer, as compiling a shader under a memory checker takes long. */
work_vk *free_secondary_first(void)
{
    work_vk *vk = work_vk_create(NULL);
    VkCommandBuffer secondary =
        work_vk_begin_secondary(vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL, 0);
    work_vk_begin_label(vk, secondary, "inner");
    vkCmdFillBuffer(secondary, work_vk_create_buffer(vk, 1 << 16)->handle, 0, VK_WHOLE_SIZE, 7);
    work_vk_end_label(vk, secondary);
    work_vk_end(secondary);

    VkCommandBuffer primaries[2];
    for (int i = 0; i < 2; i++) {
        primaries[i] = work_vk_begin(vk, NULL, 0);
        vkCmdExecuteCommands(primaries[i], 1, &secondary);
        work_vk_barrier(primaries[i]);
        work_vk_end(primaries[i]);
    }
    work_vk_submit(vk->queue, 1, &primaries[0]);
    work_vk_submit(vk->queue, 1, &primaries[1]);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    vkFreeCommandBuffers(vk->device, vk->pool, 1, &secondary);
    WORK_VK_OK(vkResetCommandBuffer(primaries[0], 0));
    vkFreeCommandBuffers(vk->device, vk->pool, 2, primaries);
    return vk;
}

void submit_behind_gate(VkQueue queue, VkCommandBuffer commands, VkSemaphore gate)
{
    const VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = 1,
        .pWaitSemaphoreInfos =
            &(VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                     .semaphore = gate,
                                     .value = 1,
                                     .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT},
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos =
            &(VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                         .commandBuffer = commands},
    };
    WORK_VK_OK(vkQueueSubmit2(queue, 1, &info, VK_NULL_HANDLE));
}

void release_gate(const work_vk *vk, VkSemaphore gate)
{
    const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, 1};
    WORK_VK_OK(vkSignalSemaphore(vk->device, &info));
}

/* A thousand dispatches are submitted before the first can run, so waiting for a slot would hang.
 */
work_vk *hold_back(void)
{
    work_vk *vk = work_vk_create(NULL);
    VkSemaphore gate = work_vk_create_timeline(vk);
    VkPipeline pipeline = work_vk_compute_pipeline(vk, "sum", 0);
    for (int i = 0; i < 100; i++)
        submit_behind_gate(vk->queue, record_dispatches(vk, pipeline, 0, 10), gate);
    release_gate(vk, gate);
    return vk;
}
