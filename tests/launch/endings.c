/* Programs that leave without their exit handlers, or close what is not theirs. */
#include "launch/cases.h"

static const struct {
    const char *way;
    const char *printed;
} ways[] = {{"_exit", ""},
            {"quick_exit", ""},
            {"handler", ""},
            {"daemon", ""},
            {"execvp", "said none\n"},
            {"execve", "said given\n"},
            {"execlp", "said none\n"},
            {"execle", "said given\n"}};

static const char *const programs[] = {"take-steps", "take-steps-hardened"};

START_TEST(finished_work_survives_a_sudden_exit)
{
    const int way = _i % COUNT_OF(ways);
    ck_assert_str_eq(
        test_run_ok(RECORD "-- %s 1 2 4 %s", programs[_i / COUNT_OF(ways)], ways[way].way).out,
        ways[way].printed);
    launch_assert_whole("run.gtally", 1 + 2 + 4);
}

START_TEST(measuring_goes_on_after_an_exec_that_fails)
{
    test_run_ok(RECORD "-- take-steps 1 failed-exec 2 _exit");
    launch_assert_whole("run.gtally", 1 + 2);
}

START_TEST(a_run_that_lost_work_replaces_no_whole_one)
{
    test_run_ok(RECORD "-- take-steps 5");
    test_run_refused(125, "lost before being recorded", RECORD "-- take-steps abandon");
    launch_assert_whole("run.gtally", 5);
    ck_assert(!launch_is_complete("run.gtally.partial"));
}

START_TEST(nor_does_its_import)
{
    test_run_ok(RECORD "-- take-steps 5");
    test_run_ok("eval \"$(gputally env records)\" && take-steps abandon");
    test_run_refused(125, "lost before being recorded", "gputally import records -o run.gtally");
    launch_assert_whole("run.gtally", 5);
}

START_TEST(a_file_that_takes_our_descriptors_number_is_left_alone)
{
    test_run_ok("MESA_SHADER_CACHE_DISABLE=true " RECORD "-- take-steps 1 close-all hold=theirs 2");
    ck_assert_str_eq(test_run_ok("wc -c <theirs").out, "4\n");
    launch_assert_whole("run.gtally", 1 + 2);
}

START_TEST(records_never_take_a_closed_streams_place)
{
    test_run_ok(
        RECORD "-- sh -c 'take-steps 1 stay <&- >&- 2>&- & "
               "until ls -l /proc/$!/fd >seen && grep -q records seen; do sleep 0.02; done; wait'");
    ck_assert_int_ne(test_run("grep ' [012] -> .*records' seen").status, 0);
    launch_assert_whole("run.gtally", 1);
}

START_TEST(an_output_never_replaces_an_argument)
{
    test_write_file("model", "theirs");
    test_run_refused(2, "would overwrite",
                     "gputally record -o model -- take-steps 1 --model=model");
    test_run_refused(2, "would overwrite", "gputally stat -o model -- sh model");
    test_run_refused(2, "would overwrite", "PATH=$PATH:$PWD gputally stat -o model -- model");
    ck_assert_str_eq(test_read_file("model"), "theirs");
}

void launch_add_endings(Suite *suite)
{
    TCase *tests = launch_add_case(suite, "endings");
    tcase_add_loop_test(tests, finished_work_survives_a_sudden_exit, 0,
                        COUNT_OF(programs) * COUNT_OF(ways));
    tcase_add_test(tests, measuring_goes_on_after_an_exec_that_fails);
    tcase_add_test(tests, a_run_that_lost_work_replaces_no_whole_one);
    tcase_add_test(tests, nor_does_its_import);
    if (!test_on_gpu()) /* A GPU's driver has descriptors of its own. */
        tcase_add_test(tests, a_file_that_takes_our_descriptors_number_is_left_alone);
    tcase_add_test(tests, records_never_take_a_closed_streams_place);
    tcase_add_test(tests, an_output_never_replaces_an_argument);
}
