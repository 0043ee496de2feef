/* NVML's sensors and power states, on the stand-in alone. */
#include "nvidia/cases.h"

static const json_t *one_reading(const char *counters)
{
    return test_parse_json(
        test_run_ok("gputally monitor -n 1 -i 200ms --format jsonl -c '%s'", counters).out);
}

START_TEST(monitor_gives_each_sensor_in_its_unit)
{
    static const struct {
        const char *name;
        double value;
    } expected[] = {
        {"device.busy", 70},     {"memory.busy", 30},         {"gpu.clock", 1410},
        {"memory.clock", 2619},  {"gpu.power", 250},          {"gpu.power_limit", 700},
        {"gpu.temperature", 55}, {"memory.used", 5 * 0x1p30}, {"memory.total", 80 * 0x1p30},
        {"throttle.power", 100}, {"throttle.thermal", 0},     {"gpu.performance_state", 2}};
    const json_t *row = one_reading("device.busy,memory.busy,*.clock,gpu.p*,gpu.temperature,memory."
                                    "used,memory.total,throttle.*");
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        ck_assert_double_eq_tol(test_row_value(row, expected[i].name), expected[i].value, 1e-6);
}

START_TEST(an_absent_sensor_is_missing)
{
    setenv("STAND_IN_FAULT", "no-power", 1);
    const json_t *row = one_reading("gpu.power,gpu.clock");
    ck_assert_str_eq(test_row_missing(row, "gpu.power"), "unsupported");
    ck_assert_double_eq_tol(test_row_value(row, "gpu.clock"), 1410, 1e-6);
}

/* The sleep is for more than one row. */
START_TEST(each_row_has_the_energy_used_since_the_row_before)
{
    test_run_ok("gputally record -c gpu.time,gpu.energy -o a.gtally -- sh -c 'sleep 0.1; " WORK
                "'");
    const json_t *rows = test_parse_rows(test_run_ok("gputally series --format json a.gtally").out);
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert_double_eq_tol(test_row_value(json_array_get(rows, i), "gpu.energy"), 5, 1e-5);
    const json_t *all =
        test_parse_rows(test_run_ok("gputally series --step 100000 --format json a.gtally").out);
    ck_assert_double_eq_tol(test_row_value(json_array_get(all, 0), "gpu.energy"),
                            5.0 * json_array_size(rows), 1e-5);
}

static const char *const states[][2] = {{"stable", "base\n"}, {"peak", "1980-1980\n"}};

START_TEST(a_state_is_listed_held_on_request_and_undone)
{
    test_assert_contains(test_run_ok("gputally power").out, states[_i][0]);
    test_run_ok("gputally stat -- sh -c 'test ! -e clocks && " WORK "'");
    test_run_ok("gputally stat --power %s -- sh -c 'cp clocks seen; " WORK "'", states[_i][0]);
    ck_assert_str_eq(test_read_file("seen"), states[_i][1]);
    test_run_ok("test ! -e clocks");
}

static const char *const endings[] = {"exit 3", "kill -KILL $$",
                                      "kill -TERM $PPID; exec sleep 1000", "kill -KILL $PPID"};

START_TEST(a_state_is_undone_however_the_run_ends)
{
    ck_assert_int_ne(
        test_run("gputally stat --power peak -- sh -c 'cp clocks seen; %s'", endings[_i]).status,
        0);
    test_run_ok("test -e seen && timeout 30 sh -c 'while test -e clocks; do sleep 0.02; done'");
}

START_TEST(a_state_that_cannot_be_set_or_undone_is_refused)
{
    test_run_refused(
        125, "nvidia-smi is needed",
        "command=$(command -v gputally); PATH=/absent $command stat --power peak -- /bin/true");
    setenv("STAND_IN_FAULT", "no-lock", 1);
    test_run_refused(125, "only an administrator", "gputally stat --power stable -- touch ran");
    test_run_ok("test ! -e ran -a ! -e clocks");
}

void add_sensor_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "sensors");
    tcase_add_checked_fixture(tests, use_stand_ins, NULL);
    tcase_add_test(tests, monitor_gives_each_sensor_in_its_unit);
    tcase_add_test(tests, an_absent_sensor_is_missing);
    tcase_add_test(tests, each_row_has_the_energy_used_since_the_row_before);
    tcase_add_loop_test(tests, a_state_is_listed_held_on_request_and_undone, 0, 2);
    tcase_add_loop_test(tests, a_state_is_undone_however_the_run_ends, 0,
                        sizeof endings / sizeof *endings);
    tcase_add_test(tests, a_state_that_cannot_be_set_or_undone_is_refused);
}
