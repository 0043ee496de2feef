/* --remote. */
#include "analysis/server.h"
#include "analysis/support.h"
#include "support/drivers.h"

#define REMOTE " --remote " SERVER_NAME " "
#define COUNTS "--by event -s work "

static void prepare(void)
{
    test_use_driver(0);
    start_server();
}

START_TEST(arguments_arrive_as_they_were_typed)
{
    static const char program[] =
        "sh -c 'printf \"[%s]\" \"$@\" \"${PWD##*/}\"; known-work labels' sh "
        "'two  words' \"it's\" '\"quoted\"' '$HOME `id` ; *' '' 'new\nline' '\xff\\' --remote";
    test_output far;
    const json_t *rows = test_stat_rows(&far, COUNTS REMOTE "-- %s", program);
    assert_same_events(test_stat_rows(NULL, COUNTS "-- %s", program), rows);
    test_assert_contains(far.out, "[two  words][it's][\"quoted\"][$HOME `id` ; *][][new\nline]"
                                  "[\xff\\][--remote][far]");
    ck_assert_ptr_null(strstr(far.out, "Welcome"));
    ck_assert_str_eq(test_run_ok("gputally adapters --remote=" SERVER_NAME).out,
                     test_run_ok("gputally adapters").out);
}

START_TEST(files_travel_both_ways)
{
    test_write_file("\"my\" sets.ini", "[set mine]\ncounters = samples.passed\n");
    test_run_ok("gputally capture" REMOTE "-o \"it's a capture.gfxr\" -- known-work draws");
    const test_output recorded =
        test_run_ok("gputally record" REMOTE "'-f\"my\" sets.ini' -s mine --output='a run.gtally' "
                    "\"it's a capture.gfxr\"");
    test_assert_contains(recorded.err, "wrote a run.gtally");
    assert_same_events(
        test_stat_rows(NULL, "--by event -c samples.passed -- known-work draws"),
        test_parse_rows(
            test_run_ok("gputally report --by event --format json 'a run.gtally'").out));
    assert_refused("head -c 999 it*.gfxr > cut.gfxr; gputally stat" REMOTE "cut.gfxr", 2,
                   "gputally: cut.gfxr is cut short");
    assert_refused("gputally stat" REMOTE "absent.gfxr", 2, "cannot read absent.gfxr");
    test_run_ok("rmdir far/temporary");
}

START_TEST(inspections_equal_the_local_ones)
{
    static const char *const commands[] = {"resources --format csv", "blocks --by line",
                                           "dump --event 6 --resource picture"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        test_run_ok("gputally %1$s -o near -- known-contents bindings && gputally %1$s" REMOTE
                    "-o \"it's far\" -- known-contents bindings && test -s near && "
                    "cmp near \"it's far\"",
                    commands[i]);
    assert_refused("gputally dump" REMOTE "--event 9 -o block.png -- known-contents formats", 2,
                   "its raw bytes are in block.png.raw");
    ck_assert_str_eq(test_read_file("block.png.raw"), "\1\2\3\4\5\6\7\10");
}

START_TEST(a_failed_run_replaces_no_file)
{
    test_write_file("run.gtally", "kept");
    assert_refused("gputally record" REMOTE "-o run.gtally -- known-work exit status=3", 3,
                   "what finished is in run.failed-1.gtally");
    ck_assert_str_eq(test_read_file("run.gtally"), "kept");
    test_run_ok("gputally report run.failed-1.gtally");
}

START_TEST(a_signal_ends_the_far_program_and_fetches_what_finished)
{
    assert_refused("gputally record" REMOTE "-o run.gtally -- "
                   "sh -c 'known-work draws; : > waiting; exec sleep 600' & "
                   "until test -e far/waiting; do sleep 0.1; done; kill $!; wait $!",
                   128 + 15, "what finished is in run.gtally");
    test_run_ok("gputally report run.gtally && rmdir far/temporary");
}

START_TEST(connections_that_fail)
{
    assert_refused("GPUTALLY_REMOTE_COMMAND=./absent gputally adapters" REMOTE, 125,
                   "cannot connect to " SERVER_NAME ": ");
    assert_refused("GPUTALLY_REMOTE_COMMAND='echo gputally agent, protocol 1; :' gputally "
                   "adapters" REMOTE,
                   125, "another version");
    assert_refused("rm user.key; gputally adapters" REMOTE, 125, "Permission denied");
    assert_refused("gputally adapters --remote ''", 2, "one host");
}

void add_remote_commands(Suite *suite)
{
    TCase *commands = test_add_case(suite, "remote commands");
    tcase_add_checked_fixture(commands, prepare, NULL);
    tcase_add_test(commands, arguments_arrive_as_they_were_typed);
    if (can_capture("captures through ssh"))
        tcase_add_test(commands, files_travel_both_ways);
    tcase_add_test(commands, inspections_equal_the_local_ones);
    tcase_add_test(commands, a_failed_run_replaces_no_file);
    tcase_add_test(commands, a_signal_ends_the_far_program_and_fetches_what_finished);
    tcase_add_test(commands, connections_that_fail);
}
