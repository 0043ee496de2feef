/* Traces that the tests write. Loop tests take RDNA 3 for an even `_i`, and RDNA 4 for an odd. */
#include "simulated/traits/amd/sqtt_writing.h"
#include "thread_traces/cases.h"

#include <sys/param.h>

#define GENERATION (_i % 2 ? "gfx12" : "gfx11")
#define VERSION (3U + _i % 2)

enum { INTERVAL = 4096 };

static void add(sqtt_timeline *timeline, sqtt_writer *writer)
{
    const size_t length = sqtt_end(writer);
    sqtt_timeline_add_engine(timeline, writer->bytes, length);
    free(writer->bytes);
}

/* Waves one after another, each an interval long. */
static void put_waves(sqtt_writer *writer, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        sqtt_put_wave(writer, 0, i, true);
        sqtt_put_wave(writer, INTERVAL, i, false);
    }
}

typedef struct life {
    uint64_t start;
    uint64_t end;
} life;

enum { ENGINES = 3, WAVES = 600, PLACES = 40 };

static void put_random_waves(sqtt_writer *writer, life *lives, unsigned *seed,
                             uint32_t longest_step)
{
    life *running[PLACES] = {0};
    uint64_t time = 0;
    for (int started = 0, ended = 0; ended < WAVES;) {
        const uint32_t place = (uint32_t)rand_r(seed) % PLACES;
        if (!running[place] && started == WAVES)
            continue;
        const uint64_t step = (uint64_t)rand_r(seed) % (rand_r(seed) % 4 ? 24 : longest_step);
        time += step;
        sqtt_put_wave(writer, step, place * 51, !running[place]);
        if (running[place]) {
            running[place]->end = time;
            running[place] = NULL;
            ended++;
        } else {
            running[place] = &lives[started++];
            running[place]->start = time;
        }
    }
}

/* The later rounds last long enough for the intervals to double several times. */
START_TEST(intervals_equal_a_plain_sum_over_the_waves)
{
    static life lives[ENGINES * WAVES];
    unsigned seed = (unsigned)_i;
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){0});
    for (size_t engine = 0; engine < ENGINES; engine++) {
        sqtt_writer writer = sqtt_begin(VERSION);
        put_random_waves(&writer, &lives[engine * WAVES], &seed, 100U << (2 * _i + engine));
        add(timeline, &writer);
    }
    sqtt_timeline_finish(timeline, 0);
    uint64_t reached = 0;
    uint64_t waves = 0;
    for (sqtt_interval got; sqtt_timeline_next(timeline, &got); reached = got.end) {
        uint64_t started = 0;
        uint64_t clocks = 0;
        for (const life *wave = lives; wave < lives + COUNT_OF(lives); wave++) {
            started += wave->start >= got.start && wave->start < got.end;
            if (wave->end > got.start && wave->start < got.end)
                clocks += MIN(wave->end, got.end) - MAX(wave->start, got.start);
        }
        if (got.start != reached || got.is_gap || got.waves_started != started ||
            got.wave_clocks != clocks)
            ck_abort_msg("the interval from %ju is wrong", (uintmax_t)got.start);
        waves += started;
    }
    ck_assert_uint_eq(waves, COUNT_OF(lives));
}
END_TEST

START_TEST(markers_line_the_engines_up)
{
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){.is_marked = true});
    for (uint64_t lead = 10000; lead < 100000; lead += 50000) {
        sqtt_writer writer = sqtt_begin(VERSION);
        sqtt_put_marker(&writer, lead);
        sqtt_put_real_time(&writer, 123456789);
        put_waves(&writer, 1);
        sqtt_put_marker(&writer, 100);
        sqtt_wait(&writer, lead);
        add(timeline, &writer);
    }
    const totals found = finish_timeline(timeline, 0);
    ck_assert_uint_eq(found.wave_clocks, 2 * (uint64_t)INTERVAL);
    ck_assert_uint_eq(found.clocks, INTERVAL + 100 + 1);
}
END_TEST

enum { UNFINISHED, LOST, UNKNOWN, STARTED_TWICE, SECOND_HEADER, HALF_A_TOKEN, FULL, FAULTS };

/* One engine is whole for 10 intervals, and the other fails after 4. */
START_TEST(a_fault_leaves_a_gap_from_there_on)
{
    const int fault = _i / 2;
    sqtt_writer whole = sqtt_begin(VERSION);
    sqtt_writer faulty = sqtt_begin(VERSION);
    put_waves(&whole, 10);
    put_waves(&faulty, 4);
    if (fault == UNFINISHED || fault == STARTED_TWICE)
        sqtt_put_wave(&faulty, 0, 7, true);
    if (fault == LOST)
        sqtt_put_loss(&faulty);
    if (fault == UNKNOWN || fault == SECOND_HEADER)
        sqtt_put(&faulty, fault == UNKNOWN ? 0x7 : 0x11 | VERSION << 7, 64);
    if (fault < HALF_A_TOKEN && fault != UNFINISHED) {
        sqtt_put_wave(&faulty, 0, 7, true);
        sqtt_put_wave(&faulty, INTERVAL, 7, false);
    }
    while ((fault == HALF_A_TOKEN && faulty.nibbles % 64 != 60) ||
           (fault == FULL && faulty.nibbles < 2048 - 64))
        sqtt_put(&faulty, 0, 4);
    if (fault == HALF_A_TOKEN)
        sqtt_put(&faulty, 0x0c, 16);

    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){.buffer_bytes = 1024});
    add(timeline, &whole);
    add(timeline, &faulty);
    const totals found = finish_timeline(timeline, 0);
    ck_assert_uint_eq(found.waves, 8);
    ck_assert_uint_eq(found.wave_clocks, 8 * (uint64_t)INTERVAL);
    ck_assert_uint_eq(found.gap_clocks, 6 * INTERVAL + 1);
}
END_TEST

START_TEST(an_end_with_no_start_leaves_a_gap_until_then)
{
    sqtt_writer writer = sqtt_begin(VERSION);
    put_waves(&writer, 2);
    sqtt_put_wave(&writer, 0, 99, false);
    put_waves(&writer, 3);
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){0});
    add(timeline, &writer);
    const totals found = finish_timeline(timeline, 0);
    ck_assert_uint_eq(found.gap_clocks, 2 * (uint64_t)INTERVAL);
    ck_assert_uint_eq(found.waves, 3);
}
END_TEST

/* An interval takes 200 ticks, and the work took 2000. */
START_TEST(a_trace_that_is_all_cut_gets_its_length_from_the_fixed_clock)
{
    const bool has_real_time = _i >= 2;
    sqtt_writer writer = sqtt_begin(VERSION);
    for (uint64_t ticks = 5000; ticks < 5800; ticks += 200) {
        if (has_real_time)
            sqtt_put_real_time(&writer, ticks);
        put_waves(&writer, 1);
    }
    sqtt_put_wave(&writer, 0, 7, true);
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){0});
    add(timeline, &writer);
    const totals found = finish_timeline(timeline, 2000);
    ck_assert_uint_eq(found.waves, has_real_time ? 4 : 0);
    if (has_real_time)
        ck_assert_double_eq_tol((double)found.gap_clocks, 6 * INTERVAL, 2);
}
END_TEST

START_TEST(another_version_or_no_trace_is_all_gap)
{
    sqtt_writer writer = sqtt_begin(VERSION + 1);
    put_waves(&writer, 3);
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){0});
    add(timeline, &writer);
    ck_assert_uint_eq(finish_timeline(timeline, 0).clocks, 0);
    ck_assert_uint_eq(finish_timeline(begin_timeline(GENERATION, (sqtt_params){0}), 0).clocks, 0);
}
END_TEST

/* 48 bits on RDNA 3. On RDNA 4 it is 40, and then a byte if that starts with a 1. */
START_TEST(a_long_start_is_one_wave)
{
    sqtt_writer writer = sqtt_begin(VERSION);
    sqtt_put(&writer, 0x1c | UINT64_C(0xff) << 40, 48);
    sqtt_put_wave(&writer, 10, 0, false);
    sqtt_timeline *timeline = begin_timeline(GENERATION, (sqtt_params){0});
    add(timeline, &writer);
    const totals found = finish_timeline(timeline, 0);
    ck_assert(found.waves == 1 && found.wave_clocks == 10 && !found.gap_clocks);
}
END_TEST

void add_decoding_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "decoding");
    tcase_add_loop_test(tests, intervals_equal_a_plain_sum_over_the_waves, 0, 8);
    tcase_add_loop_test(tests, markers_line_the_engines_up, 0, 2);
    tcase_add_loop_test(tests, a_fault_leaves_a_gap_from_there_on, 0, 2 * FAULTS);
    tcase_add_loop_test(tests, an_end_with_no_start_leaves_a_gap_until_then, 0, 2);
    tcase_add_loop_test(tests, a_trace_that_is_all_cut_gets_its_length_from_the_fixed_clock, 0, 4);
    tcase_add_loop_test(tests, another_version_or_no_trace_is_all_gap, 0, 2);
    tcase_add_loop_test(tests, a_long_start_is_one_wave, 0, 2);
}
