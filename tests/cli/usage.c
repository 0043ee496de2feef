/* Help, and bad usage. */
#include "cli/cases.h"

START_TEST(every_listed_command_has_help_and_is_documented)
{
    const char *manual = test_run_ok("cat '%s'/docs/*.md", TEST_SOURCE_DIR).out;
    char *names =
        test_run_ok("gputally --help | awk '/^  [a-z]/ && $1 != \"help\" {print $1}'").out;
    test_assert_contains(names, "stat\n");
    for (const char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n")) {
        char usage[64];
        snprintf(usage, sizeof usage, "gputally %s", name);
        const char *help = test_run_ok("gputally %s --help", name).out;
        test_assert_contains(help, usage);
        test_assert_contains(manual, usage);
        ck_assert_str_eq(test_run_ok("gputally help %s", name).out, help);
    }
}
END_TEST

START_TEST(the_counter_reference_is_current)
{
    test_run_ok("cd '%s/docs' && ./make-counter-reference.sh | diff counters.md - >&2",
                TEST_SOURCE_DIR);
}
END_TEST

START_TEST(prints_its_version)
{
    ck_assert_str_eq(test_run_ok("gputally --version").out, "gputally " GTALLY_VERSION_TEXT "\n");
}
END_TEST

static const struct {
    const char *command;
    const char *message;
} refusals[] = {
    {"gputally", "Usage"},
    {"gputally recrod", "did you mean record?"},
    {"gputally stat", "name the program"},
    {"gputally stat --nonsense -- touch ran", "--nonsense"},
    {"gputally stat --format xml -- touch ran", "table, csv or json"},
    {"gputally stat --by shader -- touch ran", "pipeline"},
    {"gputally stat --by event --sample submit -- touch ran", "--by"},
    {"gputally stat --sample frame -- touch ran", "auto, event, pass, label or submit"},
    {"gputally stat --frames 9-5 -- touch ran", "--frames: '9-5'"},
    {"gputally stat --duration 1,5 -- touch ran", "--duration: '1,5'"},
    {"gputally stat --start now -- touch ran", "--start: 'now'"},
    {"gputally stat --pass-size 0 -- touch ran", "--pass-size"},
    {"gputally stat --frames 5- --exit-after-window -- touch ran", "a window with an end"},
    {"gputally stat --adapter 99 -- touch ran", "gputally adapters"},
    {"gputally stat -c '' -- touch ran", "-c names nothing"},
    {"gputally stat -c gpu.tiem -- touch ran", "gpu.time"},
    {"gputally stat -s overveiw -- touch ran", "overview"},
    {"gputally stat -f absent.ini -- touch ran", "absent.ini"},
    {"gputally stat -o absent/out.txt -- touch ran", "cannot write absent/out.txt"},
    {"gputally stat -o tmp -- touch ran", "directory"},
    {"gputally stat cube.gfxr", "cannot read cube.gfxr"},
    {"gputally record -- touch ran", "-o RUN"},
    {"gputally record -o absent/run.gtally -- touch ran", "absent/run.gtally"},
    {"gputally env", "name the folder"},
    {"gputally env --pass 9 records", "the last pass is 1"},
    {"gputally plan gpu.time", "-c"},
    {"gputally plan --target nonsense", "nonsense"},
    {"gputally plan --target a --adapter 0", "not both"},
    {"gputally counters gpu.tiem", "gpu.time"},
    {"gputally counters 'zz*'", "no counter matches"},
    {"gputally counters -o /dev/full", "No space left"},
    {"gputally adapters >/dev/full", "No space left"},
    {"gputally derive", "name the CSV file"},
    {"gputally derive absent.csv", "absent.csv"},
    {NO_DRIVER "gputally adapters", "driver"},
    {NO_DRIVER "gputally counters", "--target"},
    {"printf '[counter a]\\nformula = b\\n[counter b]\\nformula = a\\n' >loop.ini; "
     "gputally stat -f loop.ini -c a -- touch ran",
     "loop.ini:"},
    {"printf '[set s]\\ncounters = gpu.time\\n' >s.ini; gputally plan -f s.ini -o s.ini",
     "would overwrite"},
};

START_TEST(bad_usage_is_refused_before_anything_runs)
{
    const test_output output = cli_expect_failure(2, refusals[_i].message, refusals[_i].command);
    ck_assert_str_eq(output.out, "");
    ck_assert_int_ne(access("ran", F_OK), 0);
}
END_TEST

START_TEST(messages_pass_no_escape_to_the_terminal)
{
    const test_output output = test_run("gputally '\033[2Jx'");
    test_assert_contains(output.err, "[2Jx");
    ck_assert_ptr_null(strchr(output.err, '\033'));
}
END_TEST

void cli_add_usage(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "usage");
    tcase_add_test(tests, every_listed_command_has_help_and_is_documented);
    tcase_add_test(tests, the_counter_reference_is_current);
    tcase_add_test(tests, prints_its_version);
    tcase_add_loop_test(tests, bad_usage_is_refused_before_anything_runs, 0,
                        GTALLY_COUNT_OF(refusals));
    tcase_add_test(tests, messages_pass_no_escape_to_the_terminal);
}
