/* Command buffers that run many times, or never. */
#include "workloads/known_work/scenario.h"

/* One indirect dispatch, recorded once and submitted with 1, 2, ... `count` groups, each a frame.
 */
static void resubmitted(work_vk *vk)
{
    const work_vk_buffer *arguments = work_vk_create_buffer(vk, sizeof(VkDispatchIndirectCommand));
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_compute(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), CHEAP);
    vkCmdDispatchIndirect(commands, arguments->handle, 0);
    work_vk_insert_label(vk, commands, FRAME_MARKER);
    work_vk_barrier(commands);
    work_vk_end(commands);
    const uint32_t count = number_word("count", 4);
    for (uint32_t groups = 1; groups <= count; groups++) {
        *(VkDispatchIndirectCommand *)arguments->data = (VkDispatchIndirectCommand){groups, 1, 1};
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

/* Records an indirect dispatch, then a copy that shifts the list of arguments along, so that each
 * execution has one group more than the last, from 1. A result read twice therefore shows. */
static void record_growing_dispatch(work_vk *vk, VkCommandBuffer commands)
{
    enum { EXECUTIONS = 8, STRIDE = sizeof(VkDispatchIndirectCommand) };
    const work_vk_buffer *list = work_vk_create_buffer(vk, (EXECUTIONS + 1) * STRIDE);
    const work_vk_buffer *spare = work_vk_create_buffer(vk, EXECUTIONS * STRIDE);
    VkDispatchIndirectCommand *arguments = list->data;
    for (uint32_t i = 0; i < EXECUTIONS; i++)
        arguments[i] = (VkDispatchIndirectCommand){i + 1, 1, 1};

    work_vk_bind_compute(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), CHEAP);
    vkCmdDispatchIndirect(commands, list->handle, 0);
    vkCmdCopyBuffer(commands, list->handle, spare->handle, 1,
                    &(VkBufferCopy){.srcOffset = STRIDE, .size = spare->bytes});
    work_vk_barrier(commands);
    vkCmdCopyBuffer(commands, spare->handle, list->handle, 1,
                    &(VkBufferCopy){.size = spare->bytes});
    work_vk_barrier(commands);
}

/* A dispatch and two copies, run three times in one submit and then by two more submits with no
 * wait between. The dispatches have 1 to 5 groups. */
static void simultaneous(work_vk *vk)
{
    VkCommandBuffer commands =
        work_vk_begin(vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    record_growing_dispatch(vk, commands);
    work_vk_end(commands);
    work_vk_submit(vk->queue, 3, (VkCommandBuffer[]){commands, commands, commands});
    work_vk_submit(vk->queue, 1, &commands);
    work_vk_submit(vk->queue, 1, &commands);
}

/* A secondary with a dispatch and two copies, executed three times in one call, then in a call of
 * its own, then by another primary. The dispatches have 1 to 5 groups. */
static void repeated_secondary(work_vk *vk)
{
    VkCommandBuffer inner =
        work_vk_begin_secondary(vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL, 0);
    record_growing_dispatch(vk, inner);
    work_vk_end(inner);

    VkCommandBuffer primaries[] = {work_vk_begin(vk, NULL, 0), work_vk_begin(vk, NULL, 0)};
    vkCmdExecuteCommands(primaries[0], 3, (VkCommandBuffer[]){inner, inner, inner});
    vkCmdExecuteCommands(primaries[0], 1, &inner);
    vkCmdExecuteCommands(primaries[1], 1, &inner);
    work_vk_end(primaries[0]);
    work_vk_end(primaries[1]);
    work_vk_submit(vk->queue, 2, primaries);
}

/* Dispatches of 1, 2 and 3 groups, of which the second is in a secondary. */
static void secondary(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer inner = work_vk_begin_secondary(vk, NULL, 0, NULL, 0);
    work_vk_dispatch(vk, inner, sum, 2, CHEAP);
    work_vk_end(inner);

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, sum, 1, CHEAP);
    vkCmdExecuteCommands(commands, 1, &inner);
    work_vk_dispatch(vk, commands, sum, 3, CHEAP);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* Only a dispatch of 2 groups runs. Others are left, freed, or never ended. */
static void unsubmitted(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    record_dispatch(vk, sum, 9);
    VkCommandBuffer freed = record_dispatch(vk, sum, 9);
    vkFreeCommandBuffers(vk->device, vk->pool, 1, &freed);
    work_vk_dispatch(vk, work_vk_begin(vk, NULL, 0), sum, 9, CHEAP);
    run_dispatch(vk, sum, 2);
}

static void record_again(work_vk *vk, VkCommandBuffer commands, VkPipeline sum, uint32_t groups)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    WORK_VK_OK(vkBeginCommandBuffer(commands, &info));
    work_vk_dispatch(vk, commands, sum, groups, CHEAP);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* Dispatches of 1 to 5 groups, from one buffer that is recycled at once, each time in a new way. */
static void rerecorded(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer commands = record_dispatch(vk, sum, 9);
    record_again(vk, commands, sum, 1);
    record_again(vk, commands, sum, 2);
    WORK_VK_OK(vkResetCommandBuffer(commands, VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT));
    record_again(vk, commands, sum, 3);
    WORK_VK_OK(vkResetCommandPool(vk->device, vk->pool, 0));
    record_again(vk, commands, sum, 4);
    vkFreeCommandBuffers(vk->device, vk->pool, 1, &commands);
    run_dispatch(vk, sum, 5);
}

const scenario reuse_scenarios[] = {
    {"resubmitted", resubmitted, "[count=4] one buffer submitted again and again", NULL},
    {"simultaneous", simultaneous, "one buffer pending five times at once", NULL},
    {"secondary", secondary, "a secondary between two dispatches", NULL},
    {"repeated-secondary", repeated_secondary, "a secondary run five times outside a pass", NULL},
    {"unsubmitted", unsubmitted, "buffers that never run, beside one that does", NULL},
    {"rerecorded", rerecorded, "one buffer, reset and recorded again", NULL},
    {0}};
