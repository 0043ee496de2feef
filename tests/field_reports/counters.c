/* Counters that are forbidden or cannot be trusted, from troubled_plugin.c. */
#include "field_reports/harness.h"

#include <stdio.h>

static measurement measure_beside_time(const char *counter)
{
    use_lavapipe();
    char text[4096];
    snprintf(text, sizeof text, "%s/tests/troubled-plugin", test_build_dir());
    setenv("GPUTALLY_PLUGIN_PATH", text, 1);
    snprintf(text, sizeof text, "-c gpu.time,%s", counter);
    return measure(text, "dispatches");
}

static const struct {
    const char *counter;
    const char *remedy;
} forbidden[] = {
    {"troubled.locked", "grant CAP_PERFMON"},
    {"troubled.refused", "set perf_stream_paranoid to 0"},
};

/* https://github.com/flightlessmango/MangoHud/issues/850 */
START_TEST(case_11_a_missing_permission_is_named_and_timing_stays)
{
    const measurement run = measure_beside_time(forbidden[_i].counter);
    test_assert_contains(run.printed.err, forbidden[_i].remedy);
    const json_t *rows = events_of(&run, "dispatch", 10);
    assert_timed(rows);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        ck_assert_str_eq(test_row_missing(row, forbidden[_i].counter), "permission");
}
END_TEST

/* https://github.com/GPUOpen-Tools/gpu_performance_api/issues/47 */
START_TEST(case_17_an_unreliable_counter_and_its_formulas_say_so)
{
    test_write_file("own.ini", "[counter doubled]\nformula = 2 * troubled.stuck\n");
    const measurement run = measure_beside_time("troubled.stuck,doubled -f own.ini");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 10), index, row) {
        ck_assert_double_eq(test_row_value(row, "troubled.stuck"), 0);
        ck_assert(has_quality(row, "troubled.stuck", "unreliable"));
        ck_assert(has_quality(row, "doubled", "unreliable"));
        ck_assert(!has_quality(row, "gpu.time", "unreliable"));
    }
    const test_output table =
        test_run_ok("gputally stat --by total -c troubled.stuck -- field-work dispatches 2>&1");
    test_assert_contains(table.out, "unreliable");
}
END_TEST

void add_counter_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "counters");
    tcase_add_loop_test(tests, case_11_a_missing_permission_is_named_and_timing_stays, 0, 2);
    tcase_add_test(tests, case_17_an_unreliable_counter_and_its_formulas_say_so);
}
