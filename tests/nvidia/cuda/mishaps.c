/* What can go wrong gives a whole run, or an incomplete one with its cause. */
#include "nvidia/cuda/cases.h"

enum { INCOMPLETE = 125 };

static const struct {
    const char *steps;
    double measured;
} profiled_programs[] = {
    {"start add linked-profiler add add print-records", 1},
    {"start kernels loaded-profiler", 410},
    {"linked-profiler start add add print-records", 0},
    {"loaded-profiler start add", 0},
};

START_TEST(the_programs_own_profiler_works_as_without_us)
{
    const char *steps = profiled_programs[_i].steps;
    const test_output alone = test_run_ok("cuda-program %s", steps);
    test_assert_contains(alone.out, strstr(steps, "linked") ? "own records: 2" : "subscribed: 0");
    const test_output output = test_run("gputally record -o run.gtally -- cuda-program %s", steps);
    ck_assert_str_eq(output.out, alone.out);
    ck_assert_int_eq(output.status, INCOMPLETE);
    test_assert_contains(output.err, "a profiler of its own");
    ck_assert_ptr_null(strstr(output.err, "were lost"));
    if (profiled_programs[_i].measured)
        ck_assert_double_eq(test_rows_sum(test_report_rows("run.gtally"), "direct.groups"),
                            profiled_programs[_i].measured);
}

START_TEST(dropped_records_make_the_run_incomplete)
{
    setenv("STAND_IN_FAULT", "drops", 1);
    test_run_refused(INCOMPLETE, "CUPTI dropped the records",
                     "gputally stat -- cuda-program start kernels");
}

START_TEST(a_kill_is_no_whole_run)
{
    const test_output output =
        test_run("gputally stat -- sh -c 'cuda-program start add endless kill; true'");
    ck_assert_int_eq(output.status, INCOMPLETE);
    test_assert_contains(output.err, "ended before");
}

START_TEST(a_worker_that_is_terminated_keeps_its_work)
{
    test_output output;
    const json_t *rows =
        test_stat_rows(&output, "-- sh -c 'cuda-program start many graph terminate; true'");
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"), 20010000);
}

START_TEST(a_kernel_that_never_ends_has_no_time)
{
    test_output output;
    const json_t *rows = test_stat_rows(&output, "--by event -- cuda-program start add endless");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 0), "gpu.time"), 1000);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), "gpu.time"), "unfinished");
}

START_TEST(a_missing_cupti_is_named)
{
    setenv("GPUTALLY_CUPTI", "./absent.so", 1);
    test_run_refused(INCOMPLETE, "CUPTI cannot be loaded",
                     "gputally stat -- cuda-program start add");
}

/* The program is linked to one, which must be the one that is used. */
START_TEST(a_cupti_that_is_loaded_is_used)
{
    unsetenv("GPUTALLY_CUPTI");
    test_output output;
    ck_assert_double_eq(
        test_rows_sum(test_stat_rows(&output, "-- cuda-program start add"), "gpu.time"), 1000);
}

void add_mishap_tests(Suite *suite)
{
    TCase *tests = add_cuda_case(suite, "mishaps");
    tcase_add_loop_test(tests, the_programs_own_profiler_works_as_without_us, 0,
                        COUNT_OF(profiled_programs));
    tcase_add_test(tests, dropped_records_make_the_run_incomplete);
    tcase_add_test(tests, a_kill_is_no_whole_run);
    tcase_add_test(tests, a_worker_that_is_terminated_keeps_its_work);
    tcase_add_test(tests, a_kernel_that_never_ends_has_no_time);
    tcase_add_test(tests, a_missing_cupti_is_named);
    tcase_add_test(tests, a_cupti_that_is_loaded_is_used);
}
