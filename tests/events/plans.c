/* Each API has its own plan, and the user hears only of those that the program used. */
#include "events/cases.h"

#include <stdlib.h>

START_TEST(a_counter_of_one_api_is_missing_in_the_others)
{
    test_output output;
    const json_t *rows = test_stat_rows(
        &output, "--by event -c 'mock.w*,direct.bytes' -- mock-work kernel:a:1 vulkan");
    assert_column(rows, "mock.warps", "2,");
    assert_column(rows, "direct.bytes", ",4096");
    test_assert_contains(output.err,
                         "mock.warps is counted only for other APIs' work, such as MOCK's");
    test_assert_contains(output.err, "direct.bytes is counted only for other APIs' work");
}

START_TEST(nothing_is_said_of_an_unused_api)
{
    ck_assert_str_eq(
        test_run_ok("gputally stat -o out.txt -c gpu.time,mock.warps -- mock-work kernel:a:1").err,
        "");
    ck_assert_str_eq(test_run_ok("gputally stat -o out.txt -c gpu.time,compute.invocations -- "
                                 "mock-work kernel:a:1 2>&1 | sed '/may run up to/d'")
                         .out,
                     "");
}

START_TEST(a_name_that_no_api_has_is_refused_at_once)
{
    test_run_refused(2, "did you mean mock.warps",
                     "gputally stat -c mock.warpz -- mock-work touch:ran");
    test_run_ok("test ! -e ran");
}

START_TEST(passes_are_joined)
{
    test_output output;
    const json_t *rows = test_stat_rows(
        &output,
        "--by event --isolate -c gpu.time,alone.first,alone.second -- mock-work kernel:a:1 "
        "graph:b:2");
    assert_column(rows, "gpu.time", "1,100000,100001");
    assert_column(rows, "alone.first", "7,7,7");
    assert_column(rows, "alone.second", "9,9,9");
    test_assert_contains(output.err, "the program will run 2 times");
}

START_TEST(rotating_says_that_it_has_one_pass)
{
    test_assert_contains(test_run_ok("gputally stat --rotate --isolate -c alone.first,alone.second "
                                     "-- mock-work kernel:a:1")
                             .err,
                         "MOCK's work cannot rotate passes");
}

START_TEST(no_vulkan_driver_is_needed)
{
    setenv("VK_ICD_FILENAMES", "/absent.json", 1);
    if (_i)
        setenv("MOCK_DISCOVERS", "1", 1);
    test_output output;
    assert_column(test_stat_rows(&output, "-c mock.warps -- mock-work kernel:a:1"), "mock.warps",
                  "2");
    ck_assert_ptr_null(strstr(output.err, "Vulkan"));
}

START_TEST(adapter_chooses_by_either_id)
{
    setenv("MOCK_DISCOVERS", "1", 1);
    assert_column(test_stat_rows(NULL, "--adapter 0000:77:00.0 -- mock-work kernel:a:1 vulkan"),
                  "pipeline", "a");
    test_output output;
    assert_column(test_stat_rows(&output, "--by event --adapter 0 -- mock-work kernel:a:1 vulkan"),
                  "kind", "clear");
    test_assert_contains(output.err, "work on Mock GPU was not measured");
}

static const char *origin_of(const char *options)
{
    const json_t *list =
        test_parse_json(test_run_ok("gputally counters --format json %s", options).out);
    return test_row_text(json_array_get(json_object_get(list, "counters"), 0), "origin");
}

START_TEST(counters_and_plan_show_each_api)
{
    ck_assert_str_eq(origin_of("gpu.time"), "vulkan");
    ck_assert_str_eq(origin_of("--api mock gpu.time"), "mock");
    ck_assert_str_eq(origin_of("--api mock beats.on_demand"), "metronome");
    ck_assert_str_eq(origin_of("--api mock --isolate beats.on_demand"), "mock");
    test_assert_contains(test_run_ok("gputally counters warps").out, "twin.warps");
    test_assert_contains(test_run_ok("gputally plan --api mock --isolate -c 'alone.*'").out,
                         "alone.second");
    test_run_refused(2, "the APIs are Vulkan, MOCK, TWIN", "gputally counters --api metal");
}

void add_plan_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "plans");
    tcase_add_test(tests, a_counter_of_one_api_is_missing_in_the_others);
    tcase_add_test(tests, nothing_is_said_of_an_unused_api);
    tcase_add_test(tests, a_name_that_no_api_has_is_refused_at_once);
    tcase_add_test(tests, passes_are_joined);
    tcase_add_test(tests, rotating_says_that_it_has_one_pass);
    tcase_add_loop_test(tests, no_vulkan_driver_is_needed, 0, 2);
    tcase_add_test(tests, adapter_chooses_by_either_id);
    tcase_add_test(tests, counters_and_plan_show_each_api);
}
