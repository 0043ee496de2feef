/* Which part of a run is measured, and in how many passes. */
#include "layer/known_answers.h"

#include <stdio.h>

#define BY_EVENT "--by event -c " COUNTS

/* Frame N dispatches N + 1 groups. */
static const struct {
    const char *options;
    const char *scenario;
    const char *events;
} windows[] = {
    {"--frames 0", "frames", "dispatch:1"},
    {"--frames 2-4", "frames", "dispatch:3 dispatch:4 dispatch:5"},
    {"--frames 2-3", "frames queue", "dispatch:3 dispatch:4"},
    {"--frames 6-", "frames", "dispatch:7 dispatch:8"},
    {"--frames 1-2", "resubmitted", "dispatch:2 dispatch:3"},
    {"--start 'label:frame 6'", "frames", "dispatch:7 dispatch:8"},
    {"--start 'label:frame 2' --stop 'label:frame 4'", "frames", "dispatch:3 dispatch:4"},
    {"--start file:start --stop file:stop", "frames count=5 start=1 stop=3 pause=250",
     "dispatch:2 dispatch:3"},
    {"--duration '900000 µs'", "frames count=4 pause=600", "dispatch:1 dispatch:2"},
};

START_TEST(only_the_window_is_measured)
{
    const int variant = start_variant(_i, COUNT_OF(windows));
    const json_t *rows = test_stat_rows(NULL, BY_EVENT " %s -- known-work %s",
                                        windows[variant].options, windows[variant].scenario);
    assert_events(rows, windows[variant].events, 0);
}

static int count_runs(const char *printed)
{
    int runs = 0;
    for (const char *at = printed; (at = strstr(at, "checksum")); at++)
        runs++;
    return runs;
}

START_TEST(passes_are_joined)
{
    start_variant(_i, 1);
    test_output output;
    const json_t *rows = test_stat_rows(&output, "--by event --pass-size 2 -c " TIME_AND_COUNTS
                                                 " -- known-work suspended split");
    ck_assert_int_eq(count_runs(output.out), 3);
    assert_events(rows, "dispatch:1 load draw:1 draw:2 draw:3 store copy dispatch:2",
                  TARGET_PIXELS);
}

START_TEST(passes_that_differ_are_not_joined)
{
    start_variant(_i, 1);
    test_write_file("changing.sh", "if mkdir first 2>/dev/null; then exec known-work dispatches\n"
                                   "else exec known-work buffer-transfers; fi\n");
    test_run("gputally stat --format json -o rows.json --by event -c gpu.time,compute.invocations"
             " --pass-size 1 -- sh changing.sh");
    const json_t *first = json_array_get(test_parse_rows(test_read_file("rows.json")), 0);
    ck_assert_msg(strcmp(test_row_missing(first, "gpu.time"), "diverged") == 0 ||
                      strcmp(test_row_missing(first, "compute.invocations"), "diverged") == 0,
                  "%s", json_dumps(first, 0));
}

static void assert_estimated(const json_t *row, const char *counter, double expected)
{
    ck_assert_double_eq_tol(test_row_value(row, counter), expected, expected * 1e-9);
    const char *quality = json_dumps(json_object_get(json_object_get(row, "quality"), counter), 0);
    ck_assert_msg(quality && strstr(quality, "estimated"), "%s is not an estimate in: %s", counter,
                  json_dumps(row, 0));
}

START_TEST(rotation_estimates_from_one_run)
{
    enum { FRAMES = 12 };
    const bool on_queue = start_variant(_i, 2);
    test_output output;
    const json_t *rows = test_stat_rows(&output,
                                        "--by label --rotate --pass-size 2 -c " TIME_AND_COUNTS
                                        " -- known-work steady-frames count=%d %s",
                                        FRAMES, on_queue ? "queue" : "");
    ck_assert_int_eq(count_runs(output.out), 1);
    assert_estimated(test_row_with(rows, "label", "Simulate"), "compute.invocations",
                     FRAMES * 2 * GROUP_INVOCATIONS);
    assert_estimated(test_row_with(rows, "label", "Render"), "samples.passed",
                     FRAMES * TARGET_PIXELS);
    assert_estimated(test_row_with(rows, "label", "Render"), "input.vertices", FRAMES * 3);
    ck_assert_double_gt(test_row_value(test_row_with(rows, "label", "Render"), "gpu.time"), 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-windows");
    add_on_each_driver(suite, "windows", only_the_window_is_measured, COUNT_OF(windows));
    add_on_each_driver(suite, "passes", passes_are_joined, 1);
    add_on_each_driver(suite, "diverged", passes_that_differ_are_not_joined, 1);
    add_on_each_driver(suite, "rotate", rotation_estimates_from_one_run, 2);
    return suite;
}
