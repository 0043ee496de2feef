/* Processes that the layer gets into, though something stands in its way. */
#include "launch/cases.h"

/* Runs the rest with a loader that knows VK_IMPLICIT_LAYER_PATH. */
#define NEW_LOADER "env LD_LIBRARY_PATH=\"$PWD/loader\" "

static void use_new_loader(void)
{
    test_run_ok(
        "mkdir loader && ln -s \"${GTALLY_TEST_NEW_FFMPEG%%/bin/*}/lib/libvulkan.so.1\" loader");
}

static const char *const filters[] = {"~implicit~", "~all~", "*GPUTALLY*"};

/* As Blender does, once it has started. */
static void assert_both_layers_pass(const char *loader, const char *filter)
{
    test_run_ok(RECORD
                "-- %s env VK_LOADER_LAYERS_DISABLE='%s' VK_LOADER_LAYERS_ALLOW= take-steps 3",
                loader, filter);
    launch_assert_whole("run.gtally", 3);
    test_assert_contains(
        test_run_ok("gputally resources -- %s env VK_LOADER_LAYERS_DISABLE='%s' take-steps 3",
                    loader, filter)
            .out,
        "dispatch");
}

START_TEST(a_program_that_switches_layers_off_is_measured)
{
    assert_both_layers_pass("", filters[_i]);
}

START_TEST(so_it_is_with_a_newer_loader)
{
    use_new_loader();
    assert_both_layers_pass(NEW_LOADER, filters[_i]);
}

START_TEST(a_users_search_paths_gain_ours)
{
    use_new_loader();
    setenv("VK_IMPLICIT_LAYER_PATH", "/theirs", 1);
    setenv("VK_LAYER_PATH", "/theirs", 1);
    test_assert_contains(
        test_run_ok(RECORD "-- " NEW_LOADER "sh -c 'take-steps 3; echo $VK_IMPLICIT_LAYER_PATH'")
            .out,
        ":/theirs\n");
    launch_assert_whole("run.gtally", 3);
    test_run_ok("gputally resources -- " NEW_LOADER "take-steps 3");
    test_run_ok("eval \"$(gputally env -c compute.invocations records)\" && " NEW_LOADER
                "take-steps 5");
    launch_assert_whole("records", 5);
}

START_TEST(a_script_may_replace_the_data_folders)
{
    use_new_loader();
    test_run_ok(RECORD "-- " NEW_LOADER "XDG_DATA_DIRS=/usr/share take-steps 3");
    launch_assert_whole("run.gtally", 3);
    test_run_ok("gputally resources -- " NEW_LOADER "XDG_DATA_DIRS=/usr/share take-steps 3");
}

START_TEST(a_script_that_names_its_own_layers_keeps_the_inspector)
{
    test_assert_contains(
        test_run_ok("gputally resources -- env VK_INSTANCE_LAYERS= take-steps 3").out, "dispatch");
}

/* Two passes, which must be joined though the sandbox cannot read the command's plan. */
START_TEST(a_sandbox_with_its_own_temporary_folder_is_measured)
{
    test_run_ok("mkdir tmp && TMPDIR=$PWD/tmp " RECORD TWO_PASSES "-- sh -c 'take-steps 1; "
                "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all --tmpfs \"$TMPDIR\" "
                "sh -c \"take-steps 2; take-steps 4 _exit\"'");
    launch_assert_whole("run.gtally", 1 + 2 + 4);
    ck_assert_str_eq(test_run_ok("ls -A tmp").out, "");
}

/* The program numbers itself differently there, and would hold the pipe open for an hour. */
START_TEST(a_sandbox_is_ended_after_its_window)
{
    test_run_ok(RECORD "--frames 2-3 --exit-after-window -- " SANDBOX "--unshare-all --proc /proc "
                       "known-work frames count=180000 pause=20 | cat");
    launch_assert_whole("run.gtally", 3 + 4);
}

/* The build tree may be closed to that user. */
START_TEST(a_child_that_changes_user_is_measured)
{
    test_run_ok("prefix=$(mktemp -d /tmp/gputally-test-XXXXXX) && trap 'rm -r $prefix' EXIT && "
                "(cd \"$BUILD\" && cp -a --parents bin/gputally lib/libVkLayer_gputally.so "
                "lib/gputally/plugins/vulkan.so share/gputally tests/take-steps $prefix) && "
                "chmod -R a+rX $prefix && $prefix/bin/" RECORD "-- sh -c \"take-steps 1; "
                "setpriv --reuid 65534 --regid 65534 --clear-groups $prefix/tests/take-steps 2\"");
    launch_assert_whole("run.gtally", 1 + 2);
}

/* Later than the 2 s that it would otherwise get. */
START_TEST(a_child_that_starts_late_is_awaited)
{
    test_run_ok(RECORD "--wait-for-children -- sh -c 'take-steps 1; (sleep 2.1; take-steps 2) &'");
    launch_assert_whole("run.gtally", 1 + 2);
}

/* It would hold the pipe open for an hour. */
START_TEST(it_is_ended_after_its_window)
{
    test_run_ok(RECORD "--frames 2-3 --exit-after-window --wait-for-children -- "
                       "sh -c 'known-work frames count=180000 pause=20 &' | cat");
    launch_assert_whole("run.gtally", 3 + 4);
}

START_TEST(one_that_is_left_running_is_named)
{
    const test_output output =
        test_run_ok(RECORD "-- sh -c 'take-steps 1; sleep 100 >log 2>&1 & echo $! >pid'");
    test_run_ok("kill $(cat pid)");
    test_assert_contains(output.err, "'sleep' was left running");
    launch_assert_whole("run.gtally", 1);
}

START_TEST(a_process_that_may_write_no_file_is_not_killed)
{
    test_run_refused(125, "",
                     RECORD "-- sh -c '(ulimit -f 0; export MESA_SHADER_CACHE_DISABLE=true; "
                            "exec take-steps 1 stay >/dev/null 2>&1); echo $? >status'");
    ck_assert_str_eq(test_read_file("status"), "0\n");
}

START_TEST(a_32_bit_process_is_measured_beside_a_64_bit_one)
{
    launch_write_32_bit_script();
    test_run_ok(RECORD "-c gpu.time -- sh -c 'take-steps 1; ./run-32 2 4 _exit'");
    launch_assert_whole("run.gtally", 1 + 2 + 4);
    const json_t *dispatches =
        test_rows_with(test_report_rows("--by event run.gtally"), "kind", "dispatch");
    ck_assert_double_gt(test_row_value(json_array_get(dispatches, 2), "gpu.time"), 0);
    test_run_ok("eval \"$(gputally env -s work records)\" && ./run-32 5");
    launch_assert_whole("records", 5);
}

void launch_add_entry(Suite *suite)
{
    TCase *tests = launch_add_case(suite, "entry");
    tcase_add_loop_test(tests, a_program_that_switches_layers_off_is_measured, 0,
                        COUNT_OF(filters));
    tcase_add_test(tests, a_script_that_names_its_own_layers_keeps_the_inspector);
    tcase_add_test(tests, a_child_that_starts_late_is_awaited);
    tcase_add_test(tests, it_is_ended_after_its_window);
    tcase_add_test(tests, one_that_is_left_running_is_named);
    tcase_add_test(tests, a_process_that_may_write_no_file_is_not_killed);
    if (test_ffmpeg(1)) {
        tcase_add_loop_test(tests, so_it_is_with_a_newer_loader, 0, COUNT_OF(filters));
        tcase_add_test(tests, a_users_search_paths_gain_ours);
        tcase_add_test(tests, a_script_may_replace_the_data_folders);
    } else {
        test_skip("a newer loader", "GTALLY_TEST_NEW_FFMPEG, which has one, is not set");
    }
    if (launch_has_sandbox("a sandbox that is measured")) {
        tcase_add_test(tests, a_sandbox_with_its_own_temporary_folder_is_measured);
        tcase_add_test(tests, a_sandbox_is_ended_after_its_window);
    }
    if (geteuid() != 0)
        test_skip("a child that changes user", "only root can start one");
    else if (!test_skip_if_sanitized("a child that changes user", "it could not write its reports"))
        tcase_add_test(tests, a_child_that_changes_user_is_measured);
    if (!test_on_gpu() && launch_has_32_bits("a 32-bit process"))
        tcase_add_test(tests, a_32_bit_process_is_measured_beside_a_64_bit_one);
}
