/* selftest confirms a sound driver, and catches a wrong count. */
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/shell.h"
#include "support/suite.h"

START_TEST(the_known_answers_hold)
{
    test_use_driver(_i);
    const test_output output = test_run("gputally selftest | tr -s ' '");
    test_assert_contains(output.out, "route vulkan: ");
    test_assert_contains(output.out, "one-dispatch compute.invocations passed 262144,");
    test_assert_contains(output.out, "one-draw samples.passed passed 524288,");
    /* The machine's load has a say in the proportions of real times. */
    test_write_file("findings", output.out);
    test_run_ok("! grep -v ': 20 :' findings | grep ' failed' >&2");
}

START_TEST(times_in_proportion_pass)
{
    test_simulate("DEVICE_TYPE=4 TICKS_PER_ROUND=1");
    const char *findings = test_run_ok("gputally selftest --format csv").out;
    ck_assert_ptr_eq(strstr(findings, "work,check,result,detail\n"), findings);
    test_assert_contains(findings, "timed-draws,gpu.time,passed,\"1.00 : 20 : 5.00,");
    test_assert_contains(findings, "timed-dispatches,gpu.time,passed,\"1.00 : 20 : 5.00,");
}

START_TEST(a_wrong_count_fails)
{
    test_use_driver(0);
    const test_output output = test_run(
        "FAULT=miscounts GPUTALLY_PLUGIN_PATH='%s/tests/broken' gputally selftest --format csv",
        test_build_dir());
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "one-draw,input.vertices,failed,\"7, expected 6\"");
}

START_TEST(unknown_work_is_refused)
{
    test_run_refused(2, "matches no work", "gputally selftest --work nothing");
}

static const char *const kernels[] = {"known-copy", "known-instructions", "known-texture-reads",
                                      "saturated-alu"};

/* No counter of lavapipe's makes selftest run these. */
START_TEST(the_kernels_are_valid_vulkan)
{
    test_use_driver(0);
    test_use_validation();
    test_assert_valid(test_run_ok("known-work %s", kernels[_i]).out);
}

START_TEST(no_driver_is_no_pass)
{
    test_run_refused(125, "driver",
                     "VK_ICD_FILENAMES=/absent VK_DRIVER_FILES=/absent gputally selftest");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("selftest");
    TCase *tests = test_add_case(suite, "selftest");
    tcase_add_loop_test(tests, the_known_answers_hold, 0, test_driver_count());
    if (!test_on_gpu())
        tcase_add_test(tests, times_in_proportion_pass);
    tcase_add_test(tests, a_wrong_count_fails);
    tcase_add_test(tests, no_driver_is_no_pass);
    tcase_add_test(tests, unknown_work_is_refused);
    tcase_add_loop_test(tests, the_kernels_are_valid_vulkan, 0, COUNT_OF(kernels));
    return suite;
}
