/* What measuring on the real RADV does to the program and the machine, with fences that block. */
#include "radv/chips.h"
#include "support/radv.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>

#define STAT "GTALLY_STAND_IN_LOG=log with-radv gputally stat --format json -o rows.json "

static long count_captures(void)
{
    return strtol(test_run("grep -c ^stream log").out, NULL, 10);
}

/* A capture would hang this program. With no capture there is no file to leave behind either. */
START_TEST(nothing_is_captured_unasked)
{
    use_chip(_i);
    const test_output printed =
        test_run_ok(STAT "-s verdict,shaders,compute,bandwidth -c all -- sh -c "
                         "'env >>variables; exec with-radv known-work wait-before-signal pause=1'");
    ck_assert_int_eq(count_captures(), 0);
    test_run_ok("! grep MESA_VK_TRACE variables");
    test_assert_contains(printed.err, "set GPUTALLY_AMD_ROUTE=capture");
}
END_TEST

/* No capture gives RDNA 4 a verdict. RADV_DEBUG=noibchaining rules the direct route out. */
START_TEST(a_missing_verdict_names_the_direct_route_where_it_can_run)
{
    use_chip(NAVI48);
    if (_i)
        allow_captures();
    const char *listing = "with-radv gputally counters --format csv | grep ^verdict,";
    test_assert_contains(test_run_ok("%s", listing).out, "GPUTALLY_AMD_ROUTE=direct");
    ck_assert_ptr_null(strstr(test_run_ok("RADV_DEBUG=noibchaining %s", listing).out, "=direct"));
}
END_TEST

START_TEST(an_instance_that_the_route_lacks_names_the_direct_route)
{
    use_chip(NAVI21);
    const test_output output = test_run("with-radv gputally plan -c 'TA.15[3]'");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "leave out the brackets");
    test_assert_contains(output.err, "GPUTALLY_AMD_ROUTE=direct");
    test_run_ok("GPUTALLY_AMD_ROUTE=direct with-radv gputally plan -c 'TA.15[3]'");
}
END_TEST

START_TEST(a_wrong_request_is_named)
{
    use_chip(NAVI21);
    test_assert_contains(test_run_ok("GPUTALLY_AMD_ROUTE=captures with-radv gputally adapters").err,
                         "'captures', which is no route; set it to 'capture'");
}
END_TEST

START_TEST(capturing_every_submit_is_announced_and_leaves_no_file)
{
    use_chip(NAVI21);
    allow_captures();
    /* RADV names a capture after the program and the second, and other suites capture too. */
    const test_output printed =
        test_run_ok("name=radv-safety-$$; ln -s \"$(command -v known-work)\" $name; " STAT
                    "-c GL2C.3 -- with-radv ./$name frames count=3");
    ck_assert_int_eq(count_captures(), 3);
    test_assert_contains(printed.err, "RADV captures every submit");
    test_write_file("errors", printed.err);
    test_run_ok(
        "set -- $(grep -o '/tmp/.*[.]rgp' errors); [ $# = 3 ] && ! ls \"$1\" && ! ls \"$3\"");
}
END_TEST

/* Frame 2 is a dispatch of 3 groups. The present's own copy counts nothing here. */
START_TEST(a_window_of_one_frame_is_one_capture)
{
    use_chip(NAVI21);
    allow_captures();
    use_counts("dispatch 2 4096\nGL2C 200 * 200\ndispatch 3 4096\nGL2C 200 * 300\n"
               "dispatch 4 4096\nGL2C 200 * 400\n");
    test_run_ok(STAT "--by frame --frames 2 -c GL2C.200 -- with-radv calls-work presents");
    ck_assert_int_eq(count_captures(), 1);
    const json_t *rows = test_parse_rows(test_read_file("rows.json"));
    ck_assert_double_eq_tol(test_row_value(json_array_get(rows, 0), "GL2C.200"), 300, 0.01);
}
END_TEST

START_TEST(frames_with_no_presents_are_explained)
{
    use_chip(NAVI21);
    allow_captures();
    test_assert_contains(
        test_run_ok(STAT "--frames 2 -c GL2C.3 -- with-radv known-work frames").err,
        "It counts frames by presents alone");
}
END_TEST

START_TEST(a_capture_goes_by_the_clocks_that_another_holds)
{
    const radv_chip *chip = use_chip(NAVI31);
    allow_captures();
    test_run_ok(
        "GTALLY_STAND_IN_PSTATE=%d " STAT "-c GL2C.200 -- with-radv known-work frames count=1", _i);
    const json_t *rows = test_parse_rows(test_read_file("rows.json"));
    ck_assert_double_eq_tol(test_row_value(json_array_get(rows, 0), "GL2C.200"),
                            known_sum(chip, "GL2C", 200), 0.01);
}
END_TEST

START_TEST(a_query_names_the_clocks_that_another_holds)
{
    use_chip(NAVI31);
    const test_output printed = test_run_ok("GTALLY_STAND_IN_PSTATE=1 " STAT
                                            "-c FetchSize -- with-radv known-work frames count=1");
    test_assert_contains(printed.err, "another process holds them");
}
END_TEST

/* After a profiling state the kernel goes back to auto. The address is the shim's. */
START_TEST(the_users_performance_level_is_left_alone)
{
    use_chip(NAVI21);
    allow_captures();
    /* The shim answers for the rest of sysfs, so umockdev's library must come after it. */
    const test_output printed =
        test_run_ok("card=sys/bus/pci/devices/0000:04:00.0 && mkdir -p $card && "
                    "echo manual >$card/power_dpm_force_performance_level && "
                    "export UMOCKDEV_DIR=$PWD GTALLY_STAND_IN_LOG=log "
                    "GTALLY_TEST_BEFORE_SHIM=\"%s/tests/stand-in-gpu.so "
                    "libamdgpu_noop_drm_shim.so libumockdev-preload.so.0\" && with-mesa radv "
                    "gputally stat -c gpu.time,%s -- "
                    "with-mesa radv known-work frames count=1",
                    test_build_dir(), _i ? "FetchSize" : "GL2C.3");
    test_assert_contains(printed.err, "performance level is 'manual'");
    test_run_ok("grep -q ^dispatch log && ! grep ^pstate log");
}
END_TEST

/* The kernel resets the GPU after 2 s, and a register is taken to cost 1 us. */
START_TEST(no_submit_holds_more_queries_than_the_kernel_has_time_for)
{
    use_chip(NAVI31);
    const test_output printed = test_run_ok(STAT "--by event -c FetchSize,L0CacheHit,L1CacheHit -- "
                                                 "with-radv known-work long-buffer count=1500");
    ck_assert_int_le(strtol(test_run_ok("grep -c ^read log").out, NULL, 10), 500000);
    test_assert_contains(printed.err, "could make the kernel reset the GPU");
    const json_t *rows = test_parse_rows(test_read_file("rows.json"));
    ck_assert_double_gt(test_row_value(json_array_get(rows, 500), "FetchSize"), 0);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1499), "FetchSize"), "overflow");
}
END_TEST

/* There is room for three samples at a time. */
START_TEST(each_submit_has_its_own_room_for_queries)
{
    use_chip(NAVI31);
    test_run_ok("GPUTALLY_AMD_SUBMIT_MS=1 " STAT
                "--by total -c FetchSize -- with-radv known-work %s count=20",
                _i ? "frames" : "resubmitted");
    const json_t *rows = test_parse_rows(test_read_file("rows.json"));
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 0), "FetchSize"), "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("radv-safety");
    if (!test_has_radv("radv-safety"))
        return suite;
    TCase *tests = test_add_case(suite, "defaults");
    tcase_add_loop_test(tests, nothing_is_captured_unasked, 0, CHIPS);
    tcase_add_loop_test(tests, a_missing_verdict_names_the_direct_route_where_it_can_run, 0, 2);
    tcase_add_test(tests, an_instance_that_the_route_lacks_names_the_direct_route);
    tcase_add_test(tests, a_wrong_request_is_named);
    tcase_add_test(tests, a_query_names_the_clocks_that_another_holds);
    tcase_add_loop_test(tests, the_users_performance_level_is_left_alone, 0, 2);
    tcase_add_test(tests, no_submit_holds_more_queries_than_the_kernel_has_time_for);
    tcase_add_loop_test(tests, each_submit_has_its_own_room_for_queries, 0, 2);
    tests = test_add_case(suite, "captures");
    tcase_add_test(tests, capturing_every_submit_is_announced_and_leaves_no_file);
    tcase_add_test(tests, a_window_of_one_frame_is_one_capture);
    tcase_add_test(tests, frames_with_no_presents_are_explained);
    tcase_add_loop_test(tests, a_capture_goes_by_the_clocks_that_another_holds, 1, 5);
    return suite;
}
