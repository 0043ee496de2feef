/* Command buffers and query slots that are used again, freed early or in short supply. */
#include "field_reports/harness.h"

#define BOTH "--allow-inflated -c gpu.time,compute.invocations"

/* https://github.com/wolfpld/tracy/issues/1317 */
START_TEST(case_03_each_execution_has_its_own_result)
{
    test_simulate("");
    const measurement run = measure(BOTH, "resubmit");
    const json_t *rows = events_of(&run, "dispatch", 2 * 102);
    assert_dispatch_sizes(rows, 2);
    assert_timed(rows);
    for (size_t i = 1; i < json_array_size(rows); i++)
        ck_assert_int_ge(row_integer(json_array_get(rows, i), "start_ns"),
                         row_integer(json_array_get(rows, i - 1), "end_ns"));
}
END_TEST

/* Either queue could overwrite the other's queries, so neither's can be trusted. */
START_TEST(case_03_a_buffer_pending_on_two_queues_is_marked_reused)
{
    test_simulate("FAMILIES=1");
    const measurement run = measure(BOTH, "two-queues");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 2), index, row) {
        ck_assert_int_eq(row_integer(row, "queue"), index);
        ck_assert_str_eq(test_row_missing(row, "gpu.time"), "reused");
        ck_assert_str_eq(test_row_missing(row, "compute.invocations"), "reused");
    }
}
END_TEST

START_TEST(case_03_a_secondary_repeated_in_one_pass_is_marked_reused)
{
    test_simulate("");
    const measurement run =
        measure("--allow-inflated -c gpu.time,input.vertices", "repeated-secondary");
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "draw", 2), index, row) {
        ck_assert_str_eq(test_row_missing(row, "gpu.time"), "reused");
        ck_assert_str_eq(test_row_missing(row, "input.vertices"), "reused");
    }
}
END_TEST

static void assert_secondary_survived(const json_t *rows)
{
    const json_t *inner = test_rows_with(rows, "label", "inner");
    ck_assert_uint_eq(json_array_size(inner), 2);
    assert_timed(inner);
}

/* https://github.com/lstalmir/VulkanProfiler/pull/222 */
START_TEST(case_04_results_outlive_a_freed_secondary)
{
    use_lavapipe();
    setenv("MALLOC_PERTURB_", "165", 1);
    assert_secondary_survived(measure("-c gpu.time", "freed-secondary").rows);
}
END_TEST

START_TEST(case_04_a_freed_secondary_is_not_touched)
{
    test_use_driver(0);
    assert_secondary_survived(test_stat_rows(
        NULL,
        "--by event -c gpu.time -- valgrind --quiet --error-exitcode=9 --undef-value-errors=no "
        "--read-inline-info=no --suppressions='%s/tests/field_reports/valgrind.supp' "
        "field-work freed-secondary",
        TEST_SOURCE_DIR));
}
END_TEST

/* https://github.com/wolfpld/tracy/issues/663 */
START_TEST(case_14_slots_grow_while_the_gpu_is_held_back)
{
    test_simulate("");
    const measurement run = measure(BOTH, "held-back");
    const json_t *rows = events_of(&run, "dispatch", 1000);
    assert_dispatch_sizes(rows, 10);
    assert_timed(rows);
}
END_TEST

START_TEST(case_14_what_exceeds_a_limit_on_slots_is_counted)
{
    test_simulate("");
    setenv("GPUTALLY_MAX_SLOTS", "64", 1);
    const measurement run = measure("-c compute.invocations", "held-back");
    size_t measured = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "dispatch", 1000), index, row) {
        const char *reason = test_row_missing(row, "compute.invocations");
        if (*reason) {
            ck_assert_str_eq(reason, "overflow");
            continue;
        }
        ck_assert_double_eq(test_row_value(row, "compute.invocations"),
                            GROUP_SIZE * (index % 10 + 1));
        measured++;
    }
    ck_assert_uint_gt(measured, 0);
    ck_assert_uint_le(measured, 64);
}
END_TEST

/* https://github.com/lstalmir/VulkanProfiler/issues/133 */
START_TEST(case_15_a_windowless_program_that_destroys_nothing_is_measured)
{
    use_lavapipe();
    measurement run;
    run.rows = test_stat_rows(&run.printed, "--by event " BOTH " -- field-work abrupt-exit");
    const json_t *rows = events_of(&run, "dispatch", 10);
    assert_dispatch_sizes(rows, 10);
    assert_timed(rows);
}
END_TEST

void add_reuse_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "reuse");
    tcase_add_test(tests, case_03_each_execution_has_its_own_result);
    tcase_add_test(tests, case_03_a_buffer_pending_on_two_queues_is_marked_reused);
    tcase_add_test(tests, case_03_a_secondary_repeated_in_one_pass_is_marked_reused);
    tcase_add_test(tests, case_04_results_outlive_a_freed_secondary);
    tcase_add_test(tests, case_14_slots_grow_while_the_gpu_is_held_back);
    tcase_add_test(tests, case_14_what_exceeds_a_limit_on_slots_is_counted);
    tcase_add_test(tests, case_15_a_windowless_program_that_destroys_nothing_is_measured);
    if (test_skip_if_sanitized("the freed secondary under valgrind", "the two cannot be combined"))
        return;
    if (test_has_program("valgrind"))
        tcase_add_test(test_add_case(suite, "memory"), case_04_a_freed_secondary_is_not_touched);
    else
        test_skip("the freed secondary under a memory checker", "valgrind is not installed");
}
