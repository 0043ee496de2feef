/* When the direct route runs, and what it does to the program and the machine. */
#include "direct/use.h"

#include <stdlib.h>

#define ONE_DISPATCH " -- with-radv known-work frames count=1"
#define OLD_RADV "GTALLY_TEST_OLD_RADV"

static bool has_run_our_packets(void)
{
    return printed_number("grep -c '^write 30800 a0' log") > 0;
}

static void use_old_release(void)
{
    const char *folder = getenv(OLD_RADV);
    ck_assert_ptr_nonnull(folder);
    setenv("GTALLY_TEST_OTHER_RADV", folder, 1);
}

static const json_t *first_row(const char *options)
{
    return json_array_get(stat_rows("%s", options), 0);
}

START_TEST(it_is_never_chosen_unasked)
{
    use_direct(NAVI31);
    unsetenv("GPUTALLY_AMD_ROUTE");
    ck_assert_str_eq(test_row_missing(first_row("-c all,CSBusy" ONE_DISPATCH), "CSBusy"),
                     "unsupported");
    ck_assert(!has_run_our_packets());
    test_assert_contains(test_run_ok("with-radv gputally adapters").out,
                         "GPUTALLY_AMD_ROUTE=direct");
}
END_TEST

/* A thread trace adds markers to generated commands, which makes their layout longer. */
static const struct {
    const char *variable, *value, *message;
} refusals[] = {
    {"RADV_DEBUG", "noibchaining", "RADV_DEBUG forbids chains of buffers"},
    {"MESA_VK_TRACE", "rgp", "lays generated commands out in a way that we do not know"},
    {"GPUTALLY_AMD_CLOCKS", "unchanged", "counts only at profiling clocks: unset"},
    {"GPUTALLY_AMD_CLOCKS", "fast", "it must be profiling, peak"},
    {"GPUTALLY_AMD_SUBMIT_MS", "0", "it must be a number from 1"},
};

START_TEST(what_it_cannot_be_sure_of_is_refused_with_the_reason)
{
    use_direct(NAVI31);
    setenv("RADV_THREAD_TRACE_BUFFER_SIZE", "65536", 1);
    setenv(refusals[_i].variable, refusals[_i].value, 1);
    ck_assert_str_eq(test_row_missing(first_row("-c gpu.time,GL2C.200" ONE_DISPATCH), "GL2C.200"),
                     "unsupported");
    test_assert_contains(stat_messages(), refusals[_i].message);
    ck_assert(!has_run_our_packets());
}
END_TEST

/* This RADV is Debian 12's. */
START_TEST(a_release_that_the_suite_has_not_seen_is_refused)
{
    use_direct(NAVI21);
    setenv("GTALLY_TEST_OTHER_RADV", "/", 1);
    test_assert_contains(test_run_ok("with-radv gputally adapters").err,
                         "the direct route is not used: it has not been tested on Mesa 22.");
}
END_TEST

static const int old_release_chips[] = {VEGA10, NAVI10, NAVI21, NAVI31, NAVI48};

START_TEST(the_older_release_gives_the_same_counts)
{
    const radv_chip *chip = use_direct(old_release_chips[_i]);
    use_old_release();
    const json_t *draws = test_rows_with(
        stat_rows("--by event -c 'TA.100[1]' -- with-radv known-work multiview"), "kind", "draw");
    ck_assert_double_eq(test_row_value(json_array_get(draws, 0), "TA.100[1]"),
                        6 * known_rate(chip, "TA", 100, 1));
    const json_t *dispatches = test_rows_with(
        stat_rows("--by event -c 'TA.100[1]' -- with-radv known-work queues"), "kind", "dispatch");
    ck_assert_double_eq(test_row_value(json_array_get(dispatches, 3), "TA.100[1]"),
                        known_rate(chip, "TA", 100, 1));
}
END_TEST

START_TEST(it_holds_the_clocks_or_goes_by_those_that_another_holds)
{
    const radv_chip *chip = use_direct(NAVI31);
    if (_i)
        setenv("GTALLY_STAND_IN_PSTATE", "1", 1);
    ck_assert_double_eq(test_row_value(first_row("-c GL2C.200" ONE_DISPATCH), "GL2C.200"),
                        known_sum(chip, "GL2C", 200));
    ck_assert_str_eq(test_run("grep ^pstate log").out, _i ? "" : "pstate 4\n");
}
END_TEST

/* RDNA 2 counts at any clocks. The shim answers for the rest of sysfs, so umockdev's library must
 * come after it. */
START_TEST(the_users_performance_level_is_left_alone)
{
    use_direct(_i ? NAVI31 : NAVI21);
    const test_output printed = test_run_ok(
        "card=sys/bus/pci/devices/0000:04:00.0 && mkdir -p $card && "
        "echo manual >$card/power_dpm_force_performance_level && export UMOCKDEV_DIR=$PWD "
        "GTALLY_TEST_BEFORE_SHIM=\"%s/tests/stand-in-gpu.so libamdgpu_noop_drm_shim.so "
        "libumockdev-preload.so.0\" && with-mesa radv gputally stat -c gpu.time,GL2C.200 -- "
        "with-mesa radv known-work frames count=1",
        test_build_dir());
    test_assert_contains(printed.err, "performance level is 'manual'");
    test_run_ok("grep -q ^dispatch log && ! grep ^pstate log");
    ck_assert(has_run_our_packets() == !_i);
}
END_TEST

/* The kernel resets the GPU after 2 s, and a register is taken to cost 1 us. */
START_TEST(no_submit_holds_more_samples_than_the_kernel_has_time_for)
{
    use_direct(NAVI31);
    const json_t *rows =
        stat_rows("--by event -c TA.200,TD.200 -- with-radv known-work long-buffer count=1500");
    ck_assert_int_le(printed_number("grep -c ^read log"), 500000);
    test_assert_contains(stat_messages(), "could make the kernel reset the GPU");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 1000), "TA.200"), 0);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1499), "TA.200"), "overflow");
}
END_TEST

/* There is room for four samples at a time. */
START_TEST(each_submit_has_its_own_room_and_its_own_values)
{
    const radv_chip *chip = use_direct(NAVI31);
    setenv("GPUTALLY_AMD_SUBMIT_MS", "1", 1);
    const json_t *rows = stat_rows("--by event -c TA.200 -- with-radv known-work %s count=20",
                                   _i ? "frames" : "resubmitted");
    ck_assert_uint_ge(json_array_size(rows), 20);
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert_double_ge(test_row_value(json_array_get(rows, i), "TA.200"),
                            known_sum(chip, "TA", 200));
}
END_TEST

/* A sample takes about 10 KB. */
START_TEST(samples_take_bounded_memory)
{
    use_direct(NAVI31);
    setenv("GPUTALLY_AMD_SESSION_MEGABYTES", "1", 1);
    const json_t *rows =
        stat_rows("--by event -c TA.200 -- with-radv known-work long-buffer count=150");
    test_assert_contains(stat_messages(), "samples have filled their 1 MiB");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 50), "TA.200"), 0);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 149), "TA.200"), "overflow");
}
END_TEST

/* The stand-in aborts at a call within a call. */
START_TEST(a_secondary_gets_no_packets)
{
    use_direct(NAVI21);
    const json_t *rows = stat_rows("--by event -c GL2C.200 -- with-radv known-work secondary");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), "GL2C.200"), "scope");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 2), "GL2C.200"), 0);
}
END_TEST

START_TEST(a_sample_that_was_skipped_with_its_work_is_missing)
{
    const radv_chip *chip = use_direct(NAVI31);
    const json_t *rows = stat_rows("--by event -c GL2C.200 -- with-radv direct-work conditional");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "GL2C.200"), "scope");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 1), "GL2C.200"),
                        3 * known_sum(chip, "GL2C", 200));
}
END_TEST

START_TEST(a_program_may_unbind_its_compute_shader_within_a_sample)
{
    const radv_chip *chip = use_direct(NAVI31);
    const json_t *row = first_row("--sample submit -c GL2C.200 -- with-radv direct-work unbound");
    ck_assert_double_eq(test_row_value(row, "GL2C.200"), 2 * known_sum(chip, "GL2C", 200));
}
END_TEST

START_TEST(a_program_with_queries_of_its_own_keeps_the_counters)
{
    use_direct(NAVI21);
    const json_t *row = first_row("-c gpu.time,GL2C.200 -- with-radv direct-work profiling");
    ck_assert_str_eq(test_row_missing(row, "GL2C.200"), "conflict");
    ck_assert(!has_run_our_packets());
}
END_TEST

START_TEST(a_program_that_waits_before_it_signals_runs_to_its_end)
{
    use_direct(NAVI31);
    const json_t *row = first_row("-c GL2C.200 -- with-radv known-work wait-before-signal pause=1");
    ck_assert_double_gt(test_row_value(row, "GL2C.200"), 0);
}
END_TEST

START_TEST(sessions_and_the_drop_in_pass_their_tests)
{
    if (_i)
        use_old_release();
    use_direct(NAVI31);
    const test_output printed =
        test_run("env -u CK_RUN_CASE -u CK_RUN_SUITE with-radv direct-hosts");
    ck_assert_msg(printed.status == 0, "%.3000s", printed.out);
    test_assert_contains(printed.out, "100%: Checks: 7");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("direct-safety");
    if (!test_has_radv("direct-safety"))
        return suite;
    TCase *tests = test_add_case(suite, "choice");
    tcase_add_test(tests, it_is_never_chosen_unasked);
    tcase_add_loop_test(tests, what_it_cannot_be_sure_of_is_refused_with_the_reason, 0,
                        COUNT_OF(refusals));
    tcase_add_test(tests, a_release_that_the_suite_has_not_seen_is_refused);
    tests = test_add_case(suite, "limits");
    tcase_add_loop_test(tests, it_holds_the_clocks_or_goes_by_those_that_another_holds, 0, 2);
    tcase_add_loop_test(tests, the_users_performance_level_is_left_alone, 0, 2);
    tcase_add_test(tests, no_submit_holds_more_samples_than_the_kernel_has_time_for);
    tcase_add_loop_test(tests, each_submit_has_its_own_room_and_its_own_values, 0, 2);
    tcase_add_test(tests, samples_take_bounded_memory);
    tests = test_add_case(suite, "programs");
    tcase_add_test(tests, a_secondary_gets_no_packets);
    tcase_add_test(tests, a_sample_that_was_skipped_with_its_work_is_missing);
    tcase_add_test(tests, a_program_may_unbind_its_compute_shader_within_a_sample);
    tcase_add_test(tests, a_program_with_queries_of_its_own_keeps_the_counters);
    tcase_add_test(tests, a_program_that_waits_before_it_signals_runs_to_its_end);
    tcase_add_loop_test(tests, sessions_and_the_drop_in_pass_their_tests, 0,
                        getenv(OLD_RADV) ? 2 : 1);
    if (getenv(OLD_RADV))
        tcase_add_loop_test(test_add_case(suite, "old"), the_older_release_gives_the_same_counts, 0,
                            COUNT_OF(old_release_chips));
    else
        test_skip("the direct route on Debian 13's RADV",
                  OLD_RADV " does not name a folder with its mesa-vulkan-drivers");
    return suite;
}
