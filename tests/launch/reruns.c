/* Repeats and passes: each launch of the program must be the same one. */
#include "launch/cases.h"

#include <sys/socket.h>

#define REPEATED RECORD "--repeat 2 "

static void assert_each_repeat(int groups)
{
    launch_assert_whole("--repeat 1 run.gtally", groups);
    launch_assert_whole("--repeat 2 run.gtally", groups);
}

/* It is far more than a pipe holds. */
START_TEST(each_launch_reads_the_whole_of_a_pipe)
{
    test_run_ok("seq 200000 | " REPEATED "-- sh -c 'cksum >>seen; take-steps 1'");
    ck_assert_str_eq(test_read_file("seen"),
                     test_run_ok("for launch in 1 2 3; do seq 200000 | cksum; done").out);
}

START_TEST(a_pipe_with_no_end_is_read_as_far_as_each_wants)
{
    test_run_ok("yes 7 | " REPEATED "-- sh -c 'read -r groups; take-steps $groups'");
    assert_each_repeat(7);
}

START_TEST(a_socket_is_kept_as_a_pipe_is)
{
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ck_assert_int_eq(write(ends[0], "7\n", 2), 2);
    test_run_ok("bash -c 'exec \"$@\" <&%d' - " REPEATED
                "-- sh -c 'read -r groups; take-steps $groups'",
                ends[1]);
    assert_each_repeat(7);
}

START_TEST(a_pipe_that_the_program_ignores_is_left_for_others)
{
    ck_assert_str_eq(test_run_ok("echo theirs | { " REPEATED "-- take-steps 1; cat; }").out,
                     "theirs\n");
}

static const char *const other_inputs[] = {
    "-- sh -c 'cksum <$0 >>seen; take-steps 1' <(seq 200000)",
    "-- sh -c 'cksum <${0#*=} >>seen; take-steps 1' --model=/proc/self/fd/7 7< <(seq 200000)",
    "-- sh -c 'cksum <&7 >>seen; take-steps 1' 7<numbers",
};

START_TEST(each_launch_reads_the_whole_of_another_input)
{
    test_write_file("arguments", other_inputs[_i]);
    test_run_ok("seq 200000 >numbers && bash -c \"" REPEATED "$(cat arguments)\"");
    ck_assert_str_eq(test_read_file("seen"),
                     test_run_ok("for launch in 1 2 3; do cksum <numbers; done").out);
}

/* As make's job server has it, where each byte is a token. */
START_TEST(a_pipe_that_no_argument_names_is_not_read_ahead)
{
    test_run_ok("printf abcd | { " REPEATED "-- sh -c 'head -c 1 <&7 >>seen; take-steps 1' "
                "/dev/fd/70 7<&0 </dev/null; cat >left; }");
    ck_assert_str_eq(test_read_file("seen"), "abc");
    ck_assert_str_eq(test_read_file("left"), "d");
}

START_TEST(trigger_files_fire_anew_in_each_launch)
{
    test_run_ok(REPEATED "--start file:go --stop file:end -- take-steps 1 touch=go 2 touch=end 4");
    assert_each_repeat(2);
    ck_assert_int_eq(access("go", F_OK), 0);
}

START_TEST(one_that_is_not_touched_again_is_refused)
{
    test_run_refused(125, "trigger file of --stop",
                     REPEATED "--stop file:end -- "
                              "sh -c 'take-steps 1 $(test -e end || echo touch=end) 2'");
}

START_TEST(one_that_was_there_before_is_noted)
{
    test_assert_contains(
        test_run_ok("touch go && " REPEATED "--start file:go -- take-steps 1 touch=go 2").err,
        "fired at once");
    assert_each_repeat(1 + 2);
}

/* The second pass starts them in the other order. */
START_TEST(children_with_temporary_names_are_joined_across_passes)
{
    test_write_file("children", "if mkdir first 2>/dev/null; then set 1 2; else set 2 1; fi\n"
                                "for groups; do take-steps $groups --out=$(mktemp -u) -$$; done\n");
    test_run_ok(RECORD TWO_PASSES "-- sh children");
    launch_assert_whole("run.gtally", 1 + 2);
    const json_t *dispatches =
        test_rows_with(test_report_rows("--by event run.gtally"), "kind", "dispatch");
    ck_assert_uint_eq(json_array_size(dispatches), 2);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_str_eq(test_row_missing(json_array_get(dispatches, i), "compute.invocations"),
                         "");
        ck_assert_str_ne(test_row_missing(json_array_get(dispatches, i), "input.vertices"),
                         "not_sampled");
    }
    ck_assert_str_eq(
        test_run_ok("sqlite3 run.gtally 'SELECT process FROM recordings ORDER BY id'").out,
        "0\n1\n1\n0\n");
}

static const struct {
    const char *options;
    const char *fact;
} windows[] = {
    {"", "all\n"},
    {"--frame-every 4 --stop file:private --duration 1min --submits 0 --frames 0-",
     "--submits 0-0 --duration 60000000000ns --stop file --frame-every 4\n"},
};

START_TEST(a_run_keeps_its_window)
{
    test_run_ok(RECORD "%s -- take-steps 1", windows[_i].options);
    ck_assert_str_eq(
        test_run_ok("sqlite3 run.gtally \"SELECT value FROM facts WHERE name = 'window'\"").out,
        windows[_i].fact);
}

void launch_add_reruns(Suite *suite)
{
    TCase *tests = launch_add_case(suite, "reruns");
    tcase_add_test(tests, each_launch_reads_the_whole_of_a_pipe);
    tcase_add_test(tests, a_pipe_with_no_end_is_read_as_far_as_each_wants);
    tcase_add_test(tests, a_socket_is_kept_as_a_pipe_is);
    tcase_add_test(tests, a_pipe_that_the_program_ignores_is_left_for_others);
    tcase_add_loop_test(tests, each_launch_reads_the_whole_of_another_input, 0,
                        COUNT_OF(other_inputs));
    tcase_add_test(tests, a_pipe_that_no_argument_names_is_not_read_ahead);
    tcase_add_test(tests, trigger_files_fire_anew_in_each_launch);
    tcase_add_test(tests, one_that_is_not_touched_again_is_refused);
    tcase_add_test(tests, one_that_was_there_before_is_noted);
    tcase_add_test(tests, children_with_temporary_names_are_joined_across_passes);
    tcase_add_loop_test(tests, a_run_keeps_its_window, 0, COUNT_OF(windows));
}
