/* Work that a word makes slightly worse, for the regression check to find. */
#include "workloads/known_work/scenario.h"

#include <stdio.h>

enum { LABELS = 20, DRAW_EVERY = 5, WEIGHTS = 4 };

/* Frames of the labels "stage 0" to "stage 19". Every fifth has a pass with one draw, and the
 * others one dispatch; their costs are from 1 to 4. The shader of stage `slow` runs `percent` more
 * rounds, which changes its time and none of its counts. */
static void twenty_labels(work_vk *vk)
{
    const bool on_cpu = vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint32_t groups = on_cpu ? 8 : 8192;
    const uint32_t rounds = number_word("rounds", on_cpu ? 500 : 2000);
    const work_vk_target *target =
        create_target(vk, (work_vk_target_options){.size = on_cpu ? 16 : 128});
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    for (uint32_t stage = 0; stage < LABELS; stage++) {
        uint32_t cost = (stage % WEIGHTS + 1) * rounds;
        if (stage == number_word("slow", LABELS))
            cost += cost * number_word("percent", 2) / 100;
        char label[32];
        snprintf(label, sizeof label, "stage %u", stage);
        work_vk_begin_label(vk, commands, label);
        if (stage % DRAW_EVERY == DRAW_EVERY - 1) {
            work_vk_begin_pass(commands, target, 0);
            work_vk_draw(vk, commands, paint, 1, cost);
            work_vk_end_pass(commands, target);
        } else {
            work_vk_dispatch(vk, commands, sum, groups, cost);
        }
        work_vk_end_label(vk, commands);
        work_vk_barrier(commands);
    }
    work_vk_insert_label(vk, commands, FRAME_MARKER);
    work_vk_end(commands);
    for (uint32_t left = number_word("count", 40); left > 0; left--) {
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

/* One dispatch of 50,000 groups in each of those labels. Stage `extra` has one group more. */
static void million_groups(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    for (uint32_t stage = 0; stage < LABELS; stage++) {
        char label[32];
        snprintf(label, sizeof label, "stage %u", stage);
        work_vk_begin_label(vk, commands, label);
        work_vk_dispatch(vk, commands, sum,
                         1000000 / LABELS + (stage == number_word("extra", LABELS)), 0);
        work_vk_end_label(vk, commands);
    }
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

const scenario regression_scenarios[] = {
    {"twenty-labels", twenty_labels, "[count=40] [slow=N] [percent=2] [rounds=N] 20 stages", NULL},
    {"million-groups", million_groups, "[extra=N] a million work groups in 20 stages", NULL},
    {0}};
