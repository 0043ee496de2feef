#include "thread_traces/cases.h"

sqtt_timeline *begin_timeline(const char *generation, sqtt_params params)
{
    static sqtt_format format;
    static sqtt_timeline timeline;
    ck_assert(sqtt_format_load(generation, &format));
    sqtt_timeline_begin(&timeline, &format, params);
    return &timeline;
}

totals finish_timeline(sqtt_timeline *timeline, uint64_t ticks)
{
    sqtt_timeline_finish(timeline, ticks);
    totals sum = {0};
    for (sqtt_interval interval; sqtt_timeline_next(timeline, &interval);) {
        *(interval.is_gap ? &sum.gap_clocks : &sum.clocks) += interval.end - interval.start;
        sum.waves += interval.is_gap ? 0 : interval.waves_started;
        sum.wave_clocks += interval.is_gap ? 0 : interval.wave_clocks;
    }
    ck_assert_int_eq(timeline->has_gap, sum.gap_clocks > 0);
    return sum;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("thread-traces");
    add_recording_tests(suite);
    add_decoding_tests(suite);
    add_route_tests(suite);
    return suite;
}
