/* What the frame profiler's tests share. A failure here fails the test. */
#ifndef TESTS_FRAME_FRAMES_H
#define TESTS_FRAME_FRAMES_H

#include "session/host.h"
#include "support/suite.h"

void add_cpu_tests(Suite *suite);
void add_statistics_tests(Suite *suite);
void add_gpu_tests(Suite *suite);
void add_rerun_tests(Suite *suite);
void add_secondary_tests(Suite *suite);
void add_span_tests(Suite *suite);
void add_device_tests(Suite *suite);
void add_streamed_tests(Suite *suite);
void add_unlinked_tests(Suite *suite);
void add_newest_validation_tests(Suite *suite);
void add_any_order_tests(Suite *suite);
void add_run_tests(Suite *suite);

/* Both begin the first frame. `params` needs no struct_size, and no device. */
void start_profiler(gtally_profiler_params params);
void start_profiler_on(const test_host *host, bool with_plan, gtally_profiler_params params);

/* Ends a frame, and begins the next. */
void turn_frame(void);

/* The last finished frame, until the next call for that side. */
const gtally_frame *last_frame(gtally_side side);

/* The first zone of that name. */
const gtally_zone_info *zone_named(const gtally_frame *frame, const char *name);

/* Its zones as "a(b c) d". A name has '<' before it if the zone is from an earlier frame, and '>'
 * after it if it goes on into a later one. */
const char *outline(const gtally_frame *frame);

gtally_zone_list begin_zone_list(VkCommandBuffer commands, uint32_t flags);

/* allocations.c: how often the host library or a plugin has asked for memory. */
unsigned long count_allocations(void);

#endif
