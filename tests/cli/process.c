/* The program gets the process that it would have without us, and the signals meant for it. */
#include "cli/cases.h"

#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

static const struct {
    const char *before;
    const char *program;
} probes[] = {
    {"", "env --list-signal-handling true 2>&1"},
    {"env --ignore-signal=HUP,INT,CHLD,PIPE --block-signal=USR1,TERM",
     "env --list-signal-handling true 2>&1"},
    {"exec 7</dev/null;", "ls /proc/self/fd"},
    {"exec <&-;", "ls /proc/self/fd"},
    {"echo piped |", "cat"},
    {"", "printf '[%s]' -o '' --help 'a b' -- '*'"},
};

START_TEST(the_program_sees_no_difference)
{
    const char *before = probes[_i].before;
    const char *program = probes[_i].program;
    const char *filter = "grep -v -e ^gputally: -e XDG_RUNTIME_DIR";
    ck_assert_str_eq(test_run("%s gputally stat -o out -- %s | %s", before, program, filter).out,
                     test_run("%s %s | %s", before, program, filter).out);
}
END_TEST

START_TEST(only_our_variables_are_added)
{
    unsetenv("XDG_DATA_DIRS");
    const char *filter =
        "grep -v -e ^GPUTALLY_ -e ^XDG_DATA_DIRS= -e ^VK_LOADER_LAYERS_ENABLE= -e "
        "^VK_ADD_IMPLICIT_LAYER_PATH= -e ^OPENCL_LAYERS= -e _INJECTION64_PATH= | sort";
    ck_assert_str_eq(test_run("gputally stat -o out -- env | %s", filter).out,
                     test_run("env | %s", filter).out);
    test_assert_contains(test_run("gputally stat -- printenv XDG_DATA_DIRS").out,
                         "/share/gputally:/usr/local/share:/usr/share\n");
    test_assert_contains(test_run("XDG_DATA_DIRS=/a gputally stat -- printenv XDG_DATA_DIRS").out,
                         "/share/gputally:/a\n");
}
END_TEST

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* The program signals us, and would then sleep past the test's time limit. */
START_TEST(a_signal_reaches_the_program_and_keeps_what_finished)
{
    const int number = stopping_signals[_i];
    char command[256];
    snprintf(command, sizeof command,
             "env --default-signal gputally record " TWO_PASSES " -o run.gtally -- sh -c "
             "'echo run >>runs; known-work exit; kill -%d $PPID; exec sleep 1000'",
             number);
    cli_expect_failure(128 + number, "interrupted by SIG", command);
    ck_assert_str_eq(test_read_file("runs"), "run\n");
    const char *report = test_run_ok("gputally report --by event --format json run.gtally").out;
    ck_assert_uint_eq(json_array_size(test_rows_with(test_parse_rows(report), "kind", "dispatch")),
                      3);
}
END_TEST

START_TEST(an_ignored_hangup_stops_nothing)
{
    test_run_ok("nohup gputally stat -- sh -c 'kill -HUP $PPID; exec known-work exit'");
}
END_TEST

START_TEST(ctrl_c_at_a_terminal_reaches_the_program_once)
{
    char *command;
    char *program;
    ck_assert_int_gt(asprintf(&command, "%s/bin/gputally", test_build_dir()), 0);
    ck_assert_int_gt(asprintf(&program, "%s/tests/count-interrupts", test_build_dir()), 0);
    int terminal;
    const pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        execl(command, command, "stat", "--", program, NULL);
        _exit(127);
    }
    test_run_ok("timeout 60 sh -c 'until [ -e ready ]; do sleep 0.05; done'");
    ck_assert_int_eq(write(terminal, "\003", 1), 1);
    int state;
    ck_assert_int_eq(waitpid(child, &state, 0), child);
    ck_assert_int_eq(WEXITSTATUS(state), 128 + SIGINT);
    ck_assert_str_eq(test_read_file("count"), "1");
}
END_TEST

START_TEST(a_closed_pipe_leaves_nothing_behind)
{
    const test_output output =
        test_run_ok("gputally stat --by event --format csv -- known-work long-buffer | head -n 2");
    test_assert_contains(output.out, "gpu.time");
}
END_TEST

void cli_add_process(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "process");
    tcase_add_loop_test(tests, the_program_sees_no_difference, 0, GTALLY_COUNT_OF(probes));
    tcase_add_test(tests, only_our_variables_are_added);
    tcase_add_loop_test(tests, a_signal_reaches_the_program_and_keeps_what_finished, 0,
                        GTALLY_COUNT_OF(stopping_signals));
    tcase_add_test(tests, an_ignored_hangup_stops_nothing);
    tcase_add_test(tests, ctrl_c_at_a_terminal_reaches_the_program_once);
    tcase_add_test(tests, a_closed_pipe_leaves_nothing_behind);
}
