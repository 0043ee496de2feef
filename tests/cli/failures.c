/* Runs that end badly: the status, the message, and what is kept. */
#include "cli/cases.h"
#include "simulated/use.h"
#include "support/drivers.h"

#define RECORD "gputally record -c compute.invocations -o run.gtally "

static const struct {
    const char *command;
    int status;
    const char *message;
} fruitless[] = {
    {RECORD "-- no-such-program", 127, "no such program on PATH"},
    {RECORD "-- ./no-such-program", 127, "no such file"},
    {RECORD "-- ./tmp", 126, "Permission denied"},
    {RECORD "--require-events -- true", 125, "showed no events"},
    {RECORD "--require-events -- sh -c 'exit 7'", 7, "status 7 before any work was measured"},
    {RECORD "--require-events -- sh -c 'known-work one-draw adapter=99; true'", 125,
     "made no device"},
    {RECORD "--frames 100 -- known-work frames", 125, "no work in the window"},
    {"TMPDIR=absent " RECORD "-- true", 125, "TMPDIR"},
};

START_TEST(a_run_with_nothing_to_keep_leaves_everything_as_it_was)
{
    test_write_file("run.gtally", "earlier");
    cli_expect_failure(fruitless[_i].status, fruitless[_i].message, fruitless[_i].command);
    ck_assert_str_eq(test_read_file("run.gtally"), "earlier");
    ck_assert_str_eq(test_run_ok("ls -A").out, "run.gtally\ntmp\n");
}
END_TEST

START_TEST(a_failed_program_passes_on_its_status_and_its_work)
{
    const test_output output = cli_expect_failure(
        3, "exited with status 3",
        "gputally stat -s work --by total --format json -o out.json -- known-work exit status=3");
    ck_assert_ptr_null(strstr(strstr(output.err, "status 3") + 1, "status 3"));
    ck_assert_double_eq(
        test_rows_sum(test_parse_rows(test_read_file("out.json")), "compute.invocations"),
        EXIT_INVOCATIONS);

    cli_expect_failure(128 + 9, "signal 9", RECORD "-- known-work sigkill pause=1500");
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"), EXIT_INVOCATIONS);
}
END_TEST

START_TEST(a_failed_run_is_kept_beside_a_good_one)
{
    test_run_ok(RECORD "-- known-work dispatches");
    const test_output output =
        cli_expect_failure(3, "run.gtally is left as it was", RECORD "-- known-work exit status=3");
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"),
                        DISPATCHES_INVOCATIONS);
    const char *said = "what finished is in ";
    test_assert_contains(output.err, said);
    const char *partial = strtok(strstr(output.err, said) + strlen(said), "\n");
    ck_assert_double_eq(cli_reported_total(partial, "compute.invocations"), EXIT_INVOCATIONS);

    test_run_ok(RECORD "-- known-work exit");
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"), EXIT_INVOCATIONS);
}
END_TEST

START_TEST(stat_keeps_an_earlier_output_when_it_has_no_results)
{
    test_write_file("out.txt", "earlier");
    cli_expect_failure(125, "showed no events",
                       "gputally stat --require-events -o out.txt -- true");
    ck_assert_str_eq(test_read_file("out.txt"), "earlier");
}
END_TEST

START_TEST(a_failure_stops_further_passes)
{
    cli_expect_failure(3, "status 3",
                       RECORD TWO_PASSES " -- sh -c 'echo run >>runs; known-work exit status=3'");
    ck_assert_str_eq(test_read_file("runs"), "run\n");
}
END_TEST

START_TEST(a_later_pass_without_work_is_a_failure)
{
    cli_expect_failure(125, "pass 2 of 2",
                       RECORD TWO_PASSES " -- sh -c 'mkdir once && known-work exit; true'");
}
END_TEST

START_TEST(a_lost_device_fails_though_the_program_does_not)
{
    test_use_simulated_driver(false);
    cli_expect_failure(125, "lost",
                       "GTALLY_SIM_LOSE_AT_SUBMIT=3 " RECORD "-- sh -c 'known-work frames; true'");
}
END_TEST

/* A limit on file sizes stands in for a full disk. */
START_TEST(records_that_cannot_be_written_fail_the_run)
{
    test_write_file("run.gtally", "earlier");
    cli_expect_failure(125, "File too large",
                       "MESA_SHADER_CACHE_DISABLE=true " RECORD "-- sh -c 'trap \"\" XFSZ; "
                       "ulimit -f 64; exec known-work long-buffer'");
    ck_assert_str_eq(test_read_file("run.gtally"), "earlier");
}
END_TEST

START_TEST(results_that_cannot_be_printed_fail_the_run)
{
    cli_expect_failure(125, "No space left", "gputally stat -o /dev/full -- known-work exit");
}
END_TEST

START_TEST(a_descendant_that_stays_is_reported_and_not_awaited)
{
    cli_expect_failure(125, "1 of its descendants",
                       RECORD "-- sh -c 'known-work exit pause=100000 >log & echo $! >pid; "
                              "until test -s \"$GPUTALLY_OUTPUT\"/*.records; do sleep 0.1; done'");
    test_run_ok("kill $(cat pid)");
}
END_TEST

void cli_add_failures(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "failures");
    tcase_add_loop_test(tests, a_run_with_nothing_to_keep_leaves_everything_as_it_was, 0,
                        GTALLY_COUNT_OF(fruitless));
    tcase_add_test(tests, a_failed_program_passes_on_its_status_and_its_work);
    tcase_add_test(tests, a_failed_run_is_kept_beside_a_good_one);
    tcase_add_test(tests, stat_keeps_an_earlier_output_when_it_has_no_results);
    tcase_add_test(tests, a_failure_stops_further_passes);
    tcase_add_test(tests, a_later_pass_without_work_is_a_failure);
    tcase_add_test(tests, a_lost_device_fails_though_the_program_does_not);
    if (test_has_mesa_22("a limit on file sizes, which crashes a newer lavapipe"))
        tcase_add_test(tests, records_that_cannot_be_written_fail_the_run);
    tcase_add_test(tests, results_that_cannot_be_printed_fail_the_run);
    tcase_add_test(tests, a_descendant_that_stays_is_reported_and_not_awaited);
}
