/* What the tests of GPU zones share: a host, and the command buffer and list being recorded. */
#ifndef TESTS_FRAME_GPU_FIXTURE_H
#define TESTS_FRAME_GPU_FIXTURE_H

#include "frame/frames.h"

#define DEFAULTS ((gtally_profiler_params){0})
#define COUNTERS "gpu.time,compute.invocations,samples.passed"

enum { PIXELS = 64 * 64, GROUP = WORK_VK_GROUP_SIZE };

extern test_host *host;
extern VkCommandBuffer commands;
extern gtally_zone_list list;

/* Each of its tests ends by stopping the profiler, and fails if Vulkan was misused. */
TCase *add_gpu_case(Suite *suite, const char *name);

/* A host whose plan is COUNTERS, unless the options have others. The second is under the validation
 * layer, with its checks of synchronization. */
void create_host(test_host_options options);
void use_driver(int driver, test_enabling enabling);

/* A host on the simulated driver, where a dispatch takes DISPATCH_NS and nothing else any time. */
enum { DISPATCH_NS = 1000 };
void use_scripted_clock(void);

/* A list on a new command buffer, or on the last one, which is recorded again. */
void open_list(uint32_t flags);
void reopen_list(uint32_t flags);

/* Ends the list and its command buffer. */
void close_list(void);

void dispatch(uint32_t groups);
void dispatch_in_zone(const char *name, uint32_t groups);

/* Submits an ended command buffer, and waits. */
void run_again(VkCommandBuffer ended);

/* Ends the list, runs it, turns the frame, and gives that. */
const gtally_frame *run_frame(void);

/* From gtally_profiler_next_gpu_frame, until the next call; or NULL. */
const gtally_frame *next_frame(void);

gtally_value value_of(const gtally_frame *frame, const char *zone, const char *counter);

/* It must not be missing. */
double number_of(const gtally_frame *frame, const char *zone, const char *counter);

#endif
