#include "shader/jobs.h"

#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct batch {
    gtally_shader_job_work work;
    void *user_data;
    uint32_t count;
    atomic_uint next_job;
    atomic_uint next_item;
} batch;

uint32_t gtally_shader_job_count(uint32_t wanted)
{
    cpu_set_t cores;
    if (!wanted)
        wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return wanted < GTALLY_MAX_JOBS ? wanted : GTALLY_MAX_JOBS;
}

static void *take_items(void *argument)
{
    batch *shared = argument;
    const uint32_t job = shared->next_job++;
    for (uint32_t item; (item = shared->next_item++) < shared->count;)
        shared->work(shared->user_data, job, item);
    return NULL;
}

void gtally_shader_jobs_run(uint32_t jobs, uint32_t count, gtally_shader_job_work work,
                            void *user_data)
{
    batch shared = {.work = work, .user_data = user_data, .count = count};
    pthread_t threads[GTALLY_MAX_JOBS];
    uint32_t started = 0;
    while (started + 1 < jobs && started + 1 < count &&
           pthread_create(&threads[started], NULL, take_items, &shared) == 0)
        started++;
    take_items(&shared);
    while (started)
        pthread_join(threads[--started], NULL);
}

uint64_t gtally_thread_cpu_ns(void)
{
    return gtally_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}
