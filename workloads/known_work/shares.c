/* Thousands of tiny events beside a few long ones, which timestamps between them would distort.
 *
 * A frame has 4 long events of the pipeline "long", 8 of "medium", and `tiny` each of "tiny" and
 * "small", in four rounds. With "apart", each pipeline has a submit of its own, in that order, and
 * those submits' times give the true shares. */
#include "workloads/known_work/scenario.h"

enum { ROUNDS = 4, LONG = 0, MEDIUM, TINY, SMALL, PARTS, ALL_PARTS = (1 << PARTS) - 1 };

typedef struct mixture {
    work_vk *vk;
    const work_vk_target *target; /* NULL for dispatches */
    VkPipeline pipelines[PARTS];
    uint32_t amounts[PARTS]; /* groups or triangles */
    uint32_t costs[PARTS];
    uint32_t tiny_count;
    bool has_barriers;
    bool alternates;
} mixture;

static void add_event(const mixture *mix, VkCommandBuffer commands, unsigned parts, int part)
{
    if (!(parts >> part & 1))
        return;
    (mix->target ? work_vk_draw : work_vk_dispatch)(mix->vk, commands, mix->pipelines[part],
                                                    mix->amounts[part], mix->costs[part]);
    if (mix->has_barriers)
        work_vk_barrier(commands);
}

/* Barriers keep the long dispatches from overlapping others, or their shares would not be defined.
 */
static void add_round(const mixture *mix, VkCommandBuffer commands, unsigned parts)
{
    const uint32_t count = mix->tiny_count / ROUNDS;
    for (int i = 0; i < 3; i++) {
        add_event(mix, commands, parts, i ? MEDIUM : LONG);
        if (!mix->target && !mix->has_barriers && (parts >> (i ? MEDIUM : LONG) & 1))
            work_vk_barrier(commands);
    }
    for (uint32_t i = 0; i < 2 * count; i++)
        add_event(mix, commands, parts, (mix->alternates ? i % 2 : i >= count) ? SMALL : TINY);
    if (!mix->target && !mix->has_barriers && parts >> TINY)
        work_vk_barrier(commands);
}

static void record_frame(const mixture *mix, VkCommandBuffer commands, unsigned parts)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = has_word("reused") ? 0 : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    WORK_VK_OK(vkResetCommandBuffer(commands, 0));
    WORK_VK_OK(vkBeginCommandBuffer(commands, &begin));
    if (mix->target)
        work_vk_begin_pass(commands, mix->target, 0);
    for (int round = 0; round < ROUNDS; round++)
        add_round(mix, commands, parts);
    if (mix->target)
        work_vk_end_pass(commands, mix->target);
    work_vk_insert_label(mix->vk, commands, FRAME_MARKER);
    work_vk_end(commands);
}

static mixture create_mixture(work_vk *vk)
{
    static const char *const names[PARTS] = {"long", "medium", "tiny", "small"};
    const uint32_t cost = number_word("cost", 1000);
    const uint32_t groups = number_word("groups", 8192);
    const uint32_t tiny_groups = number_word("tiny_groups", 1);
    mixture mix = {.vk = vk,
                   .amounts = {groups, groups, tiny_groups, 2 * tiny_groups},
                   .costs = {3 * cost, cost, 1, number_word("small_cost", 1)},
                   .tiny_count = number_word("tiny", 2000),
                   .has_barriers = has_word("barriers") && !has_word("draws"),
                   .alternates = has_word("alternate")};
    if (has_word("draws"))
        mix.target = create_target(vk, (work_vk_target_options){.size = number_word("size", 16)});
    for (uint32_t i = 0; i < PARTS; i++)
        mix.pipelines[i] = mix.target ? work_vk_graphics_pipeline(vk, names[i], i, mix.target, 0)
                                      : work_vk_compute_pipeline(vk, names[i], i);
    return mix;
}

static void shares(work_vk *vk)
{
    const mixture mix = create_mixture(vk);
    const int submits = has_word("apart") ? PARTS : 1;
    VkCommandBuffer buffers[PARTS];
    for (int i = 0; i < submits; i++)
        buffers[i] = work_vk_begin(vk, NULL, 0);
    for (uint32_t frame = 0; frame < number_word("count", 100); frame++) {
        for (int i = 0; i < submits; i++) {
            if (frame == 0 || !has_word("reused"))
                record_frame(&mix, buffers[i], submits == 1 ? ALL_PARTS : 1U << i);
            work_vk_submit(vk->queue, 1, &buffers[i]);
            WORK_VK_OK(vkQueueWaitIdle(vk->queue));
        }
    }
}

const scenario share_scenarios[] = {
    {"shares", shares,
     "[draws|barriers] [alternate] [reused] [apart] [count=100] [tiny=2000] [cost=1000] "
     "[groups=8192] tiny events beside long ones",
     NULL},
    {0}};
