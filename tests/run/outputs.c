/* Every kind of output reaches its destination whole or not at all, and harms nothing else. */
#include "run/made_run.h"
#include "support/drivers.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static void make_runs(void)
{
    for (const char *name = "a\0b\0"; *name; name += 2)
        made_repeats(name, (made_options){0}, 1, 0,
                     MADE_EVENTS({"Scene", "lit", MADE_MS, .fragments = 5000}));
}

/* Each writes to "$to", something that has its `sign`. */
static const struct {
    const char *command;
    const char *sign;
} writers[] = {
    {"gputally report a -o \"$to\"", "program: game"},
    {"gputally report a --format html -o \"$to\"", "</script>"},
    {"gputally report a --format trace -o \"$to\"", "otherData"},
    {"gputally diff a b --format csv -o \"$to\"", "gpu.time"},
    {"gputally check a b -c fragment.invocations -o /dev/null --junit \"$to\"", "</testsuites>"},
    {"gputally check a b -c fragment.invocations -o /dev/null --markdown \"$to\"", "### GPU"},
    {"gputally merge a b -o \"$to\"", "SQLite format"},
};

static void write_to(int writer, const char *before, const char *path, const char *after)
{
    make_runs();
    test_run_ok("set -e; to=%s; %s; { %s; } %s", path, before, writers[writer].command, after);
    test_run_ok("grep -aq '%s' file", writers[writer].sign);
    ck_assert_str_eq(test_run_ok("find . -name '.gputally-*'").out, "");
}

START_TEST(links_stay_and_the_file_keeps_its_mode)
{
    write_to(_i, "echo old >file; chmod 640 file; mkdir in; ln -s ../file in/one; ln -s in/one two",
             "two", "");
    ck_assert_str_eq(test_run_ok("stat -c %%a file; readlink two in/one").out,
                     "640\nin/one\n../file\n");
}

START_TEST(a_link_may_lead_to_a_new_file)
{
    write_to(_i, "umask 027; ln -s file link", "link", "");
    ck_assert_str_eq(test_run_ok("stat -c %%a file; readlink link").out, "640\nfile\n");
}

START_TEST(a_log_on_stdout_is_added_to)
{
    write_to(_i, "echo earlier >file", "/dev/stdout", ">>file");
    ck_assert_str_eq(test_run_ok("head -n 1 file").out, "earlier\n");
}

START_TEST(a_pipe_gets_it_and_stays_a_pipe)
{
    write_to(_i, "mkfifo pipe", "pipe", "& cat pipe >file; wait $!; test -p pipe");
}

START_TEST(a_full_device_is_an_error)
{
    make_runs();
    const test_output output = test_run("to=/dev/full; %s", writers[_i].command);
    ck_assert_int_ne(output.status, 0);
    test_assert_contains(output.err, "cannot write /dev/full: No space left");
}

START_TEST(an_input_is_never_written_over)
{
    make_runs();
    const test_output output =
        test_run("cp a copy; ln -s a link; to=link; %s", writers[_i].command);
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "would overwrite the input");
    test_run_ok("cmp a copy");
}

/* The page and the run pass the limit of 512 bytes. Its signal ends the one, and not the other. */
static const char *const cut_short[] = {
    "gputally report a --format html -o out",
    "trap '' XFSZ; gputally report a --format html -o out",
    "trap '' XFSZ; gputally report a --format html -o /dev/stdout >>out",
    "gputally merge a b -o out"};

START_TEST(a_write_that_fails_leaves_things_as_they_were)
{
    make_runs();
    ck_assert_int_ne(
        test_run("echo old >out; export TMPDIR=$PWD; ulimit -c 0; ulimit -f 1; %s", cut_short[_i])
            .status,
        0);
    ck_assert_str_eq(test_run_ok("cat out; ls -A").out, "old\na\nb\nout\n");
}

START_TEST(outputs_that_share_stdout_come_in_order)
{
    make_runs();
    test_run_ok(
        "(echo first; gputally check a b --markdown /dev/fd/1 --junit log; echo last) >log");
    ck_assert_str_eq(test_run_ok("grep -o '^first\\|^check \\|^<?xml\\|^###\\|^last' log").out,
                     "first\ncheck \n<?xml\n###\nlast\n");
}

static const char *const refused[][2] = {
    {"ln -s loop loop; gputally report a -o loop", "cannot write loop: Too many levels"},
    {"gputally merge a b -o .", "cannot write .: Is a directory"},
    {"gputally report a -o absent/", "cannot write absent/: Is a directory"},
    {"gputally report a -o ''", "cannot write : No such file"},
    {"gputally report a -o /dev/stdin <b", "cannot write /dev/stdin: Bad file descriptor"},
    {"gputally check a b --junit x --markdown ./x", "named for two outputs"},
    {"mkdir in; echo >in/1.records; gputally report in -o in/1.records", "would overwrite"},
    {"mkdir in; echo >in/1.records; gputally import in -o in/1.records", "would overwrite"},
};

START_TEST(a_bad_destination_is_refused)
{
    make_runs();
    test_run_refused(2, refused[_i][1], refused[_i][0]);
}

START_TEST(a_file_in_a_closed_folder_is_written_in_place)
{
    /* Without its capabilities, root too is held to the modes. */
    write_to(_i,
             "mkdir in; seq 99999 >in/file; ln -s in/file file; chmod 555 in; gputally() { "
             "$(test $(id -u) = 0 && echo setpriv --bounding-set -all) env gputally \"$@\"; }",
             "file", "; chmod 755 in; test $(grep -ac ^99999$ file) = 0");
}

#define RECORD "gputally record -q -c compute.invocations "
#define EVENTS(run) "gputally report " run " --by total --format csv | cut -d, -f2 | tail -n 1"

START_TEST(a_run_is_recorded_through_a_link_and_a_failed_one_beside_it)
{
    test_use_driver(0);
    test_run_ok("echo old >real; ln -s real latest; " RECORD
                "-o latest -- known-work one-dispatch");
    ck_assert_str_eq(test_run_ok("test -L latest && cp real whole && " EVENTS("real")).out, "1\n");
    test_run_refused(3, "what finished is in latest.partial",
                     RECORD "-o latest -- known-work exit status=3");
    test_run_ok("cmp real whole");
}

START_TEST(a_run_on_stdout_is_not_mixed_with_what_the_program_prints)
{
    test_use_driver(0);
    const test_output output = test_run_ok(
        RECORD
        "-o /dev/stdout -- sh -c 'echo hello; known-work one-dispatch' | cat >run && " EVENTS(
            "run"));
    ck_assert_str_eq(output.out, "1\n");
    test_assert_contains(output.err, "hello");
}

START_TEST(messages_call_stdout_by_its_name)
{
    test_use_driver(0);
    test_assert_contains(
        test_run_ok("gputally record -o /dev/stdout -- known-work one-dispatch | cat >run").err,
        "wrote stdout\n");
}

static const char *const cleanings[] = {"find out -type f -delete", "rm -r out; mkdir -p out/runs",
                                        "rm -r out"};

START_TEST(a_run_is_kept_though_the_program_cleans_its_folder)
{
    test_use_driver(0);
    test_run_ok(
        "mkdir -p out/runs && " RECORD
        "--repeat 2 --warmup 0 -o out/runs/run -- sh -c '%s; known-work one-dispatch; true'",
        cleanings[_i]);
    ck_assert_str_eq(test_run_ok("find out -type f; " EVENTS("--repeat 2 out/runs/run")).out,
                     "out/runs/run\n1\n");
}

START_TEST(a_hard_link_keeps_the_older_run)
{
    make_runs();
    test_run_ok("cp a run && ln run backup && gputally merge a b -o run && cmp a backup");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs");
    TCase *tests = test_add_case(suite, "outputs");
    const int count = COUNT_OF(writers);
    tcase_add_loop_test(tests, links_stay_and_the_file_keeps_its_mode, 0, count);
    tcase_add_loop_test(tests, a_link_may_lead_to_a_new_file, 0, count);
    tcase_add_loop_test(tests, a_log_on_stdout_is_added_to, 0, count);
    tcase_add_loop_test(tests, a_pipe_gets_it_and_stays_a_pipe, 0, count);
    tcase_add_loop_test(tests, a_full_device_is_an_error, 0, count);
    /* The last is merge, whose result holds its inputs and so may replace one. */
    tcase_add_loop_test(tests, an_input_is_never_written_over, 0, count - 1);
    tcase_add_loop_test(tests, a_file_in_a_closed_folder_is_written_in_place, 0, count);
    tcase_add_loop_test(tests, a_write_that_fails_leaves_things_as_they_were, 0,
                        COUNT_OF(cut_short));
    tcase_add_loop_test(tests, a_bad_destination_is_refused, 0, COUNT_OF(refused));
    tcase_add_test(tests, outputs_that_share_stdout_come_in_order);
    tcase_add_test(tests, a_run_is_recorded_through_a_link_and_a_failed_one_beside_it);
    tcase_add_test(tests, a_run_on_stdout_is_not_mixed_with_what_the_program_prints);
    tcase_add_test(tests, messages_call_stdout_by_its_name);
    tcase_add_loop_test(tests, a_run_is_kept_though_the_program_cleans_its_folder, 0,
                        COUNT_OF(cleanings));
    tcase_add_test(tests, a_hard_link_keeps_the_older_run);
    return suite;
}
