/* Render passes that are timed whole: with --sample pass, and always on a tile-based GPU. */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUND_NS = 10 };

/* Each row's kind, events and rounds of the scripted clock. layer/timing.c has the single events.
 */
static const struct {
    const char *scenario;
    const char *rows;
} passes[] = {
    {"timed-draws count=2", "pass 5 15600 copy 1 0 pass 5 15600 copy 1 0"},
    {"timed-draws dynamic count=1", "pass 5 15600 copy 1 0"},
    {"multiview dynamic", "pass 5 36 copy 1 0 dispatch 1 2"},
    {"pass-secondaries count=2", "pass 5 36 copy 1 0 pass 5 36 copy 1 0"},
    {"suspended split", "dispatch 1 2 pass 5 36 copy 1 0 dispatch 1 4"},
};

/* Turnip's driver id is 18. */
static const struct {
    const char *driver;
    const char *options;
} ways[] = {
    {"", "--sample pass"},
    {"DRIVER_ID=4", "--sample pass -s overview"},
    {"DRIVER_ID=18", "--sample auto"},
    {"DRIVER_ID=18", "--sample event -c gpu.time,gpu.time_top_to_bottom"},
};

static const json_t *measure_scripted(const char *driver, const char *options, const char *scenario)
{
    test_simulate("TICKS_PER_ROUND=10 IDLE_TICKS=500000 DEVICE_TYPE=4 LOG=log");
    test_simulate(driver);
    test_output output;
    const json_t *rows = test_stat_rows(&output, "%s -- known-work %s", options, scenario);
    test_assert_no_violation(output.err);
    /* From a load to its store, the log holds no timestamp. */
    test_run_ok("awk '/BeginRender/ { inside = 1 } /EndRender/ && !/suspending/ { inside = 0 }"
                " inside && /WriteTimestamp/ { exit 1 }' log");
    return rows;
}

START_TEST(a_pass_is_one_row_with_all_its_time)
{
    const int way = _i % COUNT_OF(ways);
    char options[128];
    snprintf(options, sizeof options, "--by event %s", ways[way].options);
    const json_t *rows =
        measure_scripted(ways[way].driver, options, passes[_i / COUNT_OF(ways)].scenario);
    size_t count = 0;
    json_int_t event = 0;
    for (char *rest = (char *)passes[_i / COUNT_OF(ways)].rows; *rest; count++) {
        const json_t *row = json_array_get(rows, count);
        const char *kind = test_row_text(row, "kind");
        rest += *rest == ' ';
        ck_assert_msg(*kind && strncmp(rest, kind, strlen(kind)) == 0, "%s for %s", kind, rest);
        ck_assert_int_eq(row_integer(row, "event"), event);
        event += strtol(rest + strlen(kind), &rest, 10);
        assert_value(row, "gpu.time", ROUND_NS * strtod(rest, &rest));
    }
    assert_row_count(rows, count);
}

START_TEST(coarser_samples_have_the_time_of_a_tiled_pass)
{
    const json_t *rows = measure_scripted(
        "DRIVER_ID=18", _i ? "--by total --sample label" : "--by total --sample submit",
        "timed-draws count=2");
    assert_value(json_array_get(rows, 0), "gpu.time", 2 * 15600 * ROUND_NS);
}

START_TEST(a_pass_has_a_name_and_the_counts_of_its_draws)
{
    start_variant(_i, 1);
    const json_t *rows =
        measure("--sample pass -c " TIME_AND_COUNTS ",direct.vertices", "pass-secondaries count=2");
    const json_t *pass = json_array_get(test_rows_with(rows, "kind", ""), 0);
    test_assert_contains(test_row_text(pass, "pipeline"), "pass 64x64 ");
    ck_assert_int_eq(row_integer(pass, "events"), 2 * 5);
    ck_assert_double_eq_tol(json_number_value(json_object_get(pass, "mean_ns")),
                            test_row_value(pass, "gpu.time") / 2, 1);
    assert_value(pass, "direct.vertices", 2 * 6 * 3);
    assert_value(pass, "input.vertices", 2 * 6 * 3);
    assert_value(pass, "samples.passed", 2 * 6 * TARGET_PIXELS);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-whole-passes");
    add_on_each_driver(suite, "real", a_pass_has_a_name_and_the_counts_of_its_draws, 1);
    if (!test_on_gpu()) {
        TCase *tests = test_add_case(suite, "scripted");
        tcase_add_loop_test(tests, a_pass_is_one_row_with_all_its_time, 0,
                            COUNT_OF(ways) * COUNT_OF(passes));
        tcase_add_loop_test(tests, coarser_samples_have_the_time_of_a_tiled_pass, 0, 2);
    }
    return suite;
}
