/* What may and may not be done inside and around a render pass. */
#include "field_reports/harness.h"

/* https://github.com/KhronosGroup/Vulkan-ValidationLayers/issues/6107
 * Once with each total in its first slot, and once with it shared between the two. */
START_TEST(case_02_a_multiview_query_takes_a_slot_for_each_view)
{
    test_simulate(_i ? "SPLIT_VIEWS=1" : "");
    const measurement run =
        measure("--allow-inflated -c gpu.time,samples.passed,input.vertices", "multiview");
    const json_t *draws = events_of(&run, "draw", 2);
    assert_timed(draws);
    size_t index;
    const json_t *row;
    json_array_foreach (draws, index, row) {
        /* Lavapipe draws once for each view. */
        const double triangles = 2 * (index + 1.0);
        ck_assert_double_eq(test_row_value(row, "samples.passed"), triangles * TARGET_PIXELS);
        ck_assert_double_eq(test_row_value(row, "input.vertices"), triangles * 3);
    }
}
END_TEST

/* https://github.com/doitsujin/dxvk/issues/2698 */
START_TEST(case_05_the_programs_own_query_comes_first)
{
    use_lavapipe();
    const measurement run = measure("-c gpu.time,samples.passed,input.vertices", "own-query");
    test_assert_contains(run.printed.out, "own query counted 27 vertices");
    const json_t *draws = events_of(&run, "draw", 5);
    assert_timed(draws);
    size_t index;
    const json_t *row;
    json_array_foreach (draws, index, row) {
        ck_assert_double_eq(test_row_value(row, "samples.passed"), (index + 1) * TARGET_PIXELS);
        if (index >= 1 && index <= 3)
            ck_assert_str_eq(test_row_missing(row, "input.vertices"), "conflict");
        else
            ck_assert_double_eq(test_row_value(row, "input.vertices"), (index + 1) * 3);
    }
}
END_TEST

/* Gives how many times a pass was suspended. */
static int assert_nothing_while_suspended(char *log)
{
    int count = 0;
    bool suspending = false;
    bool suspended = false;
    for (const char *line; (line = strsep(&log, "\n"));) {
        ck_assert_msg(!suspended || strstr(line, "vkCmdBeginRendering resuming"),
                      "between suspending and resuming: %s", line);
        if (strstr(line, "vkCmdBeginRendering"))
            suspending = strstr(line, "suspending");
        suspended = suspending && strstr(line, "vkCmdEndRendering");
        count += suspended;
    }
    return count;
}

#define SUSPEND_COUNTERS "--allow-inflated -c gpu.time,samples.passed,input.vertices"

/* https://github.com/KhronosGroup/Vulkan-ValidationLayers/issues/10787 */
START_TEST(case_06_nothing_comes_between_suspending_and_resuming)
{
    test_simulate("LOG=commands.log");
    const measurement run = measure(SUSPEND_COUNTERS, "suspend");
    ck_assert_int_eq(assert_nothing_while_suspended(test_read_file("commands.log")), 3);
    const json_t *draws = events_of(&run, "draw", 4);
    assert_timed(draws);
    size_t index;
    const json_t *row;
    json_array_foreach (draws, index, row)
        ck_assert_double_eq(test_row_value(row, "samples.passed"), (index + 1) * TARGET_PIXELS);
}
END_TEST

START_TEST(case_06_nor_when_sampling_coarsely)
{
    test_simulate("LOG=commands.log");
    test_output printed;
    const json_t *rows = test_stat_rows(
        &printed, "--sample %s --by submit " SUSPEND_COUNTERS " -- field-work suspend",
        _i ? "submit" : "label");
    test_assert_no_violation(printed.err);
    ck_assert_int_eq(assert_nothing_while_suspended(test_read_file("commands.log")), 3);
    assert_timed(rows);
    ck_assert_double_eq(test_rows_sum(rows, "input.vertices"), 3 * (1 + 2 + 3 + 4));
}
END_TEST

void add_rendering_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "rendering");
    tcase_add_loop_test(tests, case_02_a_multiview_query_takes_a_slot_for_each_view, 0, 2);
    tcase_add_test(tests, case_05_the_programs_own_query_comes_first);
    tcase_add_test(tests, case_06_nothing_comes_between_suspending_and_resuming);
    tcase_add_loop_test(tests, case_06_nor_when_sampling_coarsely, 0, 2);
}
