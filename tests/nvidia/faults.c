/* When the hardware counters cannot be had, times and statistics still come through. */
#include "nvidia/cases.h"

#define COUNTERS \
    "--by total --allow-inflated --interval 1ms -c " \
    "gpu.time,compute.invocations,shader.instructions,dram__bytes_read.sum"

static const struct {
    const char *variable;
    const char *value;
    const char *reason;
    const char *message;
} faults[] = {
    {"GPUTALLY_CUPTI", "./absent.so", "unsupported", "CUPTI cannot be loaded"},
    {"GPUTALLY_CUPTI", "libm.so.6", "unsupported", "this CUPTI is too old"},
    /* From here on, they need the real CUPTI. */
    {"GPUTALLY_CUPTI", "libnewer-cupti.so.1", "unsupported", "driver 580 or later"},
    {"LD_LIBRARY_PATH", "broken", "unsupported", "install NVIDIA's driver"},
    {"STAND_IN_FAULT", "restricted", "permission", "NVreg_RestrictProfilingToAdminUsers=0"},
    {"STAND_IN_FAULT", "mig", "unsupported", "split by MIG"},
    {"STAND_IN_FAULT", "wsl", "unsupported", "under WSL"},
};

static void expect_all_but_hardware(const json_t *rows, const char *reason)
{
    const json_t *total = json_array_get(rows, 0);
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
    ck_assert_double_gt(test_row_value(total, "compute.invocations"), 0);
    ck_assert_str_eq(test_row_missing(total, "shader.instructions"), reason);
    ck_assert_str_eq(test_row_missing(total, "dram__bytes_read.sum"), reason);
}

START_TEST(the_cause_is_named)
{
    /* They hide the libraries of a machine that has the driver. */
    test_run_ok("mkdir broken; touch broken/libcuda.so.1 broken/libnvidia-ml.so.1");
    setenv(faults[_i].variable, faults[_i].value, 1);
    test_output output;
    expect_all_but_hardware(test_stat_rows(&output, COUNTERS " -- " WORK), faults[_i].reason);
    test_assert_contains(output.err, faults[_i].message);
}

START_TEST(the_sampler_is_in_use)
{
    const test_output output = test_run("gputally stat " COUNTERS " -- gputally stat " COUNTERS
                                        " --format json -o inner.json -- " WORK);
    expect_all_but_hardware(test_parse_rows(test_read_file("inner.json")), "conflict");
    test_assert_contains(output.err, "another profiler has the counters");
}

START_TEST(a_killed_program_keeps_its_counters_and_frees_the_sampler)
{
    ck_assert_int_eq(test_run("gputally stat " COUNTERS
                              " --format json -o killed.json -- sh -c '" WORK "; kill -KILL $$'")
                         .status,
                     137);
    ck_assert_double_gt(
        test_rows_sum(test_parse_rows(test_read_file("killed.json")), "shader.instructions"), 0);
    ck_assert_double_gt(
        test_rows_sum(test_stat_rows(NULL, COUNTERS " -- " WORK), "shader.instructions"), 0);
}

START_TEST(an_unknown_metric_runs_nothing)
{
    test_run_refused(2, "unknown counter 'dram__nothing.sum'",
                     "gputally stat -c dram__nothing.sum -- touch ran");
    test_run_ok("test ! -e ran");
}

void add_fault_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "faults");
    tcase_add_checked_fixture(tests, use_stand_ins, NULL);
    tcase_add_loop_test(tests, the_cause_is_named, 0, *CUPTI_LIBRARY ? COUNT_OF(faults) : 2);
    if (!*CUPTI_LIBRARY)
        return; /* suite.c reports the skip */
    tcase_add_test(tests, the_sampler_is_in_use);
    tcase_add_test(tests, a_killed_program_keeps_its_counters_and_frees_the_sampler);
    tcase_add_test(tests, an_unknown_metric_runs_nothing);
}
