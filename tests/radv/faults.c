/* RADV's own faults, as docs/amd.md lists them, with no part of gputally in the way. When a newer
 * Mesa makes one of these fail, the plugins can give what they withhold for it. */
#include "common/rgp/file.h"
#include "radv/chips.h"
#include "support/radv.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_VALUES = 16 };

#define CAPTURING \
    "MESA_VK_TRACE=rgp MESA_VK_TRACE_PER_SUBMIT=1 RADV_SPM_COUNTERS_CONFIG=list " \
    "RADV_THREAD_TRACE_BUFFER_SIZE=65536 GTALLY_STAND_IN_LOG=log "

/* RADV names a capture after the program and the second, so each test has a program's name of its
 * own. Gives what the program printed, and moves its captures here. */
static test_output run_captured(const char *before, const char *scenario)
{
    return test_run("name=radv-fault-$$; ln -s \"$(command -v known-work)\" $name; " CAPTURING
                    "%s with-radv ./$name %s; status=$?; mv /tmp/${name}_*.rgp . 2>/dev/null; "
                    "rm $name; exit $status",
                    before, scenario);
}

/* The totals of RADV's list, for one dispatch of one step. */
static const double *capture(const char *lines)
{
    static double totals[MAX_VALUES];
    char list[1024];
    snprintf(list, sizeof list, "[group]\n%s", lines);
    test_write_file("list", list);
    const test_output printed = run_captured("", "frames count=1");
    ck_assert_msg(printed.status == 0, "%s", printed.err);
    test_run_ok("mv radv-fault-*.rgp capture");
    struct stat status;
    ck_assert_int_eq(stat("capture", &status), 0);
    rgp_file file;
    ck_assert_pstr_eq(rgp_parse(test_read_file("capture"), (size_t)status.st_size, &file), NULL);
    double *total = totals;
    for (rgp_counter counter; rgp_next_counter(&file.counters, &counter); total++) {
        *total = 0;
        for (uint32_t i = 0; i < file.counters.interval_count; i++)
            *total += rgp_value(&counter, i);
    }
    return totals;
}

START_TEST(a_fifth_event_repeats_the_first)
{
    const radv_chip *chip = use_chip(_i);
    const double *totals = capture("A=GL2C,1,ALL,sum\nB=GL2C,2,ALL,sum\nC=GL2C,3,ALL,sum\n"
                                   "D=GL2C,4,ALL,sum\nE=GL2C,5,ALL,sum\nF=GL2C,6,ALL,sum\n");
    for (uint32_t i = 0; i < 6; i++)
        ck_assert_double_eq(totals[i], known_sum(chip, "GL2C", 1 + i % 4));
    ck_assert_str_ne(test_run_ok("grep ^mux log | sort | uniq -d").out, "");
}
END_TEST

START_TEST(sq_wraps_at_16_bits)
{
    use_chip(_i);
    use_counts("dispatch * 4096\nSQ 64 0 65535\nSQ 60 0 70000\n");
    const double *totals = capture("A=SQ,64,ALL,sum\nB=SQ,60,ALL,sum\n");
    ck_assert_double_eq(totals[0], 65535);
    ck_assert_double_eq(totals[1], 70000 - 65536);
}
END_TEST

START_TEST(half_of_the_wgps_are_read)
{
    use_chip(_i);
    use_counts("dispatch * 4096\nSQWGP 62 * 9600\n");
    ck_assert_double_eq(capture("A=SQ_WGP,62,ALL,sum\n")[0], 9600.0 / 2);
    ck_assert_str_eq(test_run_ok("sed -n 's/^mux 1 //p' log | head -4 | xargs").out,
                     "8800 8820 8840 8860\n");
}
END_TEST

START_TEST(the_texture_blocks_miss_compute_units)
{
    const double reached = use_chip(_i)->units == 10 ? 6.0 / 10 : 4.0 / 8;
    use_counts("dispatch * 4096\nTA 15 * 9600\nTD 1 * 9600\nTCP 9 * 9600\n");
    const double *totals = capture("A=TA,15,ALL,sum\nB=TD,1,ALL,sum\nC=TCP,9,ALL,sum\n");
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(totals[i], 9600 * reached, 0.5);
}
END_TEST

START_TEST(a_fused_off_engine_loses_a_working_one)
{
    use_chip(_i ? RX_6800 : NAVI21);
    use_counts("dispatch * 4096\nSPI 1 * 1200\n");
    ck_assert_double_eq(capture("A=SPI,1,ALL,sum\n")[0], _i ? 800 : 1200);
}
END_TEST

static const struct {
    int chip;
    const char *radv_name, *block;
} miswired[] = {
    {NAVI10, "GL2A", "GL2A"},        {NAVI31, "PA_PH", "PA_PH"}, {NAVI31, "GESE", "GE_SE"},
    {NAVI48, "GESE", "GE2_SE"},      {NAVI48, "PC", "PC"},       {NAVI48, "GL1XC", "GL1XC"},
    {NAVI48, "GCEA_SE", "GC_EA_SE"}, {NAVI31, "SQ", "SQG"},
};

START_TEST(some_blocks_are_read_from_other_wires)
{
    const radv_chip *chip = use_chip(miswired[_i].chip);
    char lines[64];
    snprintf(lines, sizeof lines, "A=CPF,5,ALL,sum\nB=%s,5,ALL,sum\n", miswired[_i].radv_name);
    const double *totals = capture(lines);
    ck_assert_double_eq(totals[0], known_sum(chip, "CPF", 5));
    ck_assert_double_ne(totals[1], known_sum(chip, miswired[_i].block, 5));
}
END_TEST

/* A sample is 3 lines, and 3 divides the ring's 1,023. The 400 samples overrun it by 59. */
START_TEST(a_wrapped_ring_can_pass_for_a_whole_one)
{
    use_chip(NAVI31);
    setenv("RADV_CACHE_COUNTERS_BUFFER_SIZE", "32768", 1);
    use_counts("dispatch * 1638400\nGL2C 1 * 9600\n");
    ck_assert_double_eq(capture("A=GL2C,1,ALL,sum\n")[0], 59 * 24);
}
END_TEST

/* The program would signal after 100 ms. */
START_TEST(a_capture_hangs_a_wait_before_its_signal)
{
    use_chip(NAVI21);
    test_run_ok("with-radv known-work wait-before-signal");
    test_write_file("list", "[group]\nA=CPF,1,ALL,sum\n");
    ck_assert_int_eq(run_captured("timeout 2", "wait-before-signal").status, 124);
}
END_TEST

START_TEST(every_submit_leaves_a_file)
{
    use_chip(NAVI21);
    test_write_file("list", "[group]\nA=CPF,1,ALL,sum\n");
    ck_assert_int_eq(run_captured("", "frames count=5").status, 0);
    ck_assert_str_eq(test_run_ok("ls *.rgp | wc -l").out, "5\n");
}
END_TEST

START_TEST(clocks_that_another_holds_fail_the_device)
{
    use_chip(NAVI21);
    test_write_file("list", "[group]\nA=CPF,1,ALL,sum\n");
    test_assert_contains(run_captured("GTALLY_STAND_IN_PSTATE=1", "frames count=1").err,
                         "vkCreateDevice");
    ck_assert_int_eq(run_captured("GTALLY_STAND_IN_PSTATE=4", "frames count=1").status, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("radv-faults");
    if (!test_has_radv("radv-faults"))
        return suite;
    TCase *tests = test_add_case(suite, "wires");
    tcase_add_loop_test(tests, a_fifth_event_repeats_the_first, 0, WHOLE_CHIPS);
    tcase_add_loop_test(tests, sq_wraps_at_16_bits, NAVI10, NAVI31);
    tcase_add_loop_test(tests, half_of_the_wgps_are_read, NAVI31, WHOLE_CHIPS);
    tcase_add_loop_test(tests, the_texture_blocks_miss_compute_units, 0, WHOLE_CHIPS);
    tcase_add_loop_test(tests, a_fused_off_engine_loses_a_working_one, 0, 2);
    tcase_add_loop_test(tests, some_blocks_are_read_from_other_wires, 0, COUNT_OF(miswired));
    tcase_add_test(tests, a_wrapped_ring_can_pass_for_a_whole_one);
    tests = test_add_case(suite, "programs");
    tcase_add_test(tests, a_capture_hangs_a_wait_before_its_signal);
    tcase_add_test(tests, every_submit_leaves_a_file);
    tcase_add_test(tests, clocks_that_another_holds_fail_the_device);
    return suite;
}
