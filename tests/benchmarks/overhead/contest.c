#include "benchmarks/overhead/contest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROUNDS = 512 };

contest contest_open(void)
{
    contest match = {.devices[BY_LAYER] = work_vk_create(NULL)};
    unsetenv("GPUTALLY_ENABLE");
    match.devices[UNTIMED] = match.devices[BY_HAND] = work_vk_create(NULL);
    for (way i = 0; i < WAY_COUNT; i++)
        match.pipelines[i] = work_vk_compute_pipeline(match.devices[i], "work", 0);
    match.software = match.devices[0]->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return match;
}

void contest_close(contest *match)
{
    printf("events %" PRIu64 "\n", match->measured_events);
    work_vk_destroy(match->devices[UNTIMED]);
    work_vk_destroy(match->devices[BY_LAYER]);
}

static int compare_times(const void *left, const void *right)
{
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

void contest_play(contest_turn turn, void *user, int rounds, double medians_ns[WAY_COUNT])
{
    static double times_ns[WAY_COUNT][MAX_ROUNDS];
    rounds = rounds < MAX_ROUNDS ? rounds : MAX_ROUNDS;
    for (int round = 0; round < rounds; round++) {
        for (way i = 0; i < WAY_COUNT; i++) {
            /* The first pays for switching the GPU from the other device. */
            turn(user, i);
            times_ns[i][round] = turn(user, i);
        }
    }
    for (way i = 0; i < WAY_COUNT; i++) {
        qsort(times_ns[i], (size_t)rounds, sizeof(double), compare_times);
        medians_ns[i] = times_ns[i][rounds / 2];
    }
}

double time_submit_ns(work_vk *vk, VkCommandBuffer commands)
{
    const double start_ns = clock_ns(CLOCK_MONOTONIC);
    work_vk_submit(vk->queue, 1, &commands);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    return clock_ns(CLOCK_MONOTONIC) - start_ns;
}

void begin_again(VkCommandBuffer commands)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    WORK_VK_OK(vkBeginCommandBuffer(commands, &info));
}

double clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}
