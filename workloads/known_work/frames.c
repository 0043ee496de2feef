/* Frames with no window. */
#include "workloads/known_work/scenario.h"

#include <stdio.h>

static void create_file(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file || fclose(file) != 0)
        work_vk_require(VK_ERROR_UNKNOWN, path);
}

/* Ends an open buffer, and with it the frame. */
static void run_to_end_of_frame(work_vk *vk, VkCommandBuffer commands)
{
    const bool on_queue = has_word("queue");
    if (!on_queue)
        work_vk_insert_label(vk, commands, FRAME_MARKER);
    work_vk_run(vk, commands);
    if (on_queue)
        work_vk_insert_queue_label(vk, vk->queue, FRAME_MARKER);
}

/* Frame N, from 0, is one submit: a dispatch of N + 1 groups in the label "frame N". It begins by
 * making the file "start" or "stop" if that word's number is N, and by sleeping `pause` ms. With
 * "queue" the frame's marker is a queue label. */
static void frames(work_vk *vk)
{
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    const uint32_t count = number_word("count", 8);
    for (uint32_t frame = 0; frame < count; frame++) {
        if (frame == number_word("start", UINT32_MAX))
            create_file("start");
        if (frame == number_word("stop", UINT32_MAX))
            create_file("stop");
        sleep_ms(number_word("pause", 0));

        char label[32];
        snprintf(label, sizeof label, "frame %u", frame);
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        work_vk_begin_label(vk, commands, label);
        work_vk_dispatch(vk, commands, sum, frame + 1, CHEAP);
        work_vk_end_label(vk, commands);
        work_vk_barrier(commands);
        run_to_end_of_frame(vk, commands);
        vkFreeCommandBuffers(vk->device, vk->pool, 1, &commands);
    }
}

/* Frames that are all alike, each recorded afresh: in "Simulate" a dispatch of 2 groups; in
 * "Render" a pass that draws 1 triangle, and a copy. Both shaders run `cost` rounds. */
static void steady_frames(work_vk *vk)
{
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});
    VkPipeline sum = work_vk_compute_pipeline(vk, "sum", 0);
    VkPipeline paint = work_vk_graphics_pipeline(vk, "paint", 0, target, 0);
    const uint32_t cost = number_word("cost", CHEAP);
    for (uint32_t left = number_word("count", 12); left > 0; left--) {
        sleep_ms(number_word("pause", 0));
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        work_vk_begin_label(vk, commands, "Simulate");
        work_vk_dispatch(vk, commands, sum, 2, cost);
        work_vk_end_label(vk, commands);
        work_vk_begin_label(vk, commands, "Render");
        work_vk_begin_pass(commands, target, 0);
        work_vk_draw(vk, commands, paint, 1, cost);
        work_vk_end_pass(commands, target);
        work_vk_save_target(commands, target);
        work_vk_end_label(vk, commands);
        run_to_end_of_frame(vk, commands);
        vkFreeCommandBuffers(vk->device, vk->pool, 1, &commands);
    }
}

const scenario frame_scenarios[] = {
    {"frames", frames, "[count=8] [pause=0] [queue] [start=N] [stop=N] growing frames", NULL},
    {"steady-frames", steady_frames, "[count=12] [pause=0] [queue] [cost=2] frames all alike",
     NULL},
    {0}};
