/* Render passes of every shape. */
#include "workloads/known_work/scenario.h"

/* One pass whose three subpasses draw 1, 2 and 3 triangles; then a copy. */
static void subpasses(work_vk *vk)
{
    enum { COUNT = 3 };
    const work_vk_target *target =
        work_vk_create_target(vk, &(work_vk_target_options){.subpasses = COUNT});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    for (uint32_t i = 0; i < COUNT; i++) {
        if (i > 0)
            vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
        work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, "paint", i, target, i), i + 1,
                     CHEAP);
    }
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
}

/* A dispatch of 1 group; a pass in three parts that draw 1, 2 and 3 triangles; a copy; a dispatch
 * of 2 groups. With "split" each part has a command buffer of its own. All is submitted `count`
 * times. */
static void suspended(work_vk *vk)
{
    enum { PARTS = 3 };
    static const VkRenderingFlags flags[PARTS] = {
        VK_RENDERING_SUSPENDING_BIT, VK_RENDERING_RESUMING_BIT | VK_RENDERING_SUSPENDING_BIT,
        VK_RENDERING_RESUMING_BIT};
    const work_vk_target *target = create_target(vk, (work_vk_target_options){.dynamic = true});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);

    VkCommandBuffer buffers[PARTS] = {work_vk_begin(vk, NULL, 0)};
    uint32_t last = 0;
    work_vk_dispatch(vk, buffers[0], sum, 1, CHEAP);
    for (uint32_t part = 0; part < PARTS; part++) {
        if (part > 0 && has_word("split")) {
            work_vk_end(buffers[last++]);
            buffers[last] = work_vk_begin(vk, NULL, 0);
        }
        work_vk_begin_pass(buffers[last], target, flags[part]);
        work_vk_draw(vk, buffers[last], paint, part + 1, CHEAP);
        work_vk_end_pass(buffers[last], target);
    }
    work_vk_save_target(buffers[last], target);
    work_vk_dispatch(vk, buffers[last], sum, 2, CHEAP);
    work_vk_barrier(buffers[last]);
    work_vk_end(buffers[last]);
    for (uint32_t left = number_word("count", 1); left > 0; left--) {
        work_vk_submit(vk->queue, last + 1, buffers);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

/* A pass of `views` views that draws 1, 2 and 3 triangles; a copy; a dispatch of 1 group. With
 * "secondary" the draws are in a secondary buffer. */
static void multiview(work_vk *vk)
{
    const work_vk_target *target =
        create_target(vk, (work_vk_target_options){.views = number_word("views", 2)});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    const bool secondary = has_word("secondary");

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    VkCommandBuffer inner = secondary ? work_vk_begin_secondary(vk, NULL, 0, target, 0) : commands;
    work_vk_begin_pass(commands, target,
                       secondary ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0);
    for (uint32_t triangles = 1; triangles <= 3; triangles++)
        work_vk_draw(vk, inner, paint, triangles, CHEAP);
    if (secondary) {
        work_vk_end(inner);
        vkCmdExecuteCommands(commands, 1, &inner);
    }
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 1, CHEAP);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* A pass that executes a secondary with draws of 1 and 2 triangles and one with a draw of 3; then
 * a copy. With "reused" the second is for simultaneous use and runs twice. All is submitted `count`
 * times. */
static void pass_secondaries(work_vk *vk)
{
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    const bool reused = has_word("reused");

    VkCommandBuffer first = work_vk_begin_secondary(vk, NULL, 0, target, 0);
    work_vk_draw(vk, first, paint, 1, CHEAP);
    work_vk_draw(vk, first, paint, 2, CHEAP);
    work_vk_end(first);
    VkCommandBuffer second = work_vk_begin_secondary(
        vk, NULL, reused ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT : 0, target, 0);
    work_vk_draw(vk, second, paint, 3, CHEAP);
    work_vk_end(second);

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands, reused ? 3 : 2, (VkCommandBuffer[]){first, second, second});
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_end(commands);
    for (uint32_t left = number_word("count", 1); left > 0; left--) {
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

/* One pass with `count` draws of 1, 2, 1, ... triangles on a target 8 pixels a side; a copy. */
static void long_pass(work_vk *vk)
{
    const uint32_t count = number_word("count", 1500);
    const work_vk_target *target =
        create_target(vk, (work_vk_target_options){.size = 8, .views = number_word("views", 1)});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_bind_graphics(vk, commands, work_vk_graphics_pipeline(vk, "paint", 0, target, 0),
                          CHEAP);
    for (uint32_t i = 0; i < count; i++)
        vkCmdDraw(commands, 3 * (1 + i % 2), 1, 0, 0);
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
}

const scenario pass_scenarios[] = {
    {"subpasses", subpasses, "a render pass with three subpasses", NULL},
    {"suspended", suspended, "[split] [count=1] dynamic rendering, suspended and resumed", NULL},
    {"multiview", multiview, "[dynamic] [secondary] [views=2] a multiview pass", NULL},
    {"pass-secondaries", pass_secondaries, "[dynamic] [reused] [count=1] secondaries in a pass",
     NULL},
    {"long-pass", long_pass, "[dynamic] [count=1500] [views=1] many draws in one pass", NULL},
    {0}};
