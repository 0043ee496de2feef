/* The same work done three ways in one process, in turns, so that all meet the same clocks and
 * load. The process runs under `gputally record`, and only one of its two instances has the layer.
 */
#ifndef TESTS_BENCHMARKS_OVERHEAD_CONTEST_H
#define TESTS_BENCHMARKS_OVERHEAD_CONTEST_H

#include "workloads/work_vulkan.h"

#include <time.h>

typedef enum way { UNTIMED, BY_HAND, BY_LAYER, WAY_COUNT } way;

typedef struct contest {
    work_vk *devices[WAY_COUNT]; /* the first two are the same */
    VkPipeline pipelines[WAY_COUNT];
    bool software;            /* a CPU driver, which gets less work */
    uint64_t measured_events; /* submitted through the layer; the caller counts them */
} contest;

/* One turn. It returns the time that it took. */
typedef double (*contest_turn)(void *user, way turn);

contest contest_open(void);

/* Prints "events N", which the script compares with the run file, and destroys the devices. */
void contest_close(contest *match);

/* Gives each way `rounds` turns, each after one that is not counted, and yields their medians. */
void contest_play(contest_turn turn, void *user, int rounds, double medians_ns[WAY_COUNT]);

/* From before the submit until the queue is idle, so all that the layer adds to it is inside. */
double time_submit_ns(work_vk *vk, VkCommandBuffer commands);

void begin_again(VkCommandBuffer commands);
double clock_ns(clockid_t clock);

#endif
