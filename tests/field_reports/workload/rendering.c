/* Draws in dynamic rendering. A scenario's draws have 1, 2, 3... triangles. */
#include "field_reports/workload/scenarios.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct scene {
    work_vk *vk;
    work_vk_target *target;
    VkPipeline pipeline;
    uint32_t draws;
} scene;

static scene create_scene(const work_vk_options *options, uint32_t view_mask)
{
    scene made = {.vk = work_vk_create(options)};
    made.target = work_vk_create_target(
        made.vk, &(work_vk_target_options){.dynamic = true, .views = view_mask ? 3 : 1});
    made.target->view_mask = view_mask;
    made.pipeline = work_vk_graphics_pipeline(made.vk, "cover", 0, made.target, 0);
    return made;
}

static VkCommandBuffer begin_pass(const scene *stage, VkRenderingFlags flags)
{
    VkCommandBuffer commands = work_vk_begin(stage->vk, NULL, 0);
    work_vk_begin_pass(commands, stage->target, flags);
    return commands;
}

static void draw(scene *stage, VkCommandBuffer commands)
{
    work_vk_draw(stage->vk, commands, stage->pipeline, ++stage->draws, 1);
}

static void end_pass_and_save(const scene *stage, VkCommandBuffer commands)
{
    work_vk_end_pass(commands, stage->target);
    work_vk_save_target(commands, stage->target);
}

work_vk *multiview_with_gap(void)
{
    scene stage = create_scene(NULL, 0x5);
    VkCommandBuffer commands = begin_pass(&stage, 0);
    draw(&stage, commands);
    draw(&stage, commands);
    end_pass_and_save(&stage, commands);
    work_vk_run(stage.vk, commands);
    return stage.vk;
}

/* The middle three of five draws are inside the query. */
work_vk *inside_own_query(void)
{
    scene stage = create_scene(&(work_vk_options){.query_features = true}, 0);
    VkQueryPool pool =
        work_vk_create_queries(stage.vk, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                               VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT);
    VkCommandBuffer commands = work_vk_begin(stage.vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    work_vk_begin_pass(commands, stage.target, 0);
    draw(&stage, commands);
    vkCmdBeginQuery(commands, pool, 0, 0);
    for (int i = 0; i < 3; i++)
        draw(&stage, commands);
    vkCmdEndQuery(commands, pool, 0);
    draw(&stage, commands);
    end_pass_and_save(&stage, commands);
    work_vk_run(stage.vk, commands);

    uint64_t vertices;
    WORK_VK_OK(vkGetQueryPoolResults(stage.vk->device, pool, 0, 1, sizeof vertices, &vertices,
                                     sizeof vertices,
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    printf("own query counted %" PRIu64 " vertices\n", vertices);
    return stage.vk;
}

/* One pass in four parts: two in the first buffer, and one in each of two more. */
work_vk *suspend_and_resume(void)
{
    const VkRenderingFlags middle = VK_RENDERING_RESUMING_BIT | VK_RENDERING_SUSPENDING_BIT;
    scene stage = create_scene(NULL, 0);
    VkCommandBuffer buffers[3];
    buffers[0] = begin_pass(&stage, VK_RENDERING_SUSPENDING_BIT);
    draw(&stage, buffers[0]);
    work_vk_end_pass(buffers[0], stage.target);
    work_vk_begin_pass(buffers[0], stage.target, middle);
    buffers[1] = begin_pass(&stage, middle);
    buffers[2] = begin_pass(&stage, VK_RENDERING_RESUMING_BIT);
    for (int i = 0; i < 3; i++) {
        draw(&stage, buffers[i]);
        work_vk_end_pass(buffers[i], stage.target);
    }
    work_vk_save_target(buffers[2], stage.target);
    for (int i = 0; i < 3; i++)
        work_vk_end(buffers[i]);
    work_vk_submit(stage.vk->queue, 3, buffers);
    return stage.vk;
}

work_vk *repeat_secondary_in_pass(void)
{
    scene stage = create_scene(NULL, 0);
    VkCommandBuffer secondary = work_vk_begin_secondary(
        stage.vk, NULL, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, stage.target, 0);
    draw(&stage, secondary);
    work_vk_end(secondary);
    VkCommandBuffer commands =
        begin_pass(&stage, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands, 2, (VkCommandBuffer[]){secondary, secondary});
    end_pass_and_save(&stage, commands);
    work_vk_run(stage.vk, commands);
    return stage.vk;
}

static void labelled_draw(scene *stage, VkCommandBuffer commands, const char *label)
{
    work_vk_begin_label(stage->vk, commands, label);
    draw(stage, commands);
    work_vk_end_label(stage->vk, commands);
}

work_vk *awkward_labels(void)
{
    scene stage = create_scene(NULL, 0);
    VkCommandBuffer first = begin_pass(&stage, 0);
    labelled_draw(&stage, first, "say \"hi\", \\ twice");
    labelled_draw(&stage, first, "broken \xff\xc3 bytes");
    work_vk_begin_label(stage.vk, first, "spanning");
    draw(&stage, first);
    work_vk_end_pass(first, stage.target);
    work_vk_end(first);

    VkCommandBuffer second = begin_pass(&stage, 0);
    draw(&stage, second);
    work_vk_end_label(stage.vk, second);
    draw(&stage, second);
    work_vk_begin_label(stage.vk, second, "left open");
    draw(&stage, second);
    end_pass_and_save(&stage, second);
    work_vk_end(second);
    work_vk_submit(stage.vk->queue, 1, &first);
    work_vk_submit(stage.vk->queue, 1, &second);
    return stage.vk;
}
