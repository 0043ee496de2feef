/* From a program to its values, on the simulated driver. There each workgroup is a wave of 1000
 * clocks, and two engines each run one at a time. Frame N of `frames` has N + 1 workgroups. */
#include "amd/reference.h"
#include "simulated/use.h"
#include "thread_traces/cases.h"

#include <stdlib.h>

static const struct {
    const char *generation;
    double wave_slots; /* the CUs, each with 2 SIMDs of 16 */
} cards[] = {{"gfx11", 96 * 32}, {"gfx12", 64 * 32}};

static test_output printed;

static void use_amdvlk(const char *generation)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
}

static json_t *events_of(const char *counters, int frames)
{
    json_t *rows = test_stat_rows(&printed, "--by event -c %s -- known-work frames count=%d",
                                  counters, frames);
    test_assert_no_violation(printed.err);
    ck_assert_uint_eq(json_array_size(rows), frames);
    return rows;
}

static json_t *record_series(const char *counters, int frames)
{
    printed = test_run_ok("gputally record -c %s -o run.gtally -- known-work frames count=%d",
                          counters, frames);
    test_assert_no_violation(printed.err);
    return test_parse_rows(test_run_ok("gputally series --format json run.gtally").out);
}

START_TEST(each_event_has_its_own_trace_and_leaves_no_file)
{
    use_amdvlk(cards[_i].generation);
    const json_t *rows = events_of("Waves.STARTED,Waves.IN_FLIGHT", 3);
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = json_array_get(rows, i);
        ck_assert_double_eq(test_row_value(row, "Waves.STARTED"), (double)i + 1);
        ck_assert_double_eq(test_row_value(row, "Waves.IN_FLIGHT"), 1000 * ((double)i + 1));
        ck_assert(has_quality(row, "Waves.STARTED", "unconfirmed"));
    }
    ck_assert_str_eq(test_run_ok("find . -name '*.rgp'").out, "");
}
END_TEST

START_TEST(an_event_whose_trace_is_cut_has_no_value)
{
    use_amdvlk("gfx11");
    setenv("GTALLY_SIM_AMD_TRACED_WAVES", "1", 1);
    const json_t *rows = events_of("Waves.STARTED,ThreadTrace.WAVES", 4);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 2), "Waves.STARTED"), 3);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 3), "Waves.STARTED"), "overflow");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 3), "ThreadTrace.WAVES"), 4);
    test_assert_contains(printed.err, "cut short");
}
END_TEST

START_TEST(an_older_generation_has_no_decoder)
{
    use_amdvlk("gfx103");
    ck_assert_int_eq(test_run("gputally plan -c Waves.STARTED").status, 2);
}
END_TEST

static void use_streaming(const char *generation)
{
    use_amdvlk(generation);
    setenv("GTALLY_SIM_AMD_REAL_TIME", "1", 1);
    setenv("GPUTALLY_AMD_STREAM", "4096", 1);
}

/* Frames 0 to 7 take one interval each. Frame 8 has two waves in flight for 4000 clocks and one
 * for 1000 more, and the first 4096 are its first interval. */
static void assert_series(const json_t *rows, double wave_slots)
{
    ck_assert_uint_eq(json_array_size(rows), 10);
    ck_assert_double_eq(test_rows_sum(rows, "shader.waves"), 45);
    static const double in_flight[] = {
        [0] = 1, [1] = 2, [2] = 1.5, [7] = 2, [8] = 8096.0 / 4096, [9] = 1};
    for (int i = 0; i < COUNT_OF(in_flight); i++) {
        const double percent = test_row_value(json_array_get(rows, i), "shader.occupancy");
        if (in_flight[i] > 0)
            ck_assert_double_eq_tol(percent / 100 * wave_slots, in_flight[i], 0.003);
    }
}

START_TEST(streamed_occupancy_comes_from_traces)
{
    use_streaming(cards[_i].generation);
    assert_series(record_series("shader.occupancy,shader.waves", 9), cards[_i].wave_slots);
}
END_TEST

/* Frame 9 has five waves for the second engine, which is cut as the fifth starts at 4000 clocks. */
START_TEST(a_cut_trace_is_a_gap_in_the_series)
{
    use_streaming("gfx11");
    setenv("GTALLY_SIM_AMD_TRACED_WAVES", "4", 1);
    const json_t *rows = record_series("shader.occupancy,shader.waves", 10);
    ck_assert_double_eq(test_rows_sum(rows, "shader.waves"), 45);
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    ck_assert_str_eq(test_row_missing(last, "shader.occupancy"), "overflow");
    test_assert_contains(printed.err, "cut short");
}
END_TEST

static void use_radv(int card)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DEVICE_ID", card ? "0x7550" : "0x744c", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "3", 1);
    setenv("GTALLY_SIM_DRIVER_VERSION", "0x6802006", 1); /* 26.2.6 */
    setenv("GTALLY_SIM_PERIOD_FS", "10000000", 1);
    setenv("GPUTALLY_AMD_ROUTE", "capture", 1);
}

START_TEST(radvs_captures_give_a_series_and_each_events_waves)
{
    use_radv(_i);
    assert_series(record_series("shader.occupancy,shader.waves", 9), cards[_i].wave_slots);
    const json_t *events = test_report_rows("--by event run.gtally");
    for (size_t i = 0; i < 8; i++)
        ck_assert_double_eq_tol(test_row_value(json_array_get(events, i), "shader.waves"),
                                (double)i + 1, 1e-6);
}
END_TEST

START_TEST(a_cut_capture_is_a_gap)
{
    use_radv(0);
    setenv("GTALLY_SIM_AMD_TRACED_WAVES", "0", 1);
    const json_t *rows = record_series("shader.occupancy", 2);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "shader.occupancy"), "");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), "shader.occupancy"), "overflow");
    test_assert_contains(printed.err, "cut short");
}
END_TEST

void add_route_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "routes");
    tcase_add_loop_test(tests, each_event_has_its_own_trace_and_leaves_no_file, 0, COUNT_OF(cards));
    tcase_add_test(tests, an_event_whose_trace_is_cut_has_no_value);
    tcase_add_test(tests, an_older_generation_has_no_decoder);
    tcase_add_loop_test(tests, streamed_occupancy_comes_from_traces, 0, COUNT_OF(cards));
    tcase_add_test(tests, a_cut_trace_is_a_gap_in_the_series);
    tcase_add_loop_test(tests, radvs_captures_give_a_series_and_each_events_waves, 0,
                        COUNT_OF(cards));
    tcase_add_test(tests, a_cut_capture_is_a_gap);
}
