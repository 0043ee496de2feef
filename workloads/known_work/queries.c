/* A program with queries of its own. It prints their results, which a layer must not change. */
#include "workloads/known_work/scenario.h"

#include <inttypes.h>
#include <stdio.h>

static const work_vk_options with_queries = {.query_features = true};

static uint64_t read_query(work_vk *vk, VkQueryPool pool, uint32_t query)
{
    uint64_t result = 0;
    WORK_VK_OK(vkGetQueryPoolResults(vk->device, pool, query, 1, sizeof result, &result,
                                     sizeof result,
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return result;
}

/* Dispatches of 1, 2, 3 and 4 groups. Its statistics query holds the middle two. */
static void own_statistics(work_vk *vk)
{
    VkQueryPool pool =
        work_vk_create_queries(vk, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                               VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 1, CHEAP);
    vkCmdBeginQuery(commands, pool, 0, 0);
    vkCmdDispatch(commands, 2, 1, 1);
    vkCmdDispatch(commands, 3, 1, 1);
    vkCmdEndQuery(commands, pool, 0);
    vkCmdDispatch(commands, 4, 1, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
    printf("own invocations %" PRIu64 "\n", read_query(vk, pool, 0));
}

/* A pass with draws of 1, 2 and 3 triangles, then a copy. Its occlusion query holds the second
 * draw or, with "around", the whole pass. */
static void own_occlusion(work_vk *vk)
{
    const bool around = has_word("around");
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    VkQueryPool pool = work_vk_create_queries(vk, VK_QUERY_TYPE_OCCLUSION, 1, 0);

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    if (around)
        vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, paint, 1, CHEAP);
    if (!around)
        vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    work_vk_draw(vk, commands, paint, 2, CHEAP);
    if (!around)
        vkCmdEndQuery(commands, pool, 0);
    work_vk_draw(vk, commands, paint, 3, CHEAP);
    work_vk_end_pass(commands, target);
    if (around)
        vkCmdEndQuery(commands, pool, 0);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
    printf("own samples %" PRIu64 "\n", read_query(vk, pool, 0));
}

/* Dispatches of 1 and 2 groups, between two timestamps. */
static void own_timestamps(work_vk *vk)
{
    VkQueryPool pool = work_vk_create_queries(vk, VK_QUERY_TYPE_TIMESTAMP, 2, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 2);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 1, CHEAP);
    vkCmdDispatch(commands, 2, 1, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
    printf("own clock %s\n", read_query(vk, pool, 1) > read_query(vk, pool, 0) ? "ran" : "stood");
}

const scenario query_scenarios[] = {
    {"own-statistics", own_statistics, "a pipeline statistics query", &with_queries},
    {"own-occlusion", own_occlusion, "[dynamic] [around] an occlusion query", &with_queries},
    {"own-timestamps", own_timestamps, "two timestamps", NULL},
    {0}};
