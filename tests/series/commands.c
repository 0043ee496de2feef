/* Device-wide samplers through the commands, with the metronome beside lavapipe. */
#include "series/cases.h"
#include "support/drivers.h"
#include "support/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNTERS "-c gpu.time,beat.elapsed,beat.rows,beat.level"
#define WORK "-- known-work timed-dispatches count=2"

static bool is_estimate(const json_t *row, const char *counter)
{
    const char *quality =
        json_dumps(json_object_get(json_object_get(row, "quality"), counter), JSON_ENCODE_ANY);
    return quality && strstr(quality, "estimated");
}

static double number_at(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

static const json_t *longest_event(const json_t *rows)
{
    return json_array_get(test_rows_with(rows, "label", "twenty"), 1);
}

START_TEST(events_get_estimates_and_their_times_stay_measured)
{
    test_output output;
    const json_t *event = longest_event(test_stat_rows(&output, "--by event " COUNTERS " " WORK));
    const double time_ns = test_row_value(event, "gpu.time");
    ck_assert_double_eq_tol(test_row_value(event, "beat.elapsed"), time_ns, time_ns / 1000);
    ck_assert_double_eq_tol(test_row_value(event, "beat.rows"), time_ns / 100000, 2.1);
    ck_assert_double_eq(test_row_value(event, "beat.level"), 42);
    ck_assert(is_estimate(event, "beat.rows") && !is_estimate(event, "gpu.time"));
    test_assert_contains(output.err, "--isolate keeps them apart");
}

/* Lavapipe writes a timestamp far faster than a GPU, hence the long pause. */
START_TEST(isolated_events_own_whole_rows)
{
    const json_t *rows =
        test_stat_rows(NULL, "--by event --interval 10us --isolate=1ms " COUNTERS " " WORK);
    const json_t *event = longest_event(rows);
    ck_assert_double_eq_tol(test_row_value(event, "beat.rows"),
                            test_row_value(event, "gpu.time") / 10000 + 2, 2.1);
    ck_assert(!is_estimate(event, "beat.rows"));
}

/* A pause there would run beside the next draw, and take its time. */
START_TEST(no_pause_parts_the_events_of_a_render_pass)
{
    const json_t *rows = test_stat_rows(NULL, "--by event --interval 10us --isolate=1ms " COUNTERS
                                              " -- known-work draws");
    ck_assert_uint_gt(json_array_size(test_rows_with(rows, "kind", "draw")), 0);
    for (size_t i = 1; i < json_array_size(rows); i++) {
        const json_t *before = json_array_get(rows, i - 1);
        const json_t *row = json_array_get(rows, i);
        if (strcmp(test_row_text(row, "kind"), "draw") != 0)
            continue;
        ck_assert_double_eq_tol(number_at(row, "start_ns") - number_at(before, "start_ns"),
                                test_row_value(before, "gpu.time"), 2);
        ck_assert(*test_row_missing(row, "beat.rows") || is_estimate(row, "beat.rows"));
    }
}

/* No machine takes four of these intervals over that dispatch. */
START_TEST(a_chosen_pipeline_gets_no_counts_of_unlisted_work)
{
    const json_t *rows =
        test_stat_rows(NULL, "--interval 1s --pipeline sum " COUNTERS " -- known-work dispatches");
    ck_assert_str_eq(test_row_missing(test_row_with(rows, "pipeline", "sum"), "beat.rows"),
                     "too_short");
}

static const char *const scenarios[] = {"draws", "multiview", "dispatches", "pass-secondaries"};

START_TEST(isolating_is_valid_and_changes_no_result)
{
    test_use_validation();
    const char *scenario = scenarios[_i];
    const test_output alone = test_run_ok("known-work %s", scenario);
    test_output output;
    const json_t *plain = test_stat_rows(NULL, "--by event -- known-work %s", scenario);
    const json_t *rows =
        test_stat_rows(&output, "--by event --isolate=8us -- known-work %s", scenario);
    ck_assert_str_eq(output.out, alone.out);
    ck_assert_uint_eq(json_array_size(rows), json_array_size(plain));
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert_str_eq(test_row_missing(json_array_get(rows, i), "gpu.time"),
                         test_row_missing(json_array_get(plain, i), "gpu.time"));
}

static json_t *series_rows(const char *arguments)
{
    return test_parse_rows(test_run_ok("gputally series --format json %s", arguments).out);
}

START_TEST(the_run_keeps_the_series)
{
    test_run_ok("gputally record --interval 1ms -o a.gtally " COUNTERS " " WORK);
    const json_t *rows = series_rows("a.gtally");
    ck_assert_uint_gt(json_array_size(rows), 10);
    for (size_t i = 1; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        ck_assert_double_eq(number_at(row, "start_ns"),
                            number_at(json_array_get(rows, i - 1), "end_ns"));
        ck_assert_double_eq(test_row_value(row, "beat.elapsed"), 1e6);
        ck_assert(!json_object_get(json_object_get(row, "values"), "gpu.time"));
    }
    const json_t *coarse = json_array_get(series_rows("--step 5ms a.gtally"), 0);
    ck_assert_double_eq(test_row_value(coarse, "beat.rows"), 5);
    ck_assert_double_eq(test_row_value(coarse, "beat.level"), 42);
    test_assert_contains(test_run_ok("gputally report --format trace a.gtally").out,
                         "\"ph\":\"C\"");
    test_run_ok("gputally report --format html -o a.html a.gtally");

    test_run_ok("gputally record --interval 2ms -o b.gtally " COUNTERS " " WORK);
    test_run_ok("gputally merge a.gtally b.gtally -o both.gtally");
    ck_assert(json_equal(series_rows("--repeat 1 both.gtally"), rows));
    ck_assert(json_equal(series_rows("--repeat 2 both.gtally"), series_rows("b.gtally")));
}

START_TEST(a_run_with_no_series_says_so)
{
    test_run_ok("gputally record -o a.gtally " WORK);
    const test_output output = test_run("gputally series a.gtally");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "has no time series");
}

static const struct {
    const char *mood;
    const char *reason;
} failures[] = {{"busy", "conflict"}, {"gaps", "overflow"}};

START_TEST(times_come_through_when_the_sampler_fails)
{
    setenv("METRONOME", failures[_i].mood, 1);
    test_run_ok("gputally record -o a.gtally " COUNTERS " " WORK);
    const test_output output = test_run_ok("gputally report --by total --format json a.gtally");
    const json_t *total = json_array_get(test_parse_rows(output.out), 0);
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
    ck_assert_str_eq(test_row_missing(total, "beat.rows"), failures[_i].reason);
    if (_i == 0)
        test_assert_contains(output.err, "somebody else is beating");
}

START_TEST(the_program_runs_under_the_power_state_and_the_samplers_settings)
{
    test_run_ok("gputally record --power stable -o a.gtally " COUNTERS
                " -- sh -c 'test -e held -a $HELD$BEATING = yesyes && known-work draws'");
    test_run_ok("test ! -e held");
    test_assert_contains(test_run_ok("gputally report a.gtally").out, "power state: stable");
    const test_output unknown = test_run("gputally stat --power warp " WORK);
    ck_assert_int_eq(unknown.status, 2);
    test_assert_contains(unknown.err, "it has: stable");
}

START_TEST(bad_times_are_refused)
{
    test_assert_contains(test_run("gputally stat --isolate=1s " WORK).err, "at most 5ms");
    test_assert_contains(test_run("gputally stat --interval 0 " WORK).err, "no duration");
}

void add_command_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "commands");
    tcase_add_checked_fixture(tests, use_metronome, NULL);
    tcase_add_test(tests, events_get_estimates_and_their_times_stay_measured);
    tcase_add_test(tests, isolated_events_own_whole_rows);
    tcase_add_test(tests, no_pause_parts_the_events_of_a_render_pass);
    tcase_add_loop_test(tests, isolating_is_valid_and_changes_no_result, 0,
                        sizeof scenarios / sizeof *scenarios);
    tcase_add_test(tests, a_chosen_pipeline_gets_no_counts_of_unlisted_work);
    tcase_add_test(tests, the_run_keeps_the_series);
    tcase_add_test(tests, a_run_with_no_series_says_so);
    tcase_add_loop_test(tests, times_come_through_when_the_sampler_fails, 0, 2);
    tcase_add_test(tests, the_program_runs_under_the_power_state_and_the_samplers_settings);
    tcase_add_test(tests, bad_times_are_refused);
}
