/* No label or name can command a CI service or a terminal, in any format. */
#include "run/made_run.h"
#include "support/rows.h"
#include "support/suite.h"

static const char *const names[] = {
    "::error::hi",
    "  ::stop-commands::x",
    "\u3000\u00a0::add-mask::0",
    "a\n::warning::b",
    "a\r::warning::b",
    "mid ##[error]line",
    "###[group]",
    "x ##vso[task.setvariable variable=a]b",
    "##teamcity[buildStatus text='a']",
    "section_start:1:a\r\033[0K",
    "--- heading",
    "del\x7f csi\xc2\x9b next\xc2\x85 line\xe2\x80\xa8",
    "Scene::Opaque #1 [a]",
};

static void make_runs(void)
{
    for (int side = 1; side <= 2; side++) {
        made_event events[COUNT_OF(names) + 1] = {0};
        for (int i = 0; i < COUNT_OF(names); i++)
            events[i] = (made_event){names[i], names[i], MADE_MS, .fragments = 10 * side};
        made_repeats(side == 1 ? "base" : "new",
                     (made_options){.command = names[5], .adapter = names[0], .driver = names[7]},
                     3, 0, events);
    }
}

static const char *const commands[] = {
    "report new",
    "report new --by label",
    "report new --by event",
    "report new --details",
    "report new --by label --format csv",
    "report new --format json",
    "report new --format trace",
    "report new --format html",
    "diff base new",
    "diff base new --format html",
    "check base new --all",
    "check base new --format csv",
    "check base new --format json",
    "check base new --format junit",
    "check base new --format markdown",
    "report \"$(printf 'a\\n::error::\\033[2J')\"",
    "report new \"$(printf -- '--a\\n::error::\\033[2J')\"",
};

/* As the runners' own sources parse a line, in UTF-8 bytes; and all C0 and C1 controls. */
#define OBEYED \
    "^( |\\xc2\\xa0|\\xe3\\x80\\x80)*::|##(vso|teamcity)?\\[|^(---|\\+\\+\\+|~~~) " \
    "|[\\x00-\\x09\\x0b-\\x1f\\x7f]|\\xc2[\\x80-\\x9f]|\\xe2\\x80[\\xa8\\xa9]"

START_TEST(no_line_is_obeyed)
{
    make_runs();
    test_run("gputally %s >log 2>&1", commands[_i]);
    test_assert_contains(test_read_file("log"), "error");
    const test_output found = test_run("LC_ALL=C grep -aP '%s' log", OBEYED);
    ck_assert_msg(found.status == 1, "%s: %.500s%s", commands[_i], found.out, found.err);
}

START_TEST(json_keeps_each_name_and_a_table_the_harmless_ones)
{
    make_runs();
    const json_t *rows = test_report_rows("--by label new");
    for (int i = 0; i < COUNT_OF(names); i++)
        test_row_with(rows, "label", names[i]);
    const char *table = test_run_ok("gputally report --by label new").out;
    test_assert_contains(table, "\nScene::Opaque #1 [a] ");
    test_assert_contains(table, "\n\\x3a:error::hi ");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("report-logs");
    TCase *tests = test_add_case(suite, "logs");
    tcase_add_loop_test(tests, no_line_is_obeyed, 0, COUNT_OF(commands));
    tcase_add_test(tests, json_keeps_each_name_and_a_table_the_harmless_ones);
    return suite;
}
