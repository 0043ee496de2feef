/* Cards that lack things, sleep, come in pairs, or may not be opened. */
#include "telemetry/cases.h"

#include <stdlib.h>
#include <unistd.h>

START_TEST(a_card_with_no_hwmon_is_read_through_libdrm)
{
    cards_add(FIRST_CARD);
    setenv("FAKE_SENSOR_1", "2100", 1);
    setenv("FAKE_SENSOR_3", "61500", 1);
    setenv("FAKE_SENSOR_5", "120", 1);
    setenv("FAKE_SENSOR_7", "950", 1);
    setenv("FAKE_SENSOR_10", "2600", 1);
    const json_t *row = cards_read("gpu.*clock,gpu.power,gpu.temperature,gpu.voltage,memory.used");
    assert_value(row, "gpu.clock", 2100);
    assert_value(row, "gpu.temperature", 61.5);
    assert_value(row, "gpu.power", 120);
    assert_value(row, "gpu.voltage", 0.95);
    assert_value(row, "gpu.peak_clock", 2600);
    assert_missing(row, "gpu.stable_clock", "unsupported");
    assert_missing(row, "memory.used", "unsupported");
}
END_TEST

START_TEST(a_placeholder_is_no_zero)
{
    cards_add(FIRST_CARD);
    cards_add_file("hwmon/hwmon3/in0_input", "0\n");
    cards_add_file("hwmon/hwmon3/fan1_input", "0\n");
    static const char *const sensors[] = {"FAKE_SENSOR_8", "FAKE_SENSOR_9", "FAKE_SENSOR_10",
                                          "FAKE_SENSOR_11"};
    for (int i = 0; i < COUNT_OF(sensors); i++)
        setenv(sensors[i], "0", 1);
    const json_t *row = cards_read("gpu.voltage,*.stable_clock,*.peak_clock,fan.speed");
    static const char *const counters[] = {"gpu.voltage", "gpu.stable_clock", "memory.stable_clock",
                                           "gpu.peak_clock", "memory.peak_clock"};
    for (int i = 0; i < COUNT_OF(counters); i++)
        assert_missing(row, counters[i], "unsupported");
    assert_value(row, "fan.speed", 0);
}
END_TEST

static const char *const garbled[] = {"", "\n", "N/A\n", "12abc\n"};

START_TEST(a_garbled_file_is_no_zero)
{
    cards_add(FIRST_CARD);
    cards_add_file("hwmon/hwmon3/power1_average", "41500000\n");
    cards_add_file("gpu_busy_percent", garbled[_i]);
    const json_t *row = cards_read("device.busy,gpu.power");
    assert_missing(row, "device.busy", "driver");
    assert_value(row, "gpu.power", 41.5);
}
END_TEST

static const struct {
    unsigned char bytes[120];
    size_t length;
    const char *reason;
    const char *message;
} bad_tables[] = {
    {{120, 0, 1, 3, 50}, 60, "driver", "is cut short: it has 60 of version 1.3's 120 bytes"},
    {{120, 0, 1, 9, 50}, 120, "unsupported", "has the unknown version 1.9"},
    {{0}, 0, "driver", "is cut short: it has 0 bytes"},
};

START_TEST(a_bad_gpu_metrics_is_explained_once)
{
    cards_add_typical(FIRST_CARD);
    cards_add_bytes("gpu_metrics", bad_tables[_i].bytes, bad_tables[_i].length);
    test_output output;
    const json_t *row =
        json_array_get(cards_monitor(&output, "-c metrics.temperature,gpu.power"), 0);
    assert_missing(row, "metrics.temperature", bad_tables[_i].reason);
    assert_value(row, "gpu.power", 41.5);
    test_assert_contains(output.err, bad_tables[_i].message);
    ck_assert_ptr_null(
        strstr(strstr(output.err, bad_tables[_i].message) + 1, bad_tables[_i].message));
}
END_TEST

START_TEST(a_sleeping_card_is_left_asleep)
{
    cards_add_typical(FIRST_CARD);
    cards_add_bytes("gpu_metrics", (unsigned char[120]){120, 0, 1, 3, 50}, 120);
    cards_add_file("power/runtime_status", "suspended\n");
    const json_t *row = cards_read("gpu.power,gpu.peak_clock,busy.ta,metrics.temperature");
    assert_missing(row, "gpu.power", "asleep");
    assert_missing(row, "gpu.peak_clock", "asleep");
    assert_missing(row, "busy.ta", "asleep");
    assert_missing(row, "metrics.temperature", "asleep");
    ck_assert_msg(access("kernel.log", F_OK) != 0, "%s", test_read_file("kernel.log"));
}
END_TEST

START_TEST(a_card_that_wakes_is_read_again)
{
    cards_add_typical(FIRST_CARD);
    cards_add_file("power/runtime_status", "suspended\n");
    test_run_ok("with-cards sh -c 'gputally monitor -c busy.ta,gpu.power -i 20ms --format csv | { "
                "grep -qm1 asleep && echo active >" FIRST_CARD_FOLDER "/power/runtime_status && "
                "timeout 60 grep -qm1 ,0,41.5,; }'");
    test_assert_contains(test_read_file("kernel.log"), "renderD128 wake");
}
END_TEST

START_TEST(identical_cards_are_told_apart)
{
    cards_add_typical(SECOND_CARD);
    cards_add_file("gpu_busy_percent", "90\n");
    cards_add_typical(FIRST_CARD);
    const json_t *rows = cards_monitor(NULL, "");
    ck_assert_uint_eq(json_array_size(rows), 2);
    assert_value(test_row_with(rows, "adapter", FIRST_CARD), "device.busy", 25);
    assert_value(test_row_with(rows, "adapter", SECOND_CARD), "device.busy", 90);

    rows = cards_monitor(NULL, "--adapter 03:00.0 -c device.busy,busy.ta");
    ck_assert_uint_eq(json_array_size(rows), 1);
    assert_value(json_array_get(rows, 0), "device.busy", 25);
    test_assert_contains(test_read_file("kernel.log"), "renderD129 wake");
    ck_assert_ptr_null(strstr(test_read_file("kernel.log"), "renderD128"));
}
END_TEST

START_TEST(a_denied_render_node_names_the_group)
{
    cards_add_typical(FIRST_CARD);
    const test_output output =
        cards_run_denied("gputally monitor -n 1 -c gpu.power,gpu.peak_clock,busy.ta --format json");
    const json_t *row = json_array_get(test_parse_rows(output.out), 0);
    assert_value(row, "gpu.power", 41.5);
    assert_missing(row, "busy.ta", "permission");
    assert_missing(row, "gpu.peak_clock", "permission");
    test_assert_contains(output.err, "no permission to open /dev/dri/renderD128; join the group '");
}
END_TEST

void add_fault_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "faults");
    tcase_add_test(tests, a_card_with_no_hwmon_is_read_through_libdrm);
    tcase_add_test(tests, a_placeholder_is_no_zero);
    tcase_add_loop_test(tests, a_garbled_file_is_no_zero, 0, COUNT_OF(garbled));
    tcase_add_loop_test(tests, a_bad_gpu_metrics_is_explained_once, 0, COUNT_OF(bad_tables));
    tcase_add_test(tests, a_sleeping_card_is_left_asleep);
    tcase_add_test(tests, a_card_that_wakes_is_read_again);
    tcase_add_test(tests, identical_cards_are_told_apart);
    tcase_add_test(tests, a_denied_render_node_names_the_group);
}
