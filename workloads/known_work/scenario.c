#include "workloads/known_work/scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

work_vk_target *create_target(work_vk *vk, work_vk_target_options options)
{
    options.dynamic |= has_word("dynamic");
    return work_vk_create_target(vk, &options);
}

VkCommandBuffer record_dispatch(work_vk *vk, VkPipeline pipeline, uint32_t groups)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, pipeline, groups, CHEAP);
    work_vk_barrier(commands);
    work_vk_end(commands);
    return commands;
}

void run_dispatch(work_vk *vk, VkPipeline pipeline, uint32_t groups)
{
    VkCommandBuffer commands = record_dispatch(vk, pipeline, groups);
    work_vk_submit(vk->queue, 1, &commands);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
}

void print_checksum(work_vk *vk)
{
    printf("checksum %016" PRIx64 "\n", work_vk_checksum(vk));
    fflush(stdout);
}

void sleep_ms(uint32_t duration_ms)
{
    struct timespec left = {duration_ms / 1000, duration_ms % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0)
        continue;
}
