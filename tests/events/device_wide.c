/* Device-wide samplers beside another API's events. The metronome's file "beating" shows that it is
 * open, and keeps it from being opened twice. */
#include "events/cases.h"

#include <stdlib.h>

#define KERNEL " kernel:a:2000000 sleep::3 "

/* The mock's device is then the Vulkan adapter's, by its UUID alone. */
static void use_vulkans_adapter(void)
{
    setenv(
        "MOCK_UUID",
        test_run_ok("gputally adapters --format json | grep -oP '\"uuid\": *\"\\K[^\"]*' | head -1 "
                    "| tr -d '\\n-'")
            .out,
        1);
    setenv("METRONOME", "traced", 1);
}

START_TEST(events_get_their_share)
{
    use_vulkans_adapter();
    if (_i) {
        unsetenv("MOCK_UUID");
        setenv("MOCK_DISCOVERS", "1", 1);
        setenv("VK_ICD_FILENAMES", "/absent.json", 1);
    }
    const json_t *rows = test_stat_rows(NULL, "-c beat.elapsed,beat.level -- mock-work" KERNEL);
    assert_column(rows, "beat.elapsed", "2000000");
    assert_column(rows, "beat.level", "42");
}

START_TEST(apis_share_one_sampler)
{
    use_vulkans_adapter();
    assert_column(test_stat_rows(NULL, "--by event -c beat.level -- mock-work vulkan" KERNEL
                                       "use:twin" KERNEL),
                  "beat.level", "42,42,42");
}

/* The two kernels overlap, and span 5,000 rows and the few between their submits. */
START_TEST(apis_that_run_together_divide_a_sample)
{
    use_vulkans_adapter();
    test_run_ok("gputally record -q -o run.gtally -c beat.rows -- mock-work open use:twin open "
                "kernel:a:500000000 use:mock kernel:a:500000000 sleep::501");
    const char *span =
        test_run_ok(
            "sqlite3 run.gtally 'SELECT (max(start_ns + duration_ns) - min(start_ns)) / 1e5 "
            "FROM samples'")
            .out;
    ck_assert_double_le(test_rows_sum(test_report_rows("--by event run.gtally"), "beat.rows"),
                        strtod(span, NULL) + 3);
}

START_TEST(without_isolate_names_yield_to_the_device_wide_sampler)
{
    use_vulkans_adapter();
    test_output output;
    const json_t *row = json_array_get(
        test_stat_rows(&output, "-c beat.rows,beats.on_demand,alone.first -- mock-work" KERNEL), 0);
    ck_assert_double_eq_tol(test_row_value(row, "beat.rows"), 21, 1.5);
    ck_assert_double_eq(test_row_value(row, "beats.on_demand"), test_row_value(row, "beat.rows"));
    test_assert_contains(output.err,
                         "alone.first has no value: it is counted only while each event "
                         "runs alone: add --isolate");
}

START_TEST(an_isolating_sampler_gets_the_hardware_first)
{
    use_vulkans_adapter();
    test_output output;
    const json_t *rows = test_stat_rows(
        &output, "--isolate -c 'beat.rows,beats.on_*' -- mock-work open absent:beating" KERNEL);
    assert_column(rows, "beat.rows", "1000");
    assert_column(rows, "beats.on_demand", "1000");
    ck_assert_str_eq(output.err, "");
}

START_TEST(vulkan_is_told_what_that_cost_it)
{
    use_vulkans_adapter();
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "--isolate --by event -c beat.rows -- mock-work" KERNEL "vulkan");
    ck_assert_str_eq(test_row_missing(test_row_with(rows, "kind", "clear"), "beat.rows"),
                     "conflict");
    test_assert_contains(output.err, "Vulkan's work has no values from metronome/beats after MOCK");
}

/* Vulkan's plan has the metronome in its first pass, and the mock's only in its second. */
START_TEST(a_sampler_starts_when_its_api_does)
{
    use_vulkans_adapter();
    const json_t *rows =
        test_stat_rows(NULL, "--isolate -c alone.first,beat.level -- mock-work" KERNEL);
    assert_column(rows, "alone.first", "7");
    assert_column(rows, "beat.level", "42");
}

void add_device_wide_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "device-wide");
    tcase_add_loop_test(tests, events_get_their_share, 0, 2);
    tcase_add_test(tests, apis_share_one_sampler);
    tcase_add_test(tests, apis_that_run_together_divide_a_sample);
    tcase_add_test(tests, without_isolate_names_yield_to_the_device_wide_sampler);
    tcase_add_test(tests, an_isolating_sampler_gets_the_hardware_first);
    tcase_add_test(tests, vulkan_is_told_what_that_cost_it);
    tcase_add_test(tests, a_sampler_starts_when_its_api_does);
}
