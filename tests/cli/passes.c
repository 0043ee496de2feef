/* Runs that end well: passes, windows and adapters. */
#include "cli/cases.h"
#include "simulated/use.h"

static double total(const char *options, const char *program)
{
    return test_rows_sum(
        test_stat_rows(NULL, "-c compute.invocations --by total %s -- %s", options, program),
        "compute.invocations");
}

START_TEST(stat_prints_what_record_keeps)
{
    const char *printed = test_run_ok("gputally stat -c compute.invocations --format csv -- "
                                      "sh -c 'known-work dispatches >/dev/null'")
                              .out;
    test_run_ok("gputally record -c compute.invocations -o run.gtally known-work dispatches");
    ck_assert_str_eq(test_run_ok("gputally report --format csv run.gtally").out, printed);
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"),
                        DISPATCHES_INVOCATIONS);
    ck_assert_str_eq(test_run_ok("ls -A").out, "run.gtally\ntmp\n");
}
END_TEST

START_TEST(the_program_runs_once_a_pass_with_the_same_input)
{
    test_write_file("input", "skipped\nline\n");
    const test_output output =
        test_run_ok("{ read -r first; gputally record " TWO_PASSES " -o run.gtally -- "
                    "sh -c 'cat >>seen; echo started >&2; exec known-work steady-frames count=3'; "
                    "} <input");
    ck_assert_str_eq(test_read_file("seen"), "line\nline\n");
    const char *warning = strstr(output.err, "run up to 2 times");
    ck_assert(warning && warning < strstr(output.err, "started"));
    test_assert_contains(output.err, "pass 2 of 2");
    ck_assert_double_eq(cli_reported_total("run.gtally", "compute.invocations"),
                        3 * 2 * GROUP_INVOCATIONS);
    ck_assert_double_eq(cli_reported_total("run.gtally", "input.vertices"), 3 * 3);
}
END_TEST

START_TEST(a_wide_table_spends_no_part_on_dashes)
{
    const char *table =
        test_run_ok(
            "gputally stat -s overview -- ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 "
            "-filter_hw_device vk -f lavfi -i testsrc2=s=64x64:r=1:d=1 -vf "
            "format=yuv420p,hwupload,hflip_vulkan,hwdownload,format=yuv420p -f null -")
            .out;
    const char *hidden = strstr(table, "\nhidden: ");
    ck_assert_msg(hidden, "%s", table);
    test_assert_contains(hidden, "samples.passed");
}
END_TEST

START_TEST(quiet_shows_no_progress)
{
    const test_output output =
        test_run_ok("gputally record -q " TWO_PASSES " -o run.gtally -- known-work dispatches");
    ck_assert_msg(!strstr(output.err, "gputally:"), "%s", output.err);
}
END_TEST

START_TEST(rotation_runs_the_program_once)
{
    ck_assert_double_eq(
        total("--rotate " TWO_PASSES, "sh -c 'echo run >>runs; exec known-work steady-frames'"),
        12 * 2 * GROUP_INVOCATIONS);
    ck_assert_str_eq(test_read_file("runs"), "run\n");
}
END_TEST

START_TEST(coarser_sampling_keeps_the_total)
{
    static const char *const options[] = {"--sample label", "--sample submit"};
    ck_assert_double_eq(total(options[_i], "known-work dispatches"), DISPATCHES_INVOCATIONS);
}
END_TEST

START_TEST(inherited_settings_change_nothing)
{
    setenv("GPUTALLY_ENABLE", "1", 1);
    setenv("GPUTALLY_DISABLE", "1", 1);
    setenv("GPUTALLY_FRAMES", "7", 1);
    setenv("GPUTALLY_ADAPTER", "0000:ff:00.0", 1);
    setenv("GPUTALLY_OUTPUT", "elsewhere", 1);
    ck_assert_double_eq(total("", "known-work dispatches"), DISPATCHES_INVOCATIONS);
    ck_assert_int_ne(access("elsewhere", F_OK), 0);
}
END_TEST

START_TEST(paths_hold_when_the_program_changes_folder)
{
    setenv("TMPDIR", "tmp", 1);
    test_run_ok("mkdir away && touch go");
    ck_assert_double_eq(total("--start file:go", "sh -c 'cd away && exec known-work dispatches'"),
                        DISPATCHES_INVOCATIONS);
}
END_TEST

/* Frame N has N + 1 groups, and the program would run for an hour. */
START_TEST(the_program_is_ended_after_its_window)
{
    static const char *const programs[] = {
        "known-work frames count=180000 pause=20",
        "sh -c 'known-work frames count=180000 pause=20; touch went-on'",
    };
    ck_assert_double_eq(total("--frames 2-3 --exit-after-window " TWO_PASSES, programs[_i]),
                        (3 + 4) * GROUP_INVOCATIONS);
    ck_assert_int_ne(access("went-on", F_OK), 0);
}
END_TEST

START_TEST(a_descendant_that_ends_soon_is_awaited)
{
    ck_assert_double_eq(total("",
                              "sh -c 'known-work exit pause=300 >log & "
                              "until test -s \"$GPUTALLY_OUTPUT\"/*.records; do sleep 0.1; done'"),
                        EXIT_INVOCATIONS);
}
END_TEST

START_TEST(an_adapter_is_chosen_by_index_or_address)
{
    test_use_simulated_driver(false);
    ck_assert_double_eq(total("--adapter 0", "known-work dispatches"), DISPATCHES_INVOCATIONS);
    ck_assert_double_eq(total("--adapter e0:00.0", "known-work dispatches"),
                        DISPATCHES_INVOCATIONS);
    cli_expect_failure(125, "--adapter chooses what is measured",
                       "gputally stat --adapter 0 -- "
                       "env GTALLY_SIM_UUID_BYTE=7 GTALLY_SIM_PCI_BUS=7 known-work dispatches");
}
END_TEST

START_TEST(env_switches_the_layer_on)
{
    test_write_file("it's.ini", "[counter twice]\nformula = 2 * compute.invocations\n");
    test_run_ok("export GPUTALLY_FRAMES=7; "
                "eval \"$(gputally env -f \"it's.ini\" -c twice 'my $(records)')\" && cd / && "
                "known-work dispatches");
    ck_assert_double_eq(cli_reported_total("'my $(records)'", "twice"), 2 * DISPATCHES_INVOCATIONS);
}
END_TEST

static const struct {
    const char *options;
    int frame_count;
    const char *remedy;
} first_uses[] = {
    {"", 12, "--frames 10-"}, {"--frames 1-", 12, "--by event"}, {"", 3, "--by event"}};

START_TEST(a_slow_first_use_gets_advice_that_can_be_followed)
{
    const test_output output = test_run_ok(
        "gputally record %s -o run.gtally -- known-work frames count=%d && sqlite3 run.gtally "
        "'UPDATE samples SET compile_ns = 0, duration_ns = 1000 + first_use * 1000000000' && "
        "gputally report run.gtally",
        first_uses[_i].options, first_uses[_i].frame_count);
    test_assert_contains(output.err, "100% of the time is in slow first uses");
    test_assert_contains(output.err, first_uses[_i].remedy);
}
END_TEST

static const char *const idle_programs[] = {"true", "vulkaninfo --summary"};

START_TEST(a_harness_may_wrap_a_program_that_does_no_work)
{
    test_run_ok("gputally record --allow-no-work " TWO_PASSES " -o run.gtally -- "
                "sh -c 'echo run >>runs; %s'",
                idle_programs[_i]);
    ck_assert_str_eq(test_read_file("runs"), "run\n");
    ck_assert_uint_eq(json_array_size(test_report_rows("run.gtally")), 0);
    ck_assert_int_eq(test_run("gputally stat --allow-no-work -- sh -c 'exit 7'").status, 7);
}
END_TEST

START_TEST(with_no_work_an_earlier_result_does_not_stay)
{
    test_write_file("out.json", "earlier");
    test_run_ok("gputally stat --allow-no-work --format json -o out.json -- %s", idle_programs[_i]);
    ck_assert_uint_eq(json_array_size(test_parse_rows(test_read_file("out.json"))), 0);
    ck_assert_str_eq(test_run_ok("gputally stat --allow-no-work -- true").out, "");
}
END_TEST

START_TEST(work_outside_the_window_is_not_called_no_work)
{
    test_assert_contains(
        test_run_ok("gputally stat --allow-no-work --frames 9- -- known-work one-dispatch").err,
        "no work on the GPU that the options select");
}
END_TEST

void cli_add_passes(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "passes");
    tcase_add_test(tests, stat_prints_what_record_keeps);
    tcase_add_test(tests, the_program_runs_once_a_pass_with_the_same_input);
    tcase_add_test(tests, a_wide_table_spends_no_part_on_dashes);
    tcase_add_test(tests, quiet_shows_no_progress);
    tcase_add_test(tests, rotation_runs_the_program_once);
    tcase_add_loop_test(tests, coarser_sampling_keeps_the_total, 0, 2);
    tcase_add_test(tests, inherited_settings_change_nothing);
    tcase_add_test(tests, paths_hold_when_the_program_changes_folder);
    tcase_add_loop_test(tests, the_program_is_ended_after_its_window, 0, 2);
    tcase_add_test(tests, a_descendant_that_ends_soon_is_awaited);
    tcase_add_test(tests, an_adapter_is_chosen_by_index_or_address);
    tcase_add_loop_test(tests, a_harness_may_wrap_a_program_that_does_no_work, 0,
                        GTALLY_COUNT_OF(idle_programs));
    tcase_add_loop_test(tests, with_no_work_an_earlier_result_does_not_stay, 0,
                        GTALLY_COUNT_OF(idle_programs));
    tcase_add_test(tests, work_outside_the_window_is_not_called_no_work);
    tcase_add_test(tests, env_switches_the_layer_on);
    tcase_add_loop_test(tests, a_slow_first_use_gets_advice_that_can_be_followed, 0,
                        COUNT_OF(first_uses));
}
