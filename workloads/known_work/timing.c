/* Events whose times are in the proportion 1:20:5, with the labels "one", "twenty" and "five".
 * There are `count` rounds, so that a reader can pass over compiling and other programs' load. */
#include "workloads/known_work/scenario.h"

typedef struct share {
    const char *label;
    uint32_t weight;
} share;

/* A weight of 1 takes from some tenths of a millisecond to a few. */
typedef struct scale {
    uint32_t size;
    uint32_t draw_cost;
    uint32_t groups;
    uint32_t dispatch_cost;
} scale;

enum { SHARES = 3 };
static const share shares[SHARES] = {{"one", 1}, {"twenty", 20}, {"five", 5}};

static scale scale_for(const work_vk *vk)
{
    /* Lavapipe ends a loop after 65,535 rounds. The work must outweigh its fixed cost for each
     * group and each dispatch, which the sanitizers raise to most of a millisecond. */
    if (vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return (scale){.size = 64, .draw_cost = 200, .groups = 24, .dispatch_cost = 3000};
    return (scale){.size = 256, .draw_cost = 2000, .groups = 8192, .dispatch_cost = 2000};
}

static void submit_rounds(work_vk *vk, VkCommandBuffer commands)
{
    work_vk_end(commands);
    for (uint32_t left = number_word("count", 15); left > 0; left--) {
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

static void timed_draws(work_vk *vk)
{
    const scale work = scale_for(vk);
    const work_vk_target *target = create_target(vk, (work_vk_target_options){.size = work.size});
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    for (size_t i = 0; i < SHARES; i++) {
        work_vk_begin_label(vk, commands, shares[i].label);
        work_vk_draw(vk, commands, paint, 1, shares[i].weight * work.draw_cost);
        work_vk_end_label(vk, commands);
    }
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    submit_rounds(vk, commands);
}

/* The dispatches follow a pass that draws 1 cheap triangle. */
static void timed_dispatches(work_vk *vk)
{
    const scale work = scale_for(vk);
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, "paint", 0, target, 0), 1, CHEAP);
    work_vk_end_pass(commands, target);
    for (size_t i = 0; i < SHARES; i++) {
        work_vk_begin_label(vk, commands, shares[i].label);
        work_vk_dispatch(vk, commands, sum, work.groups, shares[i].weight * work.dispatch_cost);
        work_vk_end_label(vk, commands);
    }
    work_vk_barrier(commands);
    submit_rounds(vk, commands);
}

const scenario timing_scenarios[] = {
    {"timed-draws", timed_draws, "[dynamic] [count=15] draws that cost 1:20:5", NULL},
    {"timed-dispatches", timed_dispatches, "[count=15] dispatches of 1:20:5 after a pass", NULL},
    {0}};
