/* gpu-work SCENARIO [SECONDS]: the work that verify.py measures. On a CPU it is scaled down. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { GROUP_SIZE = 256, WARP_SIZE = 32, DISPATCH_COUNT = 20 };

typedef struct bench {
    kernels all;
    uint32_t shrink;
    double seconds;
} bench;

static void dispatch(const bench *on, VkCommandBuffer commands, const char *name, kernel which,
                     uint32_t group_size, uint32_t groups, uint32_t rounds)
{
    work_vk_begin_label(on->all.vk, commands, name);
    kernels_dispatch(&on->all, commands, kernels_pipeline(&on->all, name, which, group_size),
                     groups, rounds);
    work_vk_end_label(on->all.vk, commands);
}

static void add_arithmetic(const bench *on, VkCommandBuffer commands)
{
    dispatch(on, commands, "arithmetic", KERNEL_ARITHMETIC, GROUP_SIZE, 8192 / on->shrink, 400);
}

static void add_over_buffer(const bench *on, VkCommandBuffer commands, const char *name,
                            kernel which)
{
    dispatch(on, commands, name, which, GROUP_SIZE, on->all.elements / GROUP_SIZE, 0);
}

/* They take from 150 us up on an H100. It prints the name, groups and warps. */
static void add_one_of_twenty(const bench *on, VkCommandBuffer commands, uint32_t index)
{
    const uint32_t group_size = 64 * (1 + index % 7);
    const uint32_t groups = 4099 + 531 * index;
    const uint32_t rounds = (7 + index) * (8192 * 256 * 20 / (groups * group_size));
    char name[16];
    snprintf(name, sizeof name, "d%02u", index);
    dispatch(on, commands, name, KERNEL_ARITHMETIC, group_size, groups / on->shrink, rounds);
    printf("%s %u %u\n", name, groups / on->shrink, groups / on->shrink * group_size / WARP_SIZE);
}

/* With no barrier, so that left alone they overlap. */
static void twenty(const bench *on)
{
    VkCommandBuffer commands = work_vk_begin(on->all.vk, NULL, 0);
    for (uint32_t i = 0; i < DISPATCH_COUNT; i++)
        add_one_of_twenty(on, commands, i);
    work_vk_run(on->all.vk, commands);
}

static void twenty_alone(const bench *on)
{
    for (uint32_t i = 0; i < DISPATCH_COUNT; i++) {
        VkCommandBuffer commands = work_vk_begin(on->all.vk, NULL, 0);
        add_one_of_twenty(on, commands, i);
        usleep(5000);
        work_vk_run(on->all.vk, commands);
    }
}

static const work_vk_target *create_target(const bench *on)
{
    return work_vk_create_target(on->all.vk,
                                 &(work_vk_target_options){.size = on->shrink > 1 ? 16 : 1024});
}

/* The draws cover 1024 x 1024 pixels once and twice. */
static void bounds(const bench *on)
{
    work_vk *vk = on->all.vk;
    const work_vk_target *target = create_target(on);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    add_over_buffer(on, commands, "link", KERNEL_LINK);
    work_vk_barrier(commands);
    add_over_buffer(on, commands, "copy", KERNEL_COPY);
    work_vk_barrier(commands);
    dispatch(on, commands, "chase", KERNEL_CHASE, WARP_SIZE, 128, 1000);
    work_vk_barrier(commands);
    add_arithmetic(on, commands);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, "draw", 0, target, 0), 1, 100);
    work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, "draw twice", 1, target, 0), 2, 100);
    work_vk_end_pass(commands, target);
    work_vk_run(vk, commands);
}

/* Many triangles over one pixel. */
static void vertices(const bench *on)
{
    work_vk *vk = on->all.vk;
    const work_vk_target *target = work_vk_create_target(vk, &(work_vk_target_options){.size = 1});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, "vertices", 0, target, 0),
                 200000 / on->shrink, 0);
    work_vk_end_pass(commands, target);
    work_vk_run(vk, commands);
}

/* Twenty in one render pass, again and again. */
static void draws(const bench *on)
{
    work_vk *vk = on->all.vk;
    const work_vk_target *target = create_target(on);
    VkPipeline pipeline = work_vk_graphics_pipeline(vk, "draw", 0, target, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    for (uint32_t i = 0; i < DISPATCH_COUNT; i++)
        work_vk_draw(vk, commands, pipeline, 1, 30 + 7 * i);
    work_vk_end_pass(commands, target);
    work_vk_end(commands);
    for (int round = 0; round < 10; round++) {
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    }
}

static void tiled(const bench *on)
{
    VkCommandBuffer commands = work_vk_begin(on->all.vk, NULL, 0);
    dispatch(on, commands, "tiled", KERNEL_TILED, 128, 131072 / on->shrink, 1000);
    work_vk_run(on->all.vk, commands);
}

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The GPU idles between dispatches, so that their edges show in a series. */
static void steady(const bench *on)
{
    work_vk *vk = on->all.vk;
    const VkCommandBuffer turns[] = {work_vk_begin(vk, NULL, 0), work_vk_begin(vk, NULL, 0),
                                     work_vk_begin(vk, NULL, 0)};
    add_arithmetic(on, turns[0]);
    add_over_buffer(on, turns[1], "copy", KERNEL_COPY);
    /* So few warps that all begin and end together. */
    dispatch(on, turns[2], "marker", KERNEL_ARITHMETIC, WARP_SIZE, 8, 40000 / on->shrink);
    for (size_t i = 0; i < 3; i++)
        work_vk_end(turns[i]);
    const double end = now_seconds() + on->seconds;
    for (size_t turn = 0; now_seconds() < end; turn++) {
        work_vk_submit(vk->queue, 1, &turns[turn % 3]);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
        usleep(400);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const bench *);
    } scenarios[] = {{"twenty", twenty}, {"twenty-alone", twenty_alone}, {"bounds", bounds},
                     {"draws", draws},   {"vertices", vertices},         {"tiled", tiled},
                     {"steady", steady}};
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        work_vk *vk = work_vk_create(NULL);
        const uint32_t shrink = vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 4096 : 1;
        const bench on = {kernels_create(vk, (1U << 30) / KERNEL_ELEMENT_BYTES / shrink), shrink,
                          argc > 2 ? strtod(argv[2], NULL) : 1};
        scenarios[i].run(&on);
        work_vk_destroy(vk);
        return EXIT_SUCCESS;
    }
    fputs("usage: gpu-work twenty | twenty-alone | bounds | draws | vertices | tiled | steady "
          "[SECONDS]\n",
          stderr);
    return 2;
}
