/* What timing by label or submit adds to a frame of 5 ms with 10 labels. */
#include "benchmarks/overhead/contest.h"
#include "benchmarks/overhead/measurements.h"

#include <stdio.h>

enum { ROUNDS = 151, LABELS = 10, DISPATCHES_A_LABEL = 10, TUNING_STEPS = 24 };
static const double frame_ns = 5e6;

typedef struct trial {
    contest *match;
    uint32_t groups;
    uint32_t cost;
    VkQueryPool pool;
    VkCommandBuffer buffers[WAY_COUNT];
} trial;

/* By hand, a timestamp stands before the first label and after each. */
static void record(const trial *self, way turn)
{
    const work_vk *vk = self->match->devices[turn];
    VkCommandBuffer commands = self->buffers[turn];
    begin_again(commands);
    if (turn == BY_HAND) {
        vkCmdResetQueryPool(commands, self->pool, 0, LABELS + 1);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self->pool, LABELS);
    }
    work_vk_bind_compute(vk, commands, self->match->pipelines[turn], self->cost);
    for (uint32_t label = 0; label < LABELS; label++) {
        char text[16];
        snprintf(text, sizeof text, "pass %u", label);
        work_vk_begin_label(vk, commands, text);
        for (uint32_t i = 0; i < DISPATCHES_A_LABEL; i++)
            vkCmdDispatch(commands, self->groups, 1, 1);
        work_vk_end_label(vk, commands);
        if (turn == BY_HAND)
            vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self->pool, label);
        work_vk_barrier(commands);
    }
    work_vk_end(commands);
}

static double take_turn(void *user, way turn)
{
    trial *self = user;
    record(self, turn);
    self->match->measured_events += turn == BY_LAYER ? LABELS * DISPATCHES_A_LABEL : 0;
    return time_submit_ns(self->match->devices[turn], self->buffers[turn]);
}

static void tune_cost(trial *self)
{
    double cost = 100;
    for (int step = 0; step < TUNING_STEPS; step++) {
        self->cost = (uint32_t)cost + 1;
        cost *= (1 + frame_ns / take_turn(self, UNTIMED)) / 2;
    }
}

int measure_frame(char **words)
{
    (void)words;
    contest match = contest_open();
    trial self = {.match = &match,
                  .groups = match.software ? 2 : 4096,
                  .pool = work_vk_create_queries(match.devices[BY_HAND], VK_QUERY_TYPE_TIMESTAMP,
                                                 LABELS + 1, 0)};
    for (way i = 0; i < WAY_COUNT; i++) {
        self.buffers[i] = work_vk_begin(match.devices[i], NULL, 0);
        work_vk_end(self.buffers[i]);
    }
    tune_cost(&self);
    double ns[WAY_COUNT];
    contest_play(take_turn, &self, ROUNDS, ns);
    printf("  untimed %.3f ms  by hand %+.2f %%  layer %+.2f %%\n", ns[UNTIMED] / 1e6,
           100 * (ns[BY_HAND] / ns[UNTIMED] - 1), 100 * (ns[BY_LAYER] / ns[UNTIMED] - 1));
    contest_close(&match);
    return 0;
}
