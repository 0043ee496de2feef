/* Hardware counters for each kernel, with the real CUPTI's catalog. The stand-in counts 1 for each
 * nanosecond of a kernel, and 9 for the metric that is busy. */
#include "nvidia/cuda/cases.h"

#define STALLS "smsp__warps_issue_stalled_long_scoreboard.sum"
#define SEVERAL_PASSES "lts__t_sector_hit_rate.pct"

START_TEST(any_metric_is_exact_for_each_kernel)
{
    if (_i)
        use_stand_ins(); /* a Vulkan driver too, whose plan starts the device-wide sampler */
    test_output output;
    const json_t *rows = test_stat_rows(
        &output, "--isolate --by event -c gpu.time,shader.instructions,dram.read_bytes," STALLS
                 "," SEVERAL_PASSES " -- cuda-program start kernels reset add");
    ck_assert_msg(output.status == 0 && !strstr(output.err, "note:"), "%s", output.err);
    const json_t *kernels = test_rows_with(rows, "kind", "kernel");
    static const double times[] = {3000, 3000, 3000, 3000, 7000, 1000};
    ck_assert_int_eq(json_array_size(kernels), COUNT_OF(times));
    for (int i = 0; i < COUNT_OF(times); i++) {
        const json_t *row = json_array_get(kernels, i);
        ck_assert_double_eq(test_row_value(row, "gpu.time"), times[i]);
        ck_assert_double_eq(test_row_value(row, "shader.instructions"), times[i]);
        ck_assert_double_eq(test_row_value(row, "dram.read_bytes"), times[i]);
        ck_assert_double_eq(test_row_value(row, STALLS), times[i]);
        ck_assert_double_gt(test_row_value(row, SEVERAL_PASSES), 0);
    }
}

static const struct {
    const char *busy;
    double verdict;
} verdicts[] = {{"nothing", 0}, {"dram__bytes", 1},           {"sm__pipe_tensor", 2},
                {"l1tex", 1},   {"l1tex|sm__pipe_tensor", 2}, {"dram|sm__pipe_tensor", 1}};

START_TEST(the_verdict_follows_the_busiest_unit)
{
    setenv("STAND_IN_BUSY", verdicts[_i].busy, 1);
    test_output output;
    const json_t *rows = test_stat_rows(&output, "--isolate -s verdict -- cuda-program start add");
    ck_assert_msg(!strstr(output.err, "note:"), "%s", output.err);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 0), "verdict"), verdicts[_i].verdict);
}

START_TEST(restricted_counters_leave_the_times)
{
    setenv("STAND_IN_FAULT", "restricted", 1);
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "%s -c gpu.time,shader.instructions -- cuda-program start add add",
                       _i ? "--isolate" : "");
    ck_assert_int_eq(output.status, 0);
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 2000);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "shader.instructions"),
                     "permission");
    test_assert_contains(output.err, "NVreg_RestrictProfilingToAdminUsers=0");
}

START_TEST(a_metric_of_several_passes_asks_for_isolation)
{
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "-c gpu.time," SEVERAL_PASSES " -- cuda-program start add");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), SEVERAL_PASSES), "not_sampled");
    test_assert_contains(output.err, "--isolate");
}

START_TEST(only_the_chosen_kernels_are_replayed)
{
    test_output output;
    const json_t *rows = test_stat_rows(
        &output,
        "--isolate --pipeline add -c shader.instructions -- cuda-program start kernels add");
    ck_assert_double_eq(test_rows_sum(rows, "shader.instructions"), 1000);
}

void add_isolation_tests(Suite *suite)
{
    TCase *tests = add_cuda_case(suite, "isolation");
    tcase_add_loop_test(tests, any_metric_is_exact_for_each_kernel, 0, 2);
    tcase_add_loop_test(tests, the_verdict_follows_the_busiest_unit, 0, COUNT_OF(verdicts));
    tcase_add_loop_test(tests, restricted_counters_leave_the_times, 0, 2);
    tcase_add_test(tests, a_metric_of_several_passes_asks_for_isolation);
    tcase_add_test(tests, only_the_chosen_kernels_are_replayed);
}
