/* An installation finds its own parts, wherever it is. */
#include "cli/cases.h"

START_TEST(an_installation_works_after_it_is_moved)
{
    test_run_ok(
        "cmake --install '%s' --prefix \"$PWD/first place\" && mv 'first place' 'new place' "
        "&& ln -s 'new place/bin/gputally' link",
        test_build_dir());
    test_assert_contains(test_run_ok("./link plugins --format csv").out,
                         "/new place/lib/gputally/plugins/vulkan.so");

    const test_output output = test_run_ok(
        "VK_LOADER_DEBUG=layer ./link record -s overview -o run.gtally -- known-work dispatches");
    test_assert_contains(output.err, "/new place/share/gputally/vulkan/implicit_layer.d");
    char *built_layer;
    ck_assert_int_gt(asprintf(&built_layer, "%s/lib", test_build_dir()), 0);
    ck_assert_ptr_null(strstr(output.err, built_layer));
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"),
                        DISPATCHES_INVOCATIONS);

    test_run_ok("rm -r 'new place/share/gputally/vulkan'");
    cli_expect_failure(125, "install gputally again", "./link stat -- known-work dispatches");
}
END_TEST

/* Loaders differ in whether the first or the last of two layers of a name wins. */
START_TEST(another_installation_does_not_lend_its_layer)
{
    const test_output output =
        test_run_ok("cmake --install '%s' --prefix \"$PWD/other\" && echo broken "
                    ">other/lib/libVkLayer_gputally.so "
                    "&& XDG_DATA_HOME=$PWD/other/share XDG_DATA_DIRS=$PWD/other/share:/usr/share "
                    "gputally record -s work -o run.gtally -- known-work dispatches",
                    test_build_dir());
    ck_assert_ptr_null(strstr(output.err, "/other/"));
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"),
                        DISPATCHES_INVOCATIONS);
}
END_TEST

void cli_add_installation(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "installation");
    tcase_add_test(tests, an_installation_works_after_it_is_moved);
    tcase_add_test(tests, another_installation_does_not_lend_its_layer);
}
