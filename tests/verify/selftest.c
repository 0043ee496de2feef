/* selftest confirms a sound driver, and catches a wrong count. */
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
    test_assert_contains(output.out, "timed-draws gpu.time passed");
    test_assert_contains(output.err, " 0 failed");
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
    tcase_add_test(tests, a_wrong_count_fails);
    tcase_add_test(tests, no_driver_is_no_pass);
    return suite;
}
