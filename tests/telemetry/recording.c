/* Telemetry beside a program's events, in `stat` and `record`. */
#include "simulated/use.h"
#include "telemetry/cases.h"

#include <stdlib.h>

#define WORK " -- known-work dispatches"

static const json_t *total_of(const char *run)
{
    const test_output output = test_run_ok("gputally report %s --by total --format json", run);
    return json_array_get(test_parse_rows(output.out), 0);
}

static void assert_every_sample(const char *counter, double expected)
{
    const json_t *rows =
        test_parse_rows(test_run_ok("gputally series run.gtally -c %s --format json", counter).out);
    ck_assert_uint_gt(json_array_size(rows), 0);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        assert_value(row, counter, expected);
}

START_TEST(a_run_keeps_telemetry_in_one_pass_with_its_times)
{
    cards_add_measurable();
    setenv("FAKE_STATUS", "0x4000", 1);
    const test_output output =
        test_run_ok("with-cards gputally record -s power -c busy.ta -o run.gtally" WORK);
    ck_assert_ptr_null(strstr(output.err, "passes"));
    assert_every_sample("gpu.power", 41.5);
    assert_every_sample("busy.ta", 100);
    const json_t *total = total_of("run.gtally");
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
    assert_value(total, "gpu.clock", 1500);
    assert_value(total, "gpu.temperature", 56);
    assert_value(total, "memory.used", 1 << 30);
    test_assert_contains(json_dumps(json_object_get(total, "quality"), 0),
                         "\"gpu.power\": [\"estimated\"]");
}
END_TEST

/* https://github.com/flightlessmango/MangoHud/issues/365 */
START_TEST(of_two_identical_cards_the_programs_own_is_reported)
{
    cards_add_measurable();
    cards_add_typical("0000:04:00.0");
    cards_add_file("hwmon/hwmon3/power1_average", "99000000\n");
    test_use_second_adapter();
    test_run_ok("with-cards gputally record -c gpu.power -o run.gtally -- field-work %s",
                _i ? "second-adapter" : "dispatches");
    assert_value(total_of("run.gtally"), "gpu.power", _i ? 99 : 41.5);
}
END_TEST

/* https://github.com/flightlessmango/MangoHud/issues/850 */
START_TEST(case_11_a_denied_node_is_named_keeps_timing_and_fails_its_gate)
{
    cards_add_measurable();
    const test_output output =
        cards_run_denied("gputally record -c gpu.time,gpu.power,busy.ta -o run.gtally" WORK);
    ck_assert_int_eq(output.status, 0);
    test_assert_contains(output.err, "join the group '");
    const json_t *total = total_of("run.gtally");
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
    assert_value(total, "gpu.power", 41.5);
    assert_missing(total, "busy.ta", "permission");

    test_write_file("power.ini", "[limit power]\ncounter = gpu.power\nmax = 100\n");
    test_write_file("busy.ini", "[limit busy]\ncounter = busy.ta\nmax = 100\n");
    test_run_ok("gputally check run.gtally run.gtally --limits none -f power.ini");
    const test_output gate =
        test_run("gputally check run.gtally run.gtally --limits none -f busy.ini 2>&1");
    ck_assert_int_eq(gate.status, 1);
    test_assert_contains(gate.out, "permission");
}
END_TEST

START_TEST(a_sleeping_card_is_no_zero_in_a_run)
{
    cards_add_measurable();
    cards_add_file("power/runtime_status", "suspended\n");
    test_run_ok("with-cards gputally record -c gpu.power -o run.gtally" WORK);
    assert_missing(total_of("run.gtally"), "gpu.power", "asleep");
}
END_TEST

void add_recording_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "recording");
    tcase_add_test(tests, a_run_keeps_telemetry_in_one_pass_with_its_times);
    tcase_add_loop_test(tests, of_two_identical_cards_the_programs_own_is_reported, 0, 2);
    tcase_add_test(tests, case_11_a_denied_node_is_named_keeps_timing_and_fails_its_gate);
    tcase_add_test(tests, a_sleeping_card_is_no_zero_in_a_run);
}
