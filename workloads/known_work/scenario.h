/* A scenario of `known-work`. The comment on each lists its events, which tests rely on. Targets
 * are 64 pixels a side, and a work group has 64 invocations. */
#ifndef WORKLOADS_KNOWN_WORK_SCENARIO_H
#define WORKLOADS_KNOWN_WORK_SCENARIO_H

#include "workloads/work_vulkan.h"

#include <stddef.h>

enum { CHEAP = 2 }; /* the cost of work whose time does not matter */

#define FRAME_MARKER "gputally.frame"

typedef struct scenario {
    const char *name;
    void (*run)(work_vk *vk);
    const char *summary;
    const work_vk_options *options; /* NULL for the defaults */
} scenario;

/* The families. Each ends with an entry that has no name. */
extern const scenario command_scenarios[], pass_scenarios[], reuse_scenarios[], submit_scenarios[],
    query_scenarios[], process_scenarios[], device_scenarios[], label_scenarios[],
    frame_scenarios[], timing_scenarios[], regression_scenarios[], total_scenarios[],
    share_scenarios[], hardware_scenarios[];

/* The words after the scenario's name: whether one is there, and the value of a NAME=NUMBER. */
bool has_word(const char *word);
uint32_t number_word(const char *name, uint32_t fallback);

/* Dynamic if the word "dynamic" was given. */
work_vk_target *create_target(work_vk *vk, work_vk_target_options options);

/* An ended primary buffer that holds one dispatch. */
VkCommandBuffer record_dispatch(work_vk *vk, VkPipeline pipeline, uint32_t groups);

/* Submits such a buffer and waits. */
void run_dispatch(work_vk *vk, VkPipeline pipeline, uint32_t groups);

/* Main does this after `run`, so only a scenario that never returns needs it. */
void print_checksum(work_vk *vk);

void sleep_ms(uint32_t duration_ms);

#endif
