/* The default sampling, in which short events share timestamps. On the simulated driver's scripted
 * clock a timestamp takes far longer than a tiny event, as on a real GPU. */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TIMESTAMP_NS 2800
#define ROUND_NS 100
#define QUOTED(text) #text
#define DIGITS(number) QUOTED(number)
#define GPU \
    "DRIVER_ID=4 TICKS_PER_ROUND=" DIGITS(ROUND_NS) " TICKS_PER_TIMESTAMP=" DIGITS(TIMESTAMP_NS)
#define SHARES "known-work shares groups=8 cost=100 count=" DIGITS(FRAMES)
#define FRAMES 8

enum { LONG, MEDIUM, TINY, SMALL, PARTS };

static const struct {
    const char *name;
    int events;    /* in a frame */
    double rounds; /* of each dispatch */
} parts[PARTS] = {
    {"long", 4, 8 * 300}, {"medium", 8, 8 * 100}, {"tiny", 2000, 1}, {"small", 2000, 2}};

static void record(const char *options, const char *program)
{
    test_assert_no_violation(
        test_run_ok("gputally record %s -o run.gtally -- %s", options, program).err);
}

static double number_of(const json_t *row, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(row, key)), "no number %s", key);
    return json_number_value(json_object_get(row, key));
}

static double selected(const char *sql)
{
    return strtod(test_run_ok("sqlite3 run.gtally '%s'", sql).out, NULL);
}

static bool is_estimated(const json_t *row, const char *counter)
{
    return json_object_get(json_object_get(row, "quality"), counter);
}

static double true_time_ns(int part, const char *words)
{
    const int vertices = strstr(words, "draws") ? 3 : 1;
    return FRAMES * parts[part].events * parts[part].rounds * vertices * ROUND_NS;
}

static double true_total_ns(const char *words)
{
    double total_ns = 0;
    for (int i = 0; i < PARTS; i++)
        total_ns += true_time_ns(i, words);
    return total_ns;
}

static const json_t *measure_shares(const char *words)
{
    char program[128];
    snprintf(program, sizeof program, SHARES " %s", words);
    test_simulate(GPU);
    record("", program);
    return test_report_rows("run.gtally");
}

static const char *const mixtures[] = {"", "reused", "barriers", "draws size=1",
                                       "draws size=1 reused"};

START_TEST(tiny_events_beside_long_ones_get_their_shares)
{
    const json_t *rows = measure_shares(mixtures[_i]);
    for (int i = 0; i < PARTS; i++) {
        const json_t *row = test_row_with(rows, "pipeline", parts[i].name);
        const double true_ns = true_time_ns(i, mixtures[_i]);
        ck_assert_int_eq(row_integer(row, "events"), FRAMES * parts[i].events);
        ck_assert_double_eq_tol(test_row_value(row, "gpu.time"), true_ns, 0.1 * true_ns);
    }
    const double total_ns = true_total_ns(mixtures[_i]);
    ck_assert_double_eq_tol(test_rows_sum(rows, "gpu.time"), total_ns, 0.02 * total_ns);
}

/* No timestamp can tell two tiny pipelines apart where they take turns, but their sum is known. */
START_TEST(margins_cover_pipelines_that_take_turns)
{
    const json_t *rows = measure_shares(_i ? "alternate reused" : "alternate");
    double tiny_ns = 0;
    for (int i = 0; i < PARTS; i++) {
        const json_t *row = test_row_with(rows, "pipeline", parts[i].name);
        const double true_ns = true_time_ns(i, "");
        const double time_ns = test_row_value(row, "gpu.time");
        ck_assert_double_eq_tol(time_ns, true_ns,
                                i < TINY ? 0.03 * true_ns : number_of(row, "margin_ns"));
        ck_assert(i < TINY || is_estimated(row, "gpu.time"));
        tiny_ns += i < TINY ? 0 : time_ns;
    }
    const double true_ns = true_time_ns(TINY, "") + true_time_ns(SMALL, "");
    ck_assert_double_eq_tol(tiny_ns, true_ns, 0.1 * true_ns);
}

/* The driver's log counts the timestamps, of which each submit's first and last delay nothing. */
START_TEST(few_timestamps_are_written_and_the_run_says_what_they_added)
{
    test_simulate("LOG=log");
    measure_shares(_i ? "alternate reused" : "alternate");
    const double written = strtod(test_run_ok("grep -c WriteTimestamp log").out, NULL);
    ck_assert_double_lt(written, 0.05 * FRAMES * 4012);
    const double added_ns = (written - 2 * FRAMES) * TIMESTAMP_NS;
    ck_assert_double_eq_tol(selected("SELECT added_ns FROM overheads"), added_ns, 0.15 * added_ns);
}

START_TEST(every_event_is_listed_with_exact_counts_and_a_marked_time)
{
    test_simulate(GPU);
    record("", "known-work shares groups=8 cost=100 count=1 tiny=1000");
    const json_t *rows = test_report_rows("--by event run.gtally");
    assert_row_count(rows, 2012);
    const json_t *last = json_array_get(rows, 2011);
    ck_assert_str_eq(test_row_text(last, "pipeline"), "small");
    ck_assert(is_estimated(last, "gpu.time") && !is_estimated(last, "direct.groups"));
    assert_value(last, "direct.groups", 2);
    const json_t *total = json_array_get(test_report_rows("--by total run.gtally"), 0);
    assert_value(total, "direct.groups", 12 * 8 + 1000 + 2 * 1000);
    ck_assert(!is_estimated(total, "gpu.time"));
    ck_assert_ptr_null(strstr(test_run_ok("gputally report run.gtally").out, "direct."));
    test_assert_contains(test_run_ok("gputally report -s light run.gtally").out, "direct.");
}

/* The second program's events are long, and the third's window follows thousands of short ones. */
static const struct {
    const char *options;
    const char *program;
    size_t events;
} timed_whole[] = {
    {"", "known-work shares groups=8 cost=100 count=3 tiny=100", 3 * 212},
    {"", "known-work shares groups=8 cost=600 count=150 tiny=0", 150 * 12},
    {"--frames 20", "known-work shares groups=8 cost=100 count=22 tiny=100", 212},
    {"--submits 20", "known-work shares groups=8 cost=100 count=22 tiny=100", 212},
    {"--sample event", "known-work shares groups=8 cost=100 count=1 tiny=1000", 2012},
};

START_TEST(each_event_is_timed_where_that_is_cheap_or_asked_for)
{
    test_simulate(GPU);
    record(timed_whole[_i].options, timed_whole[_i].program);
    const json_t *rows = test_report_rows("--by event run.gtally");
    assert_row_count(rows, timed_whole[_i].events);
    size_t estimates = 0;
    for (size_t i = 0; i < timed_whole[_i].events; i++)
        estimates += is_estimated(json_array_get(rows, i), "gpu.time");
    ck_assert_uint_eq(estimates, 0);
}

START_TEST(overview_takes_its_counts_in_a_second_pass)
{
    test_simulate(GPU);
    const json_t *rows = test_stat_rows(NULL, "-s overview -- " SHARES);
    const json_t *tiny = test_row_with(rows, "pipeline", "tiny");
    assert_value(tiny, "compute.invocations", FRAMES * 2000 * GROUP_INVOCATIONS);
    ck_assert(!is_estimated(tiny, "compute.invocations"));
    ck_assert_double_eq_tol(test_row_value(tiny, "gpu.time"), true_time_ns(TINY, ""),
                            0.1 * true_time_ns(TINY, ""));
}

START_TEST(a_chosen_pipeline_alone_is_measured_and_keeps_its_positions)
{
    test_simulate("DRIVER_ID=4 TICKS_PER_ROUND=" DIGITS(ROUND_NS));
    record("--pipeline 'med*'", "known-work shares groups=8 cost=100 count=1 tiny=40");
    const json_t *rows = test_report_rows("--by event run.gtally");
    assert_row_count(rows, 8);
    for (int i = 0; i < 8; i++) {
        const json_t *row = json_array_get(rows, i);
        ck_assert_int_eq(row_integer(row, "position"), i / 2 * 23 + 1 + i % 2);
        assert_value(row, "gpu.time", parts[MEDIUM].rounds * ROUND_NS);
    }
}

/* With no cache lavapipe compiles for milliseconds, at a dispatch that then takes microseconds. */
START_TEST(compiling_is_taken_out_of_a_pipeline_that_runs_once)
{
    test_use_driver(_i);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    record("", "known-work frames count=1");
    const json_t *rows = test_report_rows("run.gtally");
    assert_row_count(rows, 2);
    ck_assert_str_eq(test_row_text(json_array_get(rows, 1), "kind"), "compiling");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 1), "gpu.time"), 0);
    ck_assert_double_gt(test_row_value(json_array_get(rows, 0), "gpu.time"), 0);
}

/* Each has thousands of events, so the rest of it runs with timestamps shared. */
static const char *const scenarios[] = {"long-buffer", "shares count=2 groups=1 cost=1 alternate",
                                        "shares count=2 groups=1 cost=1 draws dynamic reused"};

START_TEST(sharing_is_valid_vulkan_and_changes_no_result)
{
    const json_t *rows = measure("--by total", scenarios[start_variant(_i, COUNT_OF(scenarios))]);
    ck_assert_double_gt(test_row_value(json_array_get(rows, 0), "gpu.time"), 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-sharing");
    add_on_each_driver(suite, "real", sharing_is_valid_vulkan_and_changes_no_result,
                       COUNT_OF(scenarios));
    if (test_on_gpu())
        return suite;
    add_on_each_driver(suite, "compiling", compiling_is_taken_out_of_a_pipeline_that_runs_once, 1);
    TCase *tests = test_add_case(suite, "scripted");
    tcase_add_loop_test(tests, tiny_events_beside_long_ones_get_their_shares, 0,
                        COUNT_OF(mixtures));
    tcase_add_loop_test(tests, margins_cover_pipelines_that_take_turns, 0, 2);
    tcase_add_loop_test(tests, few_timestamps_are_written_and_the_run_says_what_they_added, 0, 2);
    tcase_add_test(tests, every_event_is_listed_with_exact_counts_and_a_marked_time);
    tcase_add_loop_test(tests, each_event_is_timed_where_that_is_cheap_or_asked_for, 0,
                        COUNT_OF(timed_whole));
    tcase_add_test(tests, overview_takes_its_counts_in_a_second_pass);
    tcase_add_test(tests, a_chosen_pipeline_alone_is_measured_and_keeps_its_positions);
    return suite;
}
