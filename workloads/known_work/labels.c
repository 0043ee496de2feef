/* Labels and names. */
#include "workloads/known_work/scenario.h"

/* Dispatches, by label and groups:
 *     (none) 1    Scene 2    Scene/Shadows 3, 4    Scene/Light 5    Scene 6    Post 7, 8, 9
 * "Post" opens in one buffer, covers a secondary, and closes in the next submit. */
static void labels(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer inner = work_vk_begin_secondary(vk, NULL, 0, NULL, 0);
    work_vk_dispatch(vk, inner, sum, 8, CHEAP);
    work_vk_end(inner);

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, sum, 1, CHEAP);
    work_vk_begin_label(vk, commands, "Scene");
    vkCmdDispatch(commands, 2, 1, 1);
    work_vk_begin_label(vk, commands, "Shadows");
    vkCmdDispatch(commands, 3, 1, 1);
    work_vk_insert_label(vk, commands, "a marker, which opens nothing");
    vkCmdDispatch(commands, 4, 1, 1);
    work_vk_end_label(vk, commands);
    work_vk_begin_label(vk, commands, "Light");
    vkCmdDispatch(commands, 5, 1, 1);
    work_vk_end_label(vk, commands);
    vkCmdDispatch(commands, 6, 1, 1);
    work_vk_end_label(vk, commands);
    work_vk_begin_label(vk, commands, "Post");
    vkCmdDispatch(commands, 7, 1, 1);
    vkCmdExecuteCommands(commands, 1, &inner);
    work_vk_run(vk, commands);

    commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, sum, 9, CHEAP);
    work_vk_end_label(vk, commands);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* Dispatches, by label and groups: Upload 1, Upload/Decode 2, (none) 3. "Upload" is the queue's. */
static void queue_labels(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    work_vk_begin_queue_label(vk, vk->queue, "Upload");
    run_dispatch(vk, sum, 1);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_label(vk, commands, "Decode");
    work_vk_dispatch(vk, commands, sum, 2, CHEAP);
    work_vk_end_label(vk, commands);
    work_vk_run(vk, commands);
    work_vk_end_queue_label(vk, vk->queue);
    run_dispatch(vk, sum, 3);
}

/* A dispatch of 1 group in a label with no text, and one of 2 outside it. */
static void empty_label(work_vk *vk)
{
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_label(vk, commands, "");
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), 1, CHEAP);
    work_vk_end_label(vk, commands);
    vkCmdDispatch(commands, 2, 1, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* Labels whose edges cross a pass's. "Outer" holds the load and a draw of 1 triangle, "Inner" draws
 * of 2 and 3, and "Late" a draw of 4, the store and a copy. */
static void pass_labels(work_vk *vk)
{
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_label(vk, commands, "Outer");
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, paint, 1, CHEAP);
    work_vk_end_label(vk, commands);
    work_vk_begin_label(vk, commands, "Inner");
    work_vk_draw(vk, commands, paint, 2, CHEAP);
    work_vk_draw(vk, commands, paint, 3, CHEAP);
    work_vk_end_label(vk, commands);
    work_vk_begin_label(vk, commands, "Late");
    work_vk_draw(vk, commands, paint, 4, CHEAP);
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_end_label(vk, commands);
    work_vk_run(vk, commands);
}

/* Dispatches of 1 to 5 groups, with pipelines: "blur"; one named "late" only after it has run; one
 * unnamed; another unnamed; and a twin of the first unnamed one. */
static void pipelines(work_vk *vk)
{
    static const uint32_t variants[] = {0, 1, 2, 3, 2};
    for (uint32_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        VkPipeline pipeline = work_vk_compute_pipeline(vk, i == 0 ? "blur" : NULL, variants[i]);
        run_dispatch(vk, pipeline, i + 1);
        if (i == 1)
            work_vk_name_pipeline(vk, pipeline, "late");
    }
}

const scenario label_scenarios[] = {
    {"labels", labels, "nested labels, and one that spans submits", NULL},
    {"queue-labels", queue_labels, "a queue's label around a command buffer's", NULL},
    {"empty-label", empty_label, "a label with no text", NULL},
    {"pass-labels", pass_labels, "[dynamic] labels that cross a pass's edges", NULL},
    {"pipelines", pipelines, "named and unnamed pipelines", NULL},
    {0}};
