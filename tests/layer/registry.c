/* Every command that the Vulkan registry says does work is an event, in both layers. */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <stdlib.h>

#define CHECK_TABLES "python3 '" TEST_SOURCE_DIR "/framework/vulkan/registry/generate.py' --check "

static const struct {
    const char *command, *kind;
} newer[] = {
#define WORK(name, kind) {"vkCmd" #name, kind},
#define SCOPE(name)
#include "simulated/traits/newer_commands.def"
};

/* The validation layer would refuse the commands' empty arguments. */
static void offer_newer_commands(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_NEWER_COMMANDS", "1", 1);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "7", 1);
}

static json_t *stat_rows(const char *options, const char *mode)
{
    test_output output;
    json_t *rows = test_stat_rows(&output, "%s --allow-inflated -- newer-work %s", options, mode);
    test_assert_no_violation(output.err);
    return rows;
}

START_TEST(each_newer_command_gets_its_own_time)
{
    offer_newer_commands();
    const json_t *rows = stat_rows("--by event -c " TIME_AND_COUNTS, "all");
    assert_row_count(rows, COUNT_OF(newer) + 2);
    for (int i = 0; i < COUNT_OF(newer); i++) {
        const json_t *row = json_array_get(rows, i + 1);
        ck_assert_str_eq(test_row_text(row, "command"), newer[i].command);
        ck_assert_str_eq(test_row_text(row, "kind"), newer[i].kind);
        assert_value(row, "gpu.time", (i + 1) * 1000);
    }
    assert_value(json_array_get(rows, COUNT_OF(newer) + 1), "gpu.time", 7);
}

/* The simulated driver's performance queries measure any work, and so would stay active. */
START_TEST(no_query_is_active_in_video_coding)
{
    offer_newer_commands();
    setenv("GTALLY_SIM_PERFORMANCE_SLOTS", "4", 1);
    const json_t *rows = stat_rows(_i ? "--by total --sample submit -c gpu.time,perf.workgroups"
                                      : "--by event -c gpu.time,perf.workgroups",
                                   "all");
    ck_assert_double_eq(test_rows_sum(rows, "gpu.time"),
                        7 + 500 * COUNT_OF(newer) * (COUNT_OF(newer) + 1) + 7);
}

START_TEST(nothing_is_recorded_in_per_tile_execution)
{
    offer_newer_commands();
    const json_t *rows = stat_rows("--by event -c " TIME_AND_COUNTS, "tiles");
    assert_row_count(rows, 3);
    assert_missing(json_array_get(rows, 1), "gpu.time", "scope");
    assert_value(json_array_get(rows, 2), "gpu.time", 7);
}

START_TEST(the_inspector_numbers_them_alike)
{
    offer_newer_commands();
    const json_t *rows = test_parse_rows(
        test_run_ok(
            "gputally resources --format json -o rows.json -- newer-work all >&2 && cat rows.json")
            .out);
    for (int i = 0; i < COUNT_OF(newer); i++)
        ck_assert_int_eq(row_integer(test_row_with(rows, "command", newer[i].command), "event"),
                         i + 1);
}

START_TEST(nothing_is_dumped_while_video_is_coded)
{
    offer_newer_commands();
    int place = 0;
    while (strcmp(newer[place].kind, "decode") != 0)
        place++;
    const test_output output =
        test_run("gputally dump --event %d --resource 1 -o dump -- newer-work all", place + 1);
    ck_assert_int_eq(output.status, 125);
    test_assert_contains(output.err, "no copy while video is coded");
}
END_TEST

START_TEST(using_an_unknown_command_makes_the_run_incomplete)
{
    offer_newer_commands();
    const test_output output = test_run("gputally record -o run.gtally -- newer-work use");
    ck_assert_int_ne(output.status, 0);
    test_assert_contains(output.err, "used vkCmdOfTomorrowEXT");
    test_assert_contains(output.out, "result 5\n"); /* VK_INCOMPLETE: all arguments arrived */
    test_assert_contains(test_run("gputally report run.gtally*").err, "vkCmdOfTomorrowEXT");
}

START_TEST(it_makes_an_inspection_incomplete_too)
{
    offer_newer_commands();
    test_run_refused(125, "used vkCmdOfTomorrowEXT", "gputally resources -- newer-work use");
}
END_TEST

/* Libraries that load functions take every one that they know. */
START_TEST(only_taking_one_does_not)
{
    offer_newer_commands();
    const test_output output = test_run_ok("gputally stat -- newer-work take");
    test_assert_contains(output.out, "taken 1\n");
    ck_assert_ptr_null(strstr(output.err, "Tomorrow"));
}

START_TEST(a_real_dispatch_by_address_is_counted)
{
    test_use_driver(1);
    const json_t *rows = stat_rows("--by event -c " TIME_AND_COUNTS, "addresses");
    assert_events(rows, "dispatch:1 dispatch:2048 dispatch:1", 0);
    assert_row_count(test_rows_with(rows, "pipeline", "sum"), 3);
    test_assert_contains(test_run_ok("gputally blocks -- newer-work addresses").out, " 131200 ");
}

START_TEST(the_tables_have_every_work_command)
{
    test_run_ok(CHECK_TABLES "\"$GTALLY_TEST_NEW_MESA/usr\"");
}

START_TEST(a_command_with_no_kind_fails_the_check)
{
    const test_output output = test_run(
        "mkdir -p share/vulkan/registry && sed 's/vkCmdDrawMultiEXT/vkCmdDrawAnewEXT/g' "
        "\"$GTALLY_TEST_NEW_MESA/usr/share/vulkan/registry/vk.xml\" >share/vulkan/registry/vk.xml "
        "&& " CHECK_TABLES ".");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.err, "a kind in command_kinds.ini: vkCmdDrawAnewEXT");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-registry");
    TCase *tests = test_add_case(suite, "commands");
    tcase_add_test(tests, each_newer_command_gets_its_own_time);
    tcase_add_loop_test(tests, no_query_is_active_in_video_coding, 0, 2);
    tcase_add_test(tests, nothing_is_recorded_in_per_tile_execution);
    tcase_add_test(tests, the_inspector_numbers_them_alike);
    tcase_add_test(tests, nothing_is_dumped_while_video_is_coded);
    tcase_add_test(tests, using_an_unknown_command_makes_the_run_incomplete);
    tcase_add_test(tests, it_makes_an_inspection_incomplete_too);
    tcase_add_test(tests, only_taking_one_does_not);
    if (test_driver_count() > 1)
        tcase_add_test(tests, a_real_dispatch_by_address_is_counted);
    if (getenv("GTALLY_TEST_NEW_MESA") && test_has_program("python3")) {
        tcase_add_test(tests, the_tables_have_every_work_command);
        tcase_add_test(tests, a_command_with_no_kind_fails_the_check);
    } else {
        test_skip("the tables against the newest registry",
                  "they need python3, and GTALLY_TEST_NEW_MESA from setup/unpack-mesa.sh");
    }
    return suite;
}
