/* The commands outlast a plugin's mistakes, say what was lost, and keep the other plugins' values.
 */
#include "core/context/binding.h"
#include "session/host.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <gputally/catalog.h>
#include <stdio.h>
#include <stdlib.h>

#define STAT \
    "timeout 100 gputally stat --by total --format json -o rows.json -c %s -- known-work one-draw"

static void use_broken(const char *folder, const char *fault)
{
    test_use_driver(0);
    char path[4200];
    snprintf(path, sizeof path, "%s/tests/%s", test_build_dir(), folder);
    setenv("GPUTALLY_PLUGIN_PATH", path, 1);
    setenv("FAULT", fault, 1);
}

static const json_t *timed_total(void)
{
    const json_t *total = json_array_get(test_parse_rows(test_read_file("rows.json")), 0);
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
    return total;
}

static const struct {
    const char *fault;
    const char *message;
} streams[] = {
    {"waits", "its `drain` has not returned"},
    {"never-empty", "its rows go on after `stop`"},
    {"always-a-row", "its rows go on after `stop`"},
    {"repeats-a-row", "the same rows over and over"},
    {"wrong-clock", "in the future of CLOCK_MONOTONIC"},
    {"unwritten", ""},
};

START_TEST(stat_outlasts_a_stream)
{
    use_broken("broken", streams[_i].fault);
    const test_output output = test_run_ok(STAT, "gpu.time,ticks");
    test_assert_contains(output.err, streams[_i].message);
    const json_t *total = timed_total();
    if (!strstr(streams[_i].message, "`stop`"))
        ck_assert_str_eq(test_row_missing(total, "ticks"), "driver");
}

START_TEST(monitor_goes_on_beside_a_stream_that_always_has_a_row)
{
    use_broken("broken", "always-a-row");
    const test_output output =
        test_run_ok("timeout 100 gputally monitor -c ticks -i 100ms -n 2 --format json");
    ck_assert_uint_eq(json_array_size(test_parse_rows(output.out)), 2);
}

/* The first holds up only its own values, and the second the command's start. */
START_TEST(monitor_ends_at_a_signal_while_a_plugin_waits)
{
    use_broken("broken", _i ? "hangs" : "waits");
    const test_output output = test_run(
        "WAITING=waiting timeout -s KILL 100 gputally monitor -c ticks -i 100ms --format csv & "
        "until [ -e waiting ]; do sleep 0.1; done; kill $!; wait $!");
    ck_assert_msg(output.status == 0 || output.status == 128 + 15, "status %d", output.status);
}

static const struct {
    const char *function;
    bool has_counters;
} waits[] = {{"create", false},   {"discover", false}, {"attach", false}, {"table", false},
             {"describe", false}, {"detach", true},    {"destroy", true}};

static void print_message(void *out, gtally_log_level level, const char *message)
{
    (void)level;
    fprintf(out, "%s\n", message);
}

/* As `monitor` does, but with less patience. */
START_TEST(a_timed_context_gives_up_on_a_plugin_that_waits)
{
    /* An abandoned plugin keeps both, which is no leak. */
    static gtally_context *context;
    static gtally_adapter *volatile adapter;
    use_broken("broken", "");
    setenv("WAITS_IN", waits[_i].function, 1);
    FILE *log = fopen("log", "w");
    const gtally_context_params params = {sizeof params, .log = print_message,
                                          .log_user_data = log};
    TEST_OK(gtally_context_create_timed, &params, 1, &context);
    gtally_adapter *const *adapters;
    uint32_t count;
    TEST_OK(gtally_adapters_list, context, &adapters, &count);
    adapter = adapters[0];
    gtally_catalog *catalog;
    const gtally_counter *counter;
    TEST_OK(gtally_catalog_create, adapter, NULL, &catalog);
    TEST_OK(gtally_catalog_find, catalog, "gpu.time", &counter);
    ck_assert_int_eq(gtally_catalog_find(catalog, "ticks", &counter, NULL) == GTALLY_OK,
                     waits[_i].has_counters);
    gtally_catalog_destroy(catalog);
    gtally_context_destroy(context);
    fclose(log);
    char expected[80];
    snprintf(expected, sizeof expected, "gave up on the plugin broken: its `%s` has not returned",
             waits[_i].function);
    test_assert_contains(test_read_file("log"), expected);
}

static const struct {
    const char *fault;
    const char *message;
} names[] = {
    {"takes-time", "ignored a counter of the plugin broken: its gpu.time does not time"},
    {"time-in-ms", "ignored a counter of the plugin broken: its gpu.time is in 'ms'"},
    {"wrong-unit", "its gpu.power is in 'mW', but that portable name is in 'W'"},
};

START_TEST(a_portable_name_is_not_given_away)
{
    use_broken("broken", names[_i].fault);
    test_assert_contains(test_run_ok(STAT, "gpu.time,gpu.power").err, names[_i].message);
    ck_assert_str_eq(test_row_missing(timed_total(), "gpu.power"), "unsupported");
}

static const struct {
    const char *fault;
    const char *message;
} ranges[] = {
    {"offset-outside", "a feature's offset"},
    {"odd-slots", "its slot_bytes is no multiple of 8"},
    {"decodes-nothing", ""},
};

START_TEST(a_range_samplers_values_are_missing_and_not_wrong)
{
    use_broken("broken-range", ranges[_i].fault);
    test_assert_contains(test_run_ok(STAT, "gpu.time,primitives.generated").err,
                         ranges[_i].message);
    ck_assert_str_eq(test_row_missing(timed_total(), "primitives.generated"), "driver");
}

START_TEST(the_example_counts_a_draws_primitives)
{
    use_broken("broken-range", "");
    test_run_ok(STAT, "gpu.time,primitives.generated");
    ck_assert_double_eq(test_row_value(timed_total(), "primitives.generated"), 2);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("plugin-survival");
    TCase *tests = test_add_case(suite, "streams");
    tcase_add_loop_test(tests, stat_outlasts_a_stream, 0, COUNT_OF(streams));
    tcase_add_test(tests, monitor_goes_on_beside_a_stream_that_always_has_a_row);
    tcase_add_loop_test(tests, monitor_ends_at_a_signal_while_a_plugin_waits, 0, 2);
    tcase_add_loop_test(tests, a_portable_name_is_not_given_away, 0, COUNT_OF(names));
    tests = test_add_case(suite, "set-up");
    tcase_add_loop_test(tests, a_timed_context_gives_up_on_a_plugin_that_waits, 0, COUNT_OF(waits));
    tests = test_add_case(suite, "ranges");
    tcase_add_loop_test(tests, a_range_samplers_values_are_missing_and_not_wrong, 0,
                        COUNT_OF(ranges));
    tcase_add_test(tests, the_example_counts_a_draws_primitives);
    return suite;
}
