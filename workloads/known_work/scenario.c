#include "workloads/known_work/scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

test_vk_target *create_target(test_vk *vk, test_vk_target_options options)
{
    options.dynamic |= has_word("dynamic");
    return test_vk_create_target(vk, &options);
}

VkCommandBuffer record_dispatch(test_vk *vk, VkPipeline pipeline, uint32_t groups)
{
    VkCommandBuffer commands = test_vk_begin(vk, NULL, 0);
    test_vk_dispatch(vk, commands, pipeline, groups, CHEAP);
    test_vk_barrier(commands);
    test_vk_end(commands);
    return commands;
}

void run_dispatch(test_vk *vk, VkPipeline pipeline, uint32_t groups)
{
    VkCommandBuffer commands = record_dispatch(vk, pipeline, groups);
    test_vk_submit(vk->queue, 1, &commands);
    TEST_VK_OK(vkQueueWaitIdle(vk->queue));
}

void print_checksum(test_vk *vk)
{
    printf("checksum %016" PRIx64 "\n", test_vk_checksum(vk));
    fflush(stdout);
}

void sleep_ms(uint32_t duration_ms)
{
    struct timespec left = {duration_ms / 1000, duration_ms % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0)
        continue;
}
