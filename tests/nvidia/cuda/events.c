/* Kernels, copies, fills and graphs as events. ../stand_in/program.c has the figures of each. */
#include "nvidia/cuda/cases.h"

static json_t *stat_rows(const char *arguments)
{
    test_output output;
    json_t *rows = test_stat_rows(&output, "%s", arguments);
    ck_assert_msg(output.status == 0, "%s", output.err);
    return rows;
}

START_TEST(no_option_is_needed)
{
    const test_output output = test_run_ok("gputally stat -- cuda-program start kernels 2>&1");
    test_assert_contains(output.out, "scale");
    ck_assert_ptr_null(strstr(output.out, "Vulkan"));
    ck_assert_ptr_null(strstr(output.out, "note:"));
}

/* The occupancies are those that Nsight Compute gives for such kernels on an H200. */
START_TEST(a_kernel_has_its_exact_counts)
{
    const json_t *rows = stat_rows("--by event -s kernels -- cuda-program start kernels");
    ck_assert_int_eq(json_array_size(test_rows_with(rows, "kind", "kernel")), 5);
    const json_t *floats = json_array_get(rows, 2);
    ck_assert_double_eq(test_row_value(floats, "gpu.time"), 3000);
    ck_assert_double_eq(test_row_value(floats, "direct.groups"), 100);
    ck_assert_double_eq(test_row_value(floats, "compute.invocations"), 12800);
    ck_assert_double_eq(test_row_value(floats, "kernel.registers"), 32);
    ck_assert_double_eq(test_row_value(floats, "kernel.shared_bytes"), 19456);
    ck_assert_double_eq(test_row_value(floats, "kernel.occupancy"), 68.75);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 6), "kernel.occupancy"), 18.75);
}

START_TEST(copies_and_fills_have_their_bytes)
{
    const json_t *rows = stat_rows("--by event -s light -- cuda-program start kernels");
    const json_t *copy = test_row_with(rows, "kind", "copy");
    ck_assert_double_eq(test_row_value(copy, "direct.bytes"), 5368709120.0);
    ck_assert_str_eq(test_row_missing(copy, "direct.groups"), "not_applicable");
    ck_assert_double_eq(test_row_value(test_row_with(rows, "kind", "fill"), "direct.bytes"), 64);
}

START_TEST(kernels_of_one_template_are_told_apart)
{
    const json_t *rows = stat_rows("--by pipeline -- cuda-program start kernels add");
    ck_assert_double_eq(
        test_row_value(test_row_with(rows, "pipeline", "scale (float)"), "gpu.time"), 12000);
    ck_assert_double_eq(
        test_row_value(test_row_with(rows, "pipeline", "scale (double)"), "gpu.time"), 7000);
    ck_assert_double_eq(test_row_value(test_row_with(rows, "pipeline", "add"), "gpu.time"), 1000);
}

START_TEST(the_times_of_a_stream_add_up)
{
    const json_t *rows = stat_rows("--by event -s timing -- cuda-program start overlap");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 1), "gpu.time"), 5000);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 1), "gpu.time_top_to_bottom"), 7000);
}

START_TEST(a_graph_is_its_nodes_or_one_event)
{
    const json_t *rows = stat_rows("--by event -- cuda-program start graph");
    ck_assert_int_eq(json_array_size(rows), 6);
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 10000);
    rows = stat_rows("--by total -s light --sample submit -- cuda-program start graph");
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 10000);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "direct.groups"), "scope");
}

START_TEST(the_window_counts_launches)
{
    const json_t *rows = stat_rows("--by event --submits 5-6 -- cuda-program start kernels add");
    ck_assert_int_eq(json_array_size(rows), 2);
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 10000);
}

static const struct {
    const char *steps;
    double kernels;
} whole_runs[] = {
    {"start many", 20000},      {"start add reset add", 2}, {"start add from-gpu", 2},
    {"start add add _exit", 2}, {"fork start add", 2},      {"start add idle-child add", 2},
};

START_TEST(every_kernel_is_counted_once)
{
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "--by total -s light -- cuda-program %s", whole_runs[_i].steps);
    ck_assert_msg(output.status == 0, "%s", output.err);
    ck_assert_double_eq(test_rows_sum(rows, "direct.groups"), whole_runs[_i].kernels);
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 1000 * whole_runs[_i].kernels);
}

START_TEST(the_check_names_a_kernel_that_does_more)
{
    test_run_ok("gputally record --repeat 5 -o base.gtally -- cuda-program start kernels add");
    test_run_ok("gputally record --repeat 5 -o new.gtally -- cuda-program start kernels add add");
    test_run_ok("gputally check base.gtally base.gtally");
    const test_output output = test_run("gputally check base.gtally new.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "add");
}

void add_event_tests(Suite *suite)
{
    TCase *tests = add_cuda_case(suite, "events");
    tcase_add_test(tests, no_option_is_needed);
    tcase_add_test(tests, a_kernel_has_its_exact_counts);
    tcase_add_test(tests, copies_and_fills_have_their_bytes);
    tcase_add_test(tests, kernels_of_one_template_are_told_apart);
    tcase_add_test(tests, the_times_of_a_stream_add_up);
    tcase_add_test(tests, a_graph_is_its_nodes_or_one_event);
    tcase_add_test(tests, the_window_counts_launches);
    tcase_add_loop_test(tests, every_kernel_is_counted_once, 0, COUNT_OF(whole_runs));
    tcase_add_test(tests, the_check_names_a_kernel_that_does_more);
}
