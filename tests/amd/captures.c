/* The files of RADV's captures, on any machine. They come from the simulated driver: three
 * intervals, each with a maximum of the workgroups plus the event's id, and a sum of ten times
 * that. tests/radv has the real RADV's. */
#include "amd/cases.h"

#include <stdio.h>

static void use_radv(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DEVICE_ID", "0x744c", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "3", 1);
    setenv("GTALLY_SIM_DRIVER_VERSION", "0x6802006", 1); /* 26.2.6 */
    setenv("GPUTALLY_AMD_ROUTE", "capture", 1);
    setenv("GTALLY_SIM_PERIOD_FS", "10000000", 1);
}

/* The program's process id is in the names of its captures. */
#define PROGRAM "sh -c 'echo $$ >pid; exec known-work frames count=2'"
#define CAPTURES "/tmp/simulated-$(cat pid)_submit*.rgp"

static json_t *submits_of(const char *counters)
{
    test_output printed;
    json_t *rows = test_stat_rows(&printed, "--by submit -c %s -- " PROGRAM, counters);
    test_assert_no_violation(printed.err);
    last_errors = printed.err;
    return rows;
}

/* TexUnitBusyCycles is the busiest instance of TA's event 15. */
START_TEST(each_submit_gets_its_capture)
{
    use_radv();
    const json_t *rows = submits_of("GL2C.3,TexUnitBusyCycles,CPF.7,gpu.time");
    assert_values(rows, "GL2C.PERF_SEL_REQ", 30 * 4, 30 * 5);
    assert_values(rows, "TexUnitBusyCycles", 3 * 16, 3 * 17);
    assert_values(rows, "CPF.7", 30 * 8, 30 * 9);
    const json_t *first = json_array_get(rows, 0);
    ck_assert(has_quality(first, "GL2C.PERF_SEL_REQ", "unconfirmed"));
    ck_assert(has_quality(first, "TexUnitBusyCycles", "estimated"));
    ck_assert(!has_quality(first, "gpu.time", "inflated"));
    test_run_ok("! ls " CAPTURES);
}
END_TEST

START_TEST(a_maximum_takes_a_slot_of_its_own)
{
    use_radv();
    const char *const plan =
        "gputally plan --format csv -c GL2C.1,GL2C.2,GL2C_MAX.1,GL2C_MAX.2%s | wc -l";
    ck_assert_str_eq(test_run_ok(plan, "").out, "2\n");
    ck_assert_str_eq(test_run_ok(plan, ",GL2C_MAX.3").out, "3\n");
}
END_TEST

START_TEST(a_chosen_frame_is_captured_in_place_of_submits)
{
    use_radv();
    const char *const command =
        "gputally stat -c CPF.1 -- sh -c 'env; exec known-work frames count=1'";
    test_assert_contains(test_run_ok("%s", command).out, "MESA_VK_TRACE_PER_SUBMIT");
    const char *variables = test_run_ok("MESA_VK_TRACE_FRAME=3 %s", command).out;
    test_assert_contains(variables, "MESA_VK_TRACE=rgp");
    ck_assert_ptr_null(strstr(variables, "MESA_VK_TRACE_PER_SUBMIT"));
}
END_TEST

START_TEST(a_mesa_that_may_drop_fences_does_not_capture)
{
    use_radv();
    setenv("GTALLY_SIM_DRIVER_VERSION", "0x6802005", 1);
    assert_all_missing(submits_of("CPF.1,gpu.time"), "CPF.1", "unsupported");
    test_assert_contains(last_errors, "Mesa 26.2.6 or later");
}
END_TEST

START_TEST(captures_can_be_kept)
{
    use_radv();
    setenv("GPUTALLY_AMD_TRACE_DIR", "kept", 1);
    assert_values(submits_of("CPF.1"), "CPF.1", 60, 90);
    ck_assert_str_eq(test_run_ok("ls kept | wc -l").out, "2\n");
    test_run_ok("! ls " CAPTURES);
}
END_TEST

START_TEST(a_cut_capture_is_named_and_left)
{
    use_radv();
    setenv("GTALLY_SIM_AMD_CUT_TRACE_BYTES", "5", 1);
    const json_t *rows = submits_of("CPF.1");
    test_run_ok("rm " CAPTURES);
    assert_all_missing(rows, "CPF.1", "not_sampled");
    test_assert_contains(last_errors, ".rgp is cut short");
}
END_TEST

/* The program's list has another name for its first group, as another run's would. */
START_TEST(the_captures_of_others_are_left_alone)
{
    use_radv();
    test_write_file("other.conf", "[other]\nA=CPF,0,ALL,sum\n");
    test_output printed;
    const json_t *rows = test_stat_rows(
        &printed, "--by submit -c CPF.1 -- env RADV_SPM_COUNTERS_CONFIG=other.conf " PROGRAM);
    ck_assert_str_eq(test_run_ok("rm -v " CAPTURES " | wc -l").out, "2\n");
    assert_all_missing(rows, "CPF.1", "not_sampled");
    test_assert_contains(printed.err, "RADV made no capture");
}
END_TEST

/* RADV takes one list of counters for all of its GPUs. */
START_TEST(with_two_cards_one_must_be_chosen)
{
    use_radv();
    test_use_second_adapter();
    const test_output refused = test_run("gputally stat -c CPF.1 -- " PROGRAM);
    ck_assert_int_eq(refused.status, 125);
    test_assert_contains(refused.err, "--adapter");
    assert_values(submits_of("CPF.1 --adapter 0"), "CPF.1", 60, 90);
}
END_TEST

void add_capture_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "captures");
    tcase_add_test(tests, each_submit_gets_its_capture);
    tcase_add_test(tests, a_maximum_takes_a_slot_of_its_own);
    tcase_add_test(tests, a_chosen_frame_is_captured_in_place_of_submits);
    tcase_add_test(tests, a_mesa_that_may_drop_fences_does_not_capture);
    tcase_add_test(tests, captures_can_be_kept);
    tcase_add_test(tests, a_cut_capture_is_named_and_left);
    tcase_add_test(tests, the_captures_of_others_are_left_alone);
    tcase_add_test(tests, with_two_cards_one_must_be_chosen);
}
