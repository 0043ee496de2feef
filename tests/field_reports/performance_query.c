/* The Vulkan plugin's VK_KHR_performance_query, on the simulated driver's counters. */
#include "field_reports/harness.h"

#define TWO_SLOTS "PERFORMANCE_SLOTS=2"

START_TEST(the_drivers_counters_are_listed_and_planned)
{
    test_simulate(TWO_SLOTS);
    const json_t *listed = json_object_get(
        test_parse_json(test_run_ok("gputally counters --format json").out), "counters");
    const json_t *own = test_rows_with(listed, "group", "driver");
    ck_assert_uint_eq(json_array_size(own), 6);
    ck_assert_str_eq(test_row_text(test_row_with(own, "name", "perf.bytes_moved"), "unit"),
                     "bytes");

    const json_t *plan =
        test_parse_json(test_run_ok("gputally plan -c 'perf.*' --format json").out);
    ck_assert_uint_eq(json_array_size(json_object_get(plan, "passes")), 3);
}
END_TEST

static void assert_counts(const json_t *row, double groups)
{
    ck_assert_double_eq(test_row_value(row, "perf.workgroups"), groups);
    ck_assert_double_eq(test_row_value(row, "perf.bytes_moved"), groups * 5e9);
    ck_assert_double_eq(test_row_value(row, "perf.half_workgroups"), groups / 2);
}

START_TEST(every_storage_type_is_exact_over_several_passes)
{
    test_simulate(TWO_SLOTS);
    const measurement run = measure("-c 'perf.*,gpu.time'", "dispatches");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 10), index, row) {
        assert_counts(row, index + 1.0);
        ck_assert_double_eq(test_row_value(row, "perf.quarter_workgroups_dispatch"),
                            (index + 1.0) / 4);
        ck_assert_double_eq(test_row_value(row, "perf.dispatch_credit"), -1);
        ck_assert(!has_quality(row, "perf.workgroups", "estimated"));
        ck_assert(!has_quality(row, "gpu.time", "inflated"));
    }
}
END_TEST

START_TEST(draws_are_counted_inside_a_render_pass)
{
    const bool suspends = _i == 2;
    test_simulate(_i ? TWO_SLOTS " SPLIT_VIEWS=1" : TWO_SLOTS);
    const measurement run = measure("-c perf.vertex_credit", suspends ? "suspend" : "multiview");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "draw", suspends ? 4 : 2), index, row)
        ck_assert_double_eq(test_row_value(row, "perf.vertex_credit"), -5e9 * 3 * (index + 1));
}
END_TEST

/* Ten dispatches of 1 to 10 groups, which the clock takes equally long over. */
START_TEST(an_average_is_not_summed)
{
    test_simulate(TWO_SLOTS " TICKS_PER_DISPATCH=1000");
    const json_t *total =
        json_array_get(test_stat_rows(NULL, "--by total -c 'perf.*' -- field-work dispatches"), 0);
    ck_assert_double_eq_tol(test_row_value(total, "perf.quarter_workgroups_dispatch"), 5.5 / 4,
                            1e-9);
    assert_counts(total, 55);
}
END_TEST

START_TEST(a_dropped_report_costs_only_its_own_sample)
{
    test_simulate(TWO_SLOTS " DROP_REPORT_OF_GROUPS=3");
    const measurement run = measure("-c perf.workgroups", "dispatches");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 10), index, row) {
        if (index + 1 == 3)
            ck_assert_str_eq(test_row_missing(row, "perf.workgroups"), "driver");
        else
            ck_assert_double_eq(test_row_value(row, "perf.workgroups"), index + 1.0);
    }
}
END_TEST

START_TEST(one_pool_serves_every_command_buffer)
{
    test_simulate(TWO_SLOTS " ONE_PERFORMANCE_POOL=1");
    const measurement run = measure("-c perf.workgroups", "frames");
    ck_assert_double_eq(test_rows_sum(events_of(&run, "dispatch", 24), "perf.workgroups"),
                        12 * (1 + 2));
}
END_TEST

/* ANV hides the extension from a user who may not read the counters. */
START_TEST(intels_counters_are_unlocked_by_a_sysctl)
{
    const bool is_unlocked = _i;
    test_simulate(is_unlocked ? "DRIVER_ID=6 " TWO_SLOTS : "DRIVER_ID=6");
    const char *const texts[] = {test_run_ok("gputally adapters").out,
                                 test_run("gputally stat -c 'perf.x*' -- true").err,
                                 test_run("gputally plan -c perf.eu_active").err};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        ck_assert_int_eq(!strstr(texts[i], "dev.i915.perf_stream_paranoid=0"), is_unlocked);
        ck_assert_int_eq(!strstr(texts[i], "dev.xe.observation_paranoid=0"), is_unlocked);
    }
    ck_assert_ptr_null(strstr(test_run("gputally plan -c 'other.*'").err, "sysctl"));
}
END_TEST

/* With no copy on the GPU, a second execution in one submit overwrites the first. */
START_TEST(a_resubmitted_buffer_is_read_each_time_or_marked)
{
    test_simulate(TWO_SLOTS);
    const measurement run = measure("-c perf.workgroups", "resubmit");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 204), index, row)
        if (index < 200 || strcmp(test_row_missing(row, "perf.workgroups"), "reused") != 0)
            ck_assert_double_eq(test_row_value(row, "perf.workgroups"), index % 2 + 1);
}
END_TEST

START_TEST(each_family_has_its_own_pools)
{
    test_simulate(TWO_SLOTS " FAMILIES=1");
    const measurement run = measure("-c perf.workgroups", "every-family");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 4), index, row)
        ck_assert_double_eq(test_row_value(row, "perf.workgroups"), row_integer(row, "queue") + 1);
    row = json_array_get(events_of(&run, "copy", 6), 5);
    ck_assert_str_eq(test_row_missing(row, "perf.workgroups"), "unsupported");
}
END_TEST

START_TEST(rotating_estimates_the_total_from_one_run)
{
    test_simulate(TWO_SLOTS);
    test_output printed;
    const json_t *rows =
        test_stat_rows(&printed, "--rotate --by total -c 'perf.*' -- field-work frames");
    test_assert_no_violation(printed.err);
    ck_assert_ptr_null(strstr(strstr(printed.out, "checksum") + 1, "checksum"));
    assert_counts(json_array_get(rows, 0), 12 * (1 + 2));
    ck_assert(has_quality(json_array_get(rows, 0), "perf.workgroups", "estimated"));
}
END_TEST

START_TEST(time_beside_a_costly_query_is_marked_inflated)
{
    test_simulate(TWO_SLOTS);
    const measurement run = measure(_i ? "--allow-inflated -c gpu.time,perf.workgroups"
                                       : "--allow-inflated -c gpu.time,compute.invocations",
                                    "dispatches");
    ck_assert_ptr_null(strstr(strstr(run.printed.out, "checksum") + 1, "checksum"));
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 10), index, row) {
        ck_assert(has_quality(row, "gpu.time", "inflated"));
        ck_assert(!has_quality(row, _i ? "perf.workgroups" : "compute.invocations", "inflated"));
    }
}
END_TEST

START_TEST(a_lock_held_elsewhere_is_named_and_timing_stays)
{
    test_simulate(TWO_SLOTS " PROFILING_LOCK_TAKEN=1");
    const measurement run = measure("-c gpu.time,perf.workgroups", "dispatches");
    const json_t *rows = events_of(&run, "dispatch", 10);
    assert_timed(rows);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "perf.workgroups"), "conflict");
    test_assert_contains(run.printed.err, "lock");
}
END_TEST

void add_performance_query_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "performance-query");
    tcase_add_test(tests, the_drivers_counters_are_listed_and_planned);
    tcase_add_test(tests, every_storage_type_is_exact_over_several_passes);
    tcase_add_loop_test(tests, draws_are_counted_inside_a_render_pass, 0, 3);
    tcase_add_test(tests, an_average_is_not_summed);
    tcase_add_test(tests, a_dropped_report_costs_only_its_own_sample);
    tcase_add_test(tests, one_pool_serves_every_command_buffer);
    tcase_add_loop_test(tests, intels_counters_are_unlocked_by_a_sysctl, 0, 2);
    tcase_add_test(tests, a_resubmitted_buffer_is_read_each_time_or_marked);
    tcase_add_test(tests, each_family_has_its_own_pools);
    tcase_add_test(tests, rotating_estimates_the_total_from_one_run);
    tcase_add_loop_test(tests, time_beside_a_costly_query_is_marked_inflated, 0, 2);
    tcase_add_test(tests, a_lock_held_elsewhere_is_named_and_timing_stays);
}
