/* Mesa's real Turnip, NVK and Asahi, each over its drm-shim and under the current validation layer.
 * Nothing executes there, so this shows what they offer and accept, and no value that they give. */
#include "support/drivers.h"
#include "support/radv.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>

#define TURNIP "with-mesa turnip "

static const struct {
    const char *name;
    const char *reported;
} drivers[] = {{"turnip", "turnip Mesa driver"}, {"nvk", "NVK"}, {"asahi", "Honeykrisp"}};

static void set_up(void)
{
    setenv("FD_GPU_ID", "740", 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true", 1);
}

static const json_t *measure(const char *driver, const char *options, const char *scenario)
{
    const test_output printed = test_run_ok(
        "with-mesa %1$s gputally stat %2$s --format json -o rows.json -- with-mesa %1$s "
        "known-work %3$s",
        driver, options, scenario);
    test_assert_valid(printed.out);
    const json_t *report = test_parse_json(test_read_file("rows.json"));
    ck_assert(json_is_true(json_object_get(json_object_get(report, "run"), "complete")));
    return json_object_get(report, "rows");
}

static const json_t *turnips_counters(void)
{
    return json_object_get(
        test_parse_json(test_run_ok(TURNIP "gputally counters 'perf.*' --format json").out),
        "counters");
}

START_TEST(the_validation_layer_is_at_work)
{
    test_assert_contains(test_run("with-mesa %s known-work invalid", drivers[_i].name).out, "VUID");
}

START_TEST(none_offers_its_own_counters_unasked)
{
    const char *name = drivers[_i].name;
    const bool can_be_unlocked = strcmp(name, "turnip") == 0;
    const char *listed = test_run_ok("with-mesa %s gputally adapters", name).out;
    test_assert_contains(listed, drivers[_i].reported);
    test_assert_contains(listed, "vulkan: Vulkan queries\n");
    ck_assert_int_eq(strstr(listed, "TU_DEBUG=perfc ") != NULL, can_be_unlocked);

    const test_output refused = test_run("with-mesa %s gputally stat -c 'perf.*' -- true", name);
    ck_assert_int_eq(refused.status, 2);
    ck_assert_int_eq(strstr(refused.err, "TU_DEBUG=perfc ") != NULL, can_be_unlocked);
}

START_TEST(each_query_is_accepted_and_each_event_is_seen)
{
    static const char *const scenarios[] = {"dispatches", "multiview secondary"};
    const char *scenario = scenarios[_i % COUNT_OF(scenarios)];
    const char *options = "--by total -c gpu.time,compute.invocations,samples.passed,'direct.*'";
    const json_t *total =
        json_array_get(measure(drivers[_i / COUNT_OF(scenarios)].name, options, scenario), 0);
    const json_t *executed =
        json_array_get(measure("lavapipe", "--by total -c 'direct.*'", scenario), 0);
    ck_assert(json_equal(json_object_get(total, "events"), json_object_get(executed, "events")));
    const char *counter = _i % COUNT_OF(scenarios) ? "direct.vertices" : "direct.groups";
    ck_assert_double_eq(test_row_value(total, counter), test_row_value(executed, counter));
}

/* The driver's descriptions say which they are. */
START_TEST(turnips_averages_are_no_counts)
{
    setenv("TU_DEBUG", "perfc", 1);
    size_t index, averages = 0, counts = 0;
    const json_t *row;
    json_array_foreach (turnips_counters(), index, row) {
        const char *text = test_row_text(row, "description");
        const bool is_average = strstr(text, "Average ") || strstr(text, "per instruction");
        const bool is_count = !is_average && (strstr(text, "umber of") || strstr(text, "Bytes of"));
        if (strcmp(test_row_text(row, "unit"), "%") == 0 || is_average == is_count)
            continue;
        ck_assert_msg(strcmp(test_row_text(row, "unit"), is_average ? "ratio" : "count") == 0, "%s",
                      test_row_text(row, "name"));
        *(is_average ? &averages : &counts) += 1;
    }
    ck_assert_uint_ge(averages, 15);
    ck_assert_uint_ge(counts, 10);
    ck_assert_ptr_null(strstr(test_run_ok(TURNIP "gputally adapters").out, "TU_DEBUG"));
}

START_TEST(turnips_one_pool_holds_a_long_command_buffer)
{
    setenv("TU_DEBUG", "perfc", 1);
    unsetenv("VK_INSTANCE_LAYERS"); /* it takes long over so many queries */
    const json_t *rows = measure("turnip", "--by event -c perf.clocks", "long-buffer count=17000");
    ck_assert_uint_eq(json_array_size(rows), 17000);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 16999), "perf.clocks"), "driver");
}

START_TEST(turnips_queries_are_valid)
{
    setenv("TU_DEBUG", "perfc", 1);
    const json_t *rows = measure("turnip", "--by event -c perf.clocks,perf.alu_fragment", "draws");
    const json_t *draw = json_array_get(test_rows_with(rows, "kind", "draw"), 0);
    ck_assert_str_eq(test_row_missing(draw, "perf.clocks"), "driver");
}

START_TEST(counters_of_a_whole_command_buffer_are_not_offered)
{
    setenv("TU_DEBUG", "perfcraw", 1);
    test_run_refused(2, "without perfcraw", TURNIP "gputally counters 'perf.*'");
    test_assert_contains(test_run_ok(TURNIP "gputally adapters").out, "without perfcraw");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("shims");
    if (!test_has_radv("shims")) /* one folder has all the drivers */
        return suite;
    TCase *tests = test_add_case(suite, "shims");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, the_validation_layer_is_at_work, 0, COUNT_OF(drivers));
    tcase_add_loop_test(tests, none_offers_its_own_counters_unasked, 0, COUNT_OF(drivers));
    tcase_add_loop_test(tests, each_query_is_accepted_and_each_event_is_seen, 0,
                        2 * COUNT_OF(drivers));
    tcase_add_test(tests, turnips_averages_are_no_counts);
    tcase_add_test(tests, turnips_one_pool_holds_a_long_command_buffer);
    tcase_add_test(tests, turnips_queries_are_valid);
    tcase_add_test(tests, counters_of_a_whole_command_buffer_are_not_offered);
    return suite;
}
