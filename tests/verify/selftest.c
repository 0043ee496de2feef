/* selftest confirms a sound driver, and catches a wrong count. */
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/radv.h"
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

/* The real RADV, whose children must be started through with-radv too. */
#define RADV_GPUTALLY "prefix/bin/gputally"

static void install_on_radv(void)
{
    test_use_radv_chip("navi31");
    test_write_file("wrapper", "#!/bin/sh\nexec with-radv \"$0.real\" \"$@\"\n");
    test_run_ok("cmake --install '%s' --prefix \"$PWD/prefix\" && for program in " RADV_GPUTALLY
                " prefix/lib/gputally/known-work; do mv $program $program.real && "
                "install wrapper $program; done",
                test_build_dir());
}

START_TEST(a_route_that_gives_nothing_fails_with_its_cause)
{
    install_on_radv();
    setenv("GPUTALLY_AMD_ROUTE", "capture", 1);
    test_write_file("counts", "dispatch * 0\ndraw * 0\n");
    setenv("GTALLY_STAND_IN_COUNTS", "counts", 1);
    const test_output output = test_run(RADV_GPUTALLY " selftest --format csv");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "one-draw,PSPixelsOut,failed,");
    test_assert_contains(output.out, "RADV's captures have no samples");
    test_assert_contains(output.out, "timed-draws,gpu.time,failed,");
}

/* RADV's queries cannot measure a render pass's load and store. */
START_TEST(a_sampler_of_narrow_scope_passes_plugin_check)
{
    install_on_radv();
    test_assert_contains(
        test_run_ok(RADV_GPUTALLY
                    " plugin-check --format csv prefix/lib/gputally/plugins/amd-gfx11.so")
            .out,
        "measuring with query,passed");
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
    if (test_has_radv("selftest on RADV")) {
        tests = test_add_case(suite, "radv");
        tcase_add_test(tests, a_route_that_gives_nothing_fails_with_its_cause);
        tcase_add_test(tests, a_sampler_of_narrow_scope_passes_plugin_check);
    }
    return suite;
}
