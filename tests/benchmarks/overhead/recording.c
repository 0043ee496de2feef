/* What timing every dispatch costs the threads that record, beside a timestamp written by hand. */
#include "benchmarks/overhead/contest.h"
#include "benchmarks/overhead/measurements.h"

#include <pthread.h>
#include <stdio.h>

enum { ROUNDS = 15, MAX_THREADS = 8 };

typedef struct trial trial;

typedef struct recorder {
    trial *owner;
    way turn;
    VkCommandBuffer commands;
    VkQueryPool pool;
    double cpu_ns;
} recorder;

struct trial {
    contest *match;
    uint32_t threads;
    uint32_t dispatches;
    pthread_barrier_t start;
    recorder recorders[WAY_COUNT][MAX_THREADS];
};

static void *record(void *argument)
{
    recorder *self = argument;
    const contest *match = self->owner->match;
    const uint32_t dispatches = self->owner->dispatches;
    pthread_barrier_wait(&self->owner->start);

    const double start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    begin_again(self->commands);
    if (self->pool)
        vkCmdResetQueryPool(self->commands, self->pool, 0, dispatches);
    work_vk_bind_compute(match->devices[self->turn], self->commands, match->pipelines[self->turn],
                         0);
    for (uint32_t i = 0; i < dispatches; i++) {
        vkCmdDispatch(self->commands, 1, 1, 1);
        if (self->pool)
            vkCmdWriteTimestamp(self->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self->pool,
                                i);
    }
    work_vk_end(self->commands);
    self->cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    return NULL;
}

/* The buffers are run too, untimed, so that the layer recycles its queries as in a real program. */
static double take_turn(void *user, way turn)
{
    trial *self = user;
    recorder *recorders = self->recorders[turn];
    const uint32_t count = self->threads;
    pthread_t threads[MAX_THREADS];
    for (uint32_t i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, record, &recorders[i]) != 0)
            work_vk_require(VK_ERROR_OUT_OF_HOST_MEMORY, "pthread_create");
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);

    double cpu_ns = 0;
    for (uint32_t i = 0; i < count; i++) {
        cpu_ns += recorders[i].cpu_ns;
        time_submit_ns(self->match->devices[turn], recorders[i].commands);
    }
    self->match->measured_events += turn == BY_LAYER ? count * self->dispatches : 0;
    return cpu_ns / (count * self->dispatches);
}

static recorder create_recorder(trial *owner, way turn)
{
    work_vk *vk = owner->match->devices[turn];
    recorder made = {.owner = owner,
                     .turn = turn,
                     .commands = work_vk_begin(vk, work_vk_create_pool(vk, vk->family), 0)};
    work_vk_end(made.commands);
    if (turn == BY_HAND)
        made.pool = work_vk_create_queries(vk, VK_QUERY_TYPE_TIMESTAMP, owner->dispatches, 0);
    return made;
}

static void compare(contest *match, uint32_t threads)
{
    trial self = {.match = match, .threads = threads, .dispatches = match->software ? 500 : 4000};
    pthread_barrier_init(&self.start, NULL, threads);
    for (way i = 0; i < WAY_COUNT; i++)
        for (uint32_t thread = 0; thread < threads; thread++)
            self.recorders[i][thread] = create_recorder(&self, i);
    double ns[WAY_COUNT];
    contest_play(take_turn, &self, ROUNDS, ns);
    pthread_barrier_destroy(&self.start);
    printf("  %u thread%s untimed %5.0f  by hand %5.0f  layer %5.0f  ratio %.2f\n", threads,
           threads > 1 ? "s" : " ", ns[UNTIMED], ns[BY_HAND], ns[BY_LAYER],
           ns[BY_LAYER] / ns[BY_HAND]);
}

int measure_recording(char **words)
{
    (void)words;
    contest match = contest_open();
    compare(&match, 1);
    compare(&match, MAX_THREADS);
    contest_close(&match);
    return 0;
}
