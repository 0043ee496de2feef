/* GPU clocks that wrap, drift or disagree with their own calibration. */
#include "field_reports/harness.h"

#define OUTSIDE_WINDOW "clock"

/* The program's own readings of CLOCK_MONOTONIC around a frame. */
typedef struct window {
    json_int_t submit_ns;
    json_int_t done_ns;
} window;

static window next_window(const char **printed)
{
    const char *line = strstr(*printed, "frame from ");
    ck_assert_ptr_nonnull(line);
    char *rest;
    window frame = {.submit_ns = strtoll(line + strlen("frame from "), &rest, 10)};
    frame.done_ns = strtoll(rest + strlen(" to "), &rest, 10);
    *printed = rest;
    return frame;
}

/* Each frame's two dispatches are in order and within `slack_ns` of its window. */
static void assert_inside_windows(const measurement *run, size_t frames, json_int_t slack_ns)
{
    const json_t *rows = events_of(run, "dispatch", 2 * frames);
    const char *printed = run->printed.out;
    json_int_t previous_end_ns = 0;
    window frame = {0};
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        if (index % 2 == 0)
            frame = next_window(&printed);
        const json_int_t start_ns = row_integer(row, "start_ns");
        const json_int_t end_ns = row_integer(row, "end_ns");
        ck_assert_int_ge(start_ns, previous_end_ns);
        ck_assert_int_gt(end_ns, start_ns);
        ck_assert_int_ge(start_ns, frame.submit_ns - slack_ns);
        ck_assert_int_le(end_ns, frame.done_ns + slack_ns);
        previous_end_ns = end_ns;
    }
}

static const char *const wrapping_clocks[] = {
    "TIMESTAMP_BITS=36 START_TICKS=0xffffffff6",
    "TIMESTAMP_BITS=32 START_TICKS=0xfffffff6",
    "TIMESTAMP_BITS=64 START_TICKS=-10",
};

/* https://github.com/DiligentGraphics/DiligentCore/pull/791 */
START_TEST(case_01_a_narrow_clock_wraps_during_an_event)
{
    test_simulate("PERIOD_FS=52083333 TICKS_PER_DISPATCH=15");
    test_simulate(wrapping_clocks[_i]);
    const measurement run = measure("-c gpu.time,gpu.time_top_to_bottom", "dispatches");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 10), index, row) {
        ck_assert_double_eq_tol(test_row_value(row, "gpu.time"), 781.25, 0.51);
        ck_assert_double_eq_tol(test_row_value(row, "gpu.time_top_to_bottom"), 781.25, 0.51);
        ck_assert_double_eq_tol(row_integer(row, "end_ns") - row_integer(row, "start_ns"), 781, 2);
    }
}
END_TEST

START_TEST(case_01_no_valid_bits_means_no_time)
{
    test_simulate("TIMESTAMP_BITS=0");
    const measurement run = measure("-c gpu.time,compute.invocations", "dispatches");
    const json_t *rows = events_of(&run, "dispatch", 10);
    assert_dispatch_sizes(rows, 10);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        ck_assert_str_eq(test_row_missing(row, "gpu.time"), "unsupported");
    test_assert_contains(run.printed.err, "no timestamps");
}
END_TEST

/* The last clock also wraps, a second into the run. */
static const char *const drifting_clocks[] = {
    "DRIFT_PPM=100",
    "DRIFT_PPM=-100 TIMESTAMP_BITS=36 PERIOD_FS=52083333 START_TICKS=68700276736",
};

/* https://github.com/wolfpld/tracy/pull/1394
 * Three seconds gather the drift of ten minutes, which is 60 ms if it is not followed. */
START_TEST(case_07_a_drifting_clock_is_followed)
{
    test_simulate("TIME_SCALE=200");
    test_simulate(drifting_clocks[_i]);
    measurement run;
    run.rows = test_stat_rows(&run.printed, "--by event -c gpu.time -- field-work three-seconds");
    test_assert_no_violation(run.printed.err);
    assert_inside_windows(&run, 150, 6000000);
}
END_TEST

START_TEST(case_08_a_true_calibration_raises_no_warning)
{
    test_simulate("PERIOD_FS=10000000");
    const measurement run = measure("-c gpu.time", "frames");
    assert_inside_windows(&run, 12, 1000000);
    ck_assert_msg(!strstr(run.printed.err, OUTSIDE_WINDOW), "%s", run.printed.err);
}
END_TEST

static const char *const offsets[] = {"CALIBRATION_OFFSET_NS=11850000000",
                                      "CALIBRATION_OFFSET_NS=-11850000000"};

/* https://github.com/kvark/blade/pull/388 */
START_TEST(case_08_a_false_calibration_is_noticed_and_durations_hold)
{
    test_simulate("PERIOD_FS=10000000");
    test_simulate(offsets[_i]);
    const measurement run = measure("-c gpu.time", "frames");
    test_assert_contains(run.printed.err, OUTSIDE_WINDOW);

    const json_t *rows = events_of(&run, "dispatch", 24);
    assert_timed(rows);
    const char *printed = run.printed.out;
    for (size_t i = 0; i < 24; i += 2) {
        const window frame = next_window(&printed);
        ck_assert_double_le(test_row_value(json_array_get(rows, i), "gpu.time") +
                                test_row_value(json_array_get(rows, i + 1), "gpu.time"),
                            frame.done_ns - frame.submit_ns);
        ck_assert_double_eq_tol(row_integer(json_array_get(rows, i), "start_ns"), frame.submit_ns,
                                5e9);
    }
}
END_TEST

void add_clock_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "clocks");
    tcase_add_loop_test(tests, case_01_a_narrow_clock_wraps_during_an_event, 0, 3);
    tcase_add_test(tests, case_01_no_valid_bits_means_no_time);
    tcase_add_loop_test(tests, case_07_a_drifting_clock_is_followed, 0, 2);
    tcase_add_test(tests, case_08_a_true_calibration_raises_no_warning);
    tcase_add_loop_test(tests, case_08_a_false_calibration_is_noticed_and_durations_hold, 0, 2);
}
