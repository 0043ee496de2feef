/* Files that people recorded on real cards. The expected values are from the captures' own README
 * and text files. */
#include "simulated/use.h"
#include "telemetry/cases.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define NONE (-1)

static const char *captures;

/* The first six are from text files, and the rest from gpu_metrics. */
static const char *const counters[] = {"device.busy",
                                       "gpu.clock",
                                       "memory.clock",
                                       "gpu.power",
                                       "gpu.temperature",
                                       "gpu.hotspot_temperature",
                                       "metrics.temperature",
                                       "metrics.gfx_activity",
                                       "metrics.gfx_activity_raw",
                                       "metrics.socket_power",
                                       "metrics.socket_power_raw",
                                       "metrics.average_gfx_clock"};

static const struct {
    const char *path;
    double values[COUNT_OF(counters)];
} cards[] = {
    {"sysfs/rx580", {11, 798.08, 1750, 41.045, 44, NONE, NONE, NONE, NONE, NONE, NONE, NONE}},
    {"sysfs/rx5700xt", {0, 10, 875, 29, 58, 58, NONE, NONE, NONE, NONE, NONE, NONE}},
    {"sysfs/vangogh", {0, 200, 687, 3.218, 56, NONE, NONE, NONE, NONE, NONE, NONE, NONE}},
    {"sysfs/rx6900xt", {3, 500, 1000, 36, 56, 59, 56, 3, NONE, 36, NONE, 41}},
    {"sysfs/rx7600s", {0, 0, 96, 1, 53, 54, 53, 0, NONE, 1, NONE, 0}},
    {"sysfs/rx7800xt", {2, 2011, 456, 32, 24, 31, 24, 24, NONE, 32, NONE, 2011}},
    {"sysfs/rx9070", {25, 900, 1124, 49, 48, 52, 48, 25, NONE, 49, NONE, 900}},
    {"sysfs/phoenix", {0, 800, 400, 3.103, 25, NONE, 25, NONE, 79, NONE, 3401, 800}},
    {"sysfs/strixpoint", {3, 848, NONE, 9.087, 38, NONE, 38.12, NONE, 3, 9.839, NONE, 849}},
    {"gpu_metrics/mangohud-dgpu.bin",
     {NONE, NONE, NONE, NONE, NONE, NONE, 36, 64, NONE, 33, NONE, 2173}},
    {"gpu_metrics/mangohud-apu.bin",
     {NONE, NONE, NONE, NONE, NONE, NONE, 81.75, NONE, 100, NONE, 18844, 0}},
};

static void add_capture(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", captures, name);
    cards_add(FIRST_CARD);
    if (!strstr(name, ".bin")) {
        cards_add_folder(path);
        return;
    }
    const char *table = test_read_file(path);
    cards_add_bytes("gpu_metrics", table, (unsigned char)table[0]);
}

START_TEST(a_capture_reads_as_expected)
{
    add_capture(cards[_i].path);
    const json_t *row = cards_read("device.*,gpu.*clock,gpu.power,*temperature,memory.*,metrics.*");
    for (int i = 0; i < COUNT_OF(counters); i++)
        if (cards[_i].values[i] == NONE)
            ck_assert_msg(test_row_missing(row, counters[i])[0], "%s has a value", counters[i]);
        else
            assert_value(row, counters[i], cards[_i].values[i]);
}
END_TEST

START_TEST(no_capture_is_left_out)
{
    const char *count = test_run_ok("ls -d %1$s/sysfs/* %1$s/gpu_metrics/* | wc -l", captures).out;
    char expected[16];
    snprintf(expected, sizeof expected, "%d\n", COUNT_OF(cards));
    ck_assert_str_eq(count, expected);
}
END_TEST

START_TEST(a_field_of_all_ones_is_missing)
{
    add_capture("sysfs/phoenix");
    assert_missing(cards_read("metrics.gfx_clock"), "metrics.gfx_clock", "unsupported");
}
END_TEST

START_TEST(the_current_clock_is_apart_from_the_average)
{
    add_capture("gpu_metrics/mangohud-apu.bin");
    assert_value(cards_read("metrics.gfx_clock"), "metrics.gfx_clock", 1040);
}
END_TEST

START_TEST(throttling_while_idle_is_marked_unreliable)
{
    add_capture("sysfs/rx7600s");
    const json_t *row = cards_read("throttle.*");
    assert_value(row, "throttle.thermal", 100);
    assert_value(row, "throttle.power", 0);
    test_assert_contains(json_dumps(json_object_get(row, "quality"), 0),
                         "\"throttle.thermal\": [\"unreliable\"]");
}
END_TEST

static json_t *read_json(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", captures, name);
    return test_parse_json(test_read_file(path));
}

static long long number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

START_TEST(our_tables_describe_a_card_as_its_kernel_did)
{
    const json_t *card = json_array_get(read_json("amdgpu_top/dump.json"), _i);
    const test_output planned =
        test_run_ok("gputally plan -c CSBusy --format json --target %llx:%llx",
                    number_in(card, "DeviceID"), number_in(card, "RevisionID"));
    char expected[64];
    snprintf(expected, sizeof expected, "(%s, %lld compute units)",
             test_row_text(card, "gfx_target_version"), number_in(card, "Total Compute Unit"));
    test_assert_contains(test_row_text(test_parse_json(planned.out), "adapter"), expected);
}
END_TEST

static const char *const exports[][2] = {
    {"vulkan/rx5700xt-navi10.json", "amd-gfx10"},
    {"vulkan/rx6600-navi23.json", "amd-gfx103"},
    {"vulkan/rx7800xt-navi32.json", "amd-gfx11"},
    {"vulkan/rx9070xt-gfx1201.json", "amd-gfx12"},
};

START_TEST(a_card_is_recognised_by_the_name_that_radv_gave_it)
{
    json_t *profiles = json_object_get(read_json(exports[_i][0]), "profiles");
    const char *label = test_row_text(json_object_iter_value(json_object_iter(profiles)), "label");
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DEVICE_ID", "0x7fff", 1);
    setenv("GTALLY_SIM_NAME", strndup(label, strcspn(label, ")") + 1), 1);
    const json_t *listed = test_parse_json(test_run_ok("gputally adapters --format json").out);
    const json_t *adapter = json_array_get(json_object_get(listed, "adapters"), 0);
    const json_t *routes = json_object_get(adapter, "routes");
    for (int i = 0; i < COUNT_OF(exports); i++)
        ck_assert_uint_eq(json_array_size(test_rows_with(routes, "plugin", exports[i][1])),
                          i == _i);
}
END_TEST

void add_capture_tests(Suite *suite)
{
    captures = cards_find_captures("captures of real cards");
    if (!captures)
        return;
    TCase *tests = test_add_case(suite, "captures");
    tcase_add_loop_test(tests, a_capture_reads_as_expected, 0, COUNT_OF(cards));
    tcase_add_test(tests, no_capture_is_left_out);
    tcase_add_test(tests, a_field_of_all_ones_is_missing);
    tcase_add_test(tests, the_current_clock_is_apart_from_the_average);
    tcase_add_test(tests, throttling_while_idle_is_marked_unreliable);
    tcase_add_loop_test(tests, our_tables_describe_a_card_as_its_kernel_did, 0, 2);
    tcase_add_loop_test(tests, a_card_is_recognised_by_the_name_that_radv_gave_it, 0,
                        COUNT_OF(exports));
}
