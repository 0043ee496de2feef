/* The parts of the suite for thread traces, and what they share. */
#ifndef TESTS_THREAD_TRACES_CASES_H
#define TESTS_THREAD_TRACES_CASES_H

#include "common/sqtt/timeline.h"
#include "support/rows.h"
#include "support/suite.h"

void add_recording_tests(Suite *suite);
void add_decoding_tests(Suite *suite);
void add_route_tests(Suite *suite);

/* The one timeline, begun afresh for a generation such as "gfx11". */
sqtt_timeline *begin_timeline(const char *generation, sqtt_params params);

/* Of the intervals that are no gap. */
typedef struct totals {
    uint64_t waves;
    uint64_t wave_clocks;
    uint64_t clocks;
    uint64_t gap_clocks;
} totals;

totals finish_timeline(sqtt_timeline *timeline, uint64_t ticks);

#endif
