/* The folder of `gputally env`: it holds one run, and can be written. */
#include "launch/cases.h"

static test_output run_with(const char *arguments, const char *program)
{
    return test_run_ok(
        "variables=$(gputally env -c compute.invocations %s) && eval \"$variables\" && %s",
        arguments, program);
}

START_TEST(a_second_run_moves_the_first_aside)
{
    run_with("records", "take-steps 1");
    test_assert_contains(run_with("records", "take-steps 2").err, "records/earlier-1");
    run_with("records", "take-steps 4");
    launch_assert_whole("records", 4);
    launch_assert_whole("records/earlier-1", 1);
    launch_assert_whole("records/earlier-2", 2);
}

START_TEST(the_other_passes_stay)
{
    run_with(TWO_PASSES "--pass 1 records", "take-steps 3");
    run_with(TWO_PASSES "--pass 2 records", "take-steps 3");
    run_with(TWO_PASSES "--pass 1 records", "take-steps 3");
    launch_assert_whole("records", 3);
    run_with("records", "take-steps 1");
    launch_assert_whole("records", 1);
}

START_TEST(a_program_that_runs_twice_under_one_setting_is_noted)
{
    run_with("records", "take-steps 1 && take-steps 1");
    test_assert_contains(test_run_ok("gputally report records").err, "ran more than once");
}

START_TEST(missing_parents_are_made)
{
    run_with("a/b/records/", "take-steps 1");
    launch_assert_whole("a/b/records", 1);
}

START_TEST(a_folder_that_cannot_be_made_is_refused)
{
    test_write_file("file", "");
    ck_assert_str_eq(test_run_refused(2, "Not a directory", "gputally env file").out, "");
    test_run_refused(2, "Not a directory", "gputally env --format plain file/records");
    test_run_refused(2, "cannot write records", "gputally env /proc/records");
}

START_TEST(unsetting_the_switch_ends_recording)
{
    run_with("records", "take-steps 1 && unset GPUTALLY_ENABLE && take-steps 2");
    launch_assert_whole("records", 1);
}

void launch_add_folders(Suite *suite)
{
    TCase *tests = launch_add_case(suite, "folders");
    tcase_add_test(tests, a_second_run_moves_the_first_aside);
    tcase_add_test(tests, the_other_passes_stay);
    tcase_add_test(tests, a_program_that_runs_twice_under_one_setting_is_noted);
    tcase_add_test(tests, missing_parents_are_made);
    tcase_add_test(tests, a_folder_that_cannot_be_made_is_refused);
    tcase_add_test(tests, unsetting_the_switch_ends_recording);
}
