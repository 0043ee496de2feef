/* What timing every dispatch costs the GPU, beside one timestamp a dispatch written by hand. */
#include "benchmarks/overhead/contest.h"
#include "benchmarks/overhead/measurements.h"

#include <stdio.h>

enum { ROUNDS = 31, COST = 1 };

typedef struct shape {
    uint32_t groups;
    bool barriers;
} shape;

typedef struct trial {
    contest *match;
    uint32_t dispatches;
    VkCommandBuffer buffers[WAY_COUNT];
} trial;

static VkCommandBuffer record(const trial *self, way turn, shape work)
{
    work_vk *vk = self->match->devices[turn];
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    VkQueryPool pool = VK_NULL_HANDLE;
    if (turn == BY_HAND) {
        pool = work_vk_create_queries(vk, VK_QUERY_TYPE_TIMESTAMP, self->dispatches, 0);
        vkCmdResetQueryPool(commands, pool, 0, self->dispatches);
    }
    work_vk_bind_compute(vk, commands, self->match->pipelines[turn], COST);
    for (uint32_t i = 0; i < self->dispatches; i++) {
        vkCmdDispatch(commands, work.groups, 1, 1);
        if (pool)
            vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, i);
        if (work.barriers)
            work_vk_barrier(commands);
    }
    work_vk_end(commands);
    return commands;
}

static double take_turn(void *user, way turn)
{
    trial *self = user;
    self->match->measured_events += turn == BY_LAYER ? self->dispatches : 0;
    return time_submit_ns(self->match->devices[turn], self->buffers[turn]) / self->dispatches;
}

static void compare(contest *match, shape work)
{
    trial self = {.match = match, .dispatches = match->software ? 200 : 2000};
    for (way i = 0; i < WAY_COUNT; i++)
        self.buffers[i] = record(&self, i, work);
    double ns[WAY_COUNT];
    contest_play(take_turn, &self, ROUNDS, ns);
    printf("  %5u groups, %-12s untimed %7.0f  by hand %7.0f  layer %7.0f  ratio %.3f\n",
           work.groups, work.barriers ? "barriers" : "no barriers", ns[UNTIMED], ns[BY_HAND],
           ns[BY_LAYER], ns[BY_LAYER] / ns[BY_HAND]);
}

int measure_gpu_time(char **words)
{
    (void)words;
    contest match = contest_open();
    const uint32_t small = match.software ? 1 : 64;
    const uint32_t large = match.software ? 64 : 16384;
    printf("  on %s\n", match.devices[0]->properties.deviceName);
    compare(&match, (shape){small, false});
    compare(&match, (shape){small, true});
    compare(&match, (shape){large, false});
    compare(&match, (shape){large, true});
    contest_close(&match);
    return 0;
}
