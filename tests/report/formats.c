/* Users' text stays text, and values keep their marks, in each format as its own parser reads it.
 * tests/browser does the same for the page and the trace. */
#include "run/made_run.h"
#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"

#include <csv.h>
#include <stdlib.h>

/* Each label, and how a reader must see it. */
static const char *const labels[][2] = {
    {"<img src=x onerror=alert(1)> &amp; ]]>"},
    {"\"quoted\", 'too'; \\"},
    {"`code` ``more`` **bold** [link](http://localhost) @someone #1 :smile:"},
    {"`"},
    {"=HYPERLINK(1)"},
    {"Größe 日本語 🎮"},
    {"bell\a \x1b[2J\r", "bell\\x07 \\x1b[2J\\x0d"},
    {"bad \xff \xc0\xaf", "bad \ufffd \ufffd\ufffd"},
    {"\xc2\x9b"
     "31m \xe2\x80\xa8",
     "\\u009b31m \\u2028"},
};

static const char *shown(int index)
{
    return labels[index][labels[index][1] != NULL];
}

static void make_pair(const char *label, const char *pipeline)
{
    const made_options options = {.command = label};
    made_repeats("base", options, 3, 0.001, MADE_EVENTS({label, pipeline, 1500, .fragments = 1}));
    made_repeats(
        "new", options, 3, 0.001,
        MADE_EVENTS({label, pipeline, 1500, 1234.5, .hash = 1, .quality = GTALLY_ESTIMATED}));
}

static const char *const printing_commands[] = {"report --by label base", "report --by event base",
                                                "diff base new", "check base new"};

START_TEST(a_terminal_gets_no_control_character)
{
    make_pair(labels[_i][0], labels[_i][0]);
    for (size_t i = 0; i < GTALLY_COUNT_OF(printing_commands); i++) {
        test_run("gputally %s >out 2>&1", printing_commands[i]);
        test_assert_contains(test_read_file("out"), shown(_i));
        test_run_ok("iconv -f UTF-8 -t UTF-8 out && ! LC_ALL=C.UTF-8 grep '[[:cntrl:]]' out");
    }
}
END_TEST

static void add_cell(void *text, size_t length, void *cells)
{
    json_array_append_new(cells, json_stringn(length ? text : "", length));
}

static json_t *csv_cells(const char *text)
{
    json_t *cells = json_array();
    struct csv_parser parser;
    ck_assert_int_eq(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI), 0);
    ck_assert_uint_eq(csv_parse(&parser, text, strlen(text), add_cell, NULL, cells), strlen(text));
    ck_assert_int_eq(csv_fini(&parser, add_cell, NULL, cells), 0);
    csv_free(&parser);
    return cells;
}

START_TEST(a_spreadsheet_gets_one_cell_and_no_formula)
{
    make_pair(labels[_i][0], labels[_i][0]);
    for (size_t i = 0; i < GTALLY_COUNT_OF(printing_commands); i++) {
        const json_t *cells =
            csv_cells(test_run("gputally %s --format csv", printing_commands[i]).out);
        bool found = false;
        for (size_t each = 0; each < json_array_size(cells); each++) {
            const char *cell = json_string_value(json_array_get(cells, each));
            ck_assert_int_ne(*cell, '=');
            found |= strcmp(cell + (*cell == '\''), shown(_i)) == 0;
        }
        ck_assert_msg(found, "%s: %s", printing_commands[i], json_dumps(cells, 0));
    }
}
END_TEST

START_TEST(every_start_of_a_formula_is_guarded)
{
    static const char *const starts[] = {"+1", "-1", "@A1", "  =1", "\n=1", "\t=1", "\r=1"};
    make_pair(starts[_i], "p");
    const json_t *cells = csv_cells(test_run_ok("gputally report --by label --format csv base | "
                                                "tail -n +2")
                                        .out);
    ck_assert_ptr_nonnull(strchr("'\\", *json_string_value(json_array_get(cells, 1))));
}
END_TEST

START_TEST(json_has_the_name_itself)
{
    make_pair(labels[_i][0], "p");
    const bool is_repaired = strncmp(labels[_i][0], "bad", 3) == 0;
    test_row_with(test_report_rows("--by label base"), "label", labels[_i][is_repaired]);
}
END_TEST

START_TEST(junit_is_well_formed_and_names_the_label)
{
    make_pair(labels[_i][0], "\xef\xbf\xbf");
    ck_assert_int_eq(test_run("gputally check base new --junit out.xml").status, 1);
    test_assert_contains(
        test_run_ok("xmllint --xpath 'string(//testcase[failure]/@name)' out.xml").out, shown(_i));
    ck_assert_str_eq(test_run_ok("xmllint --xpath '//testsuite/@tests = count(//testcase) and "
                                 "//testsuite/@failures = count(//failure) and "
                                 "//testsuite/@skipped = count(//skipped)' out.xml")
                         .out,
                     "true\n");
}
END_TEST

#define RENDER \
    "{ echo '<body>'; cmark-gfm --unsafe -e table -e autolink -e strikethrough out.md; " \
    "echo '</body>'; } | xmllint --xpath "

START_TEST(githubs_markdown_parser_finds_only_code_in_the_cell)
{
    make_pair(labels[_i][0], "a | b \\| c");
    ck_assert_int_eq(test_run("gputally check base new --markdown out.md").status, 1);
    const char *cell = test_run_ok(RENDER "'string(//tbody/tr[1]/td[2]/code)' -").out;
    test_assert_contains(cell, shown(_i));
    test_assert_contains(cell, ": a | b \\| c\n");
    ck_assert_str_eq(test_run_ok(RENDER "'count(//td/*[name() != \"code\" and . != \"failed\"] | "
                                        "//td/text()[. != \"inconclusive\"] | //li/text() | "
                                        "//li/*[name() != \"code\"] | //code/*)' -")
                         .out,
                     "0\n");
}
END_TEST

START_TEST(a_summary_fits_a_comment_however_much_fails)
{
    enum { GITHUB_COMMENT_CHARACTERS = 65536 };
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        made_launch(run, 0, 0);
        made_submit(run, 0, 0, 0, 0);
        for (int i = 0; i < 1000; i++) {
            char label[GTALLY_MAX_NAME_BYTES];
            memset(label, '\x1b', sizeof label);
            snprintf(label + 1000, sizeof label - 1000, "%d", i + side * 100);
            made_add(run, (made_event){label, label, 1, .fragments = side});
        }
        made_run_save(run);
    }
    const char *summary = test_run("gputally check base new --format markdown").out;
    test_assert_contains(summary, "more did not pass");
    ck_assert_uint_lt(strlen(summary), GITHUB_COMMENT_CHARACTERS);
}
END_TEST

static const char *const every_output[] = {
    "report new",
    "report --format csv new",
    "report --format json new",
    "diff base new",
    "diff --format csv base new",
    "diff --format json base new",
    "check -f limits.ini base new",
    "check -f limits.ini --format csv base new",
    "check -f limits.ini --format json base new",
    "check -f limits.ini --format junit base new",
    "check -f limits.ini --format markdown base new",
};

START_TEST(an_estimate_says_so_and_a_german_locale_changes_nothing)
{
    make_pair("Größe", "p");
    test_write_file("limits.ini", "[limit a]\ncounter = exact\nmax_increase = 1.5% + 2.5\n");
    test_run_ok("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    const char *german = "LOCPATH=. LC_ALL=de_DE.UTF-8 LANGUAGE=de";
    ck_assert_str_eq(test_run_ok("%s /usr/bin/printf %%.1f 1", german).out, "1,0");
    for (size_t i = 0; i < GTALLY_COUNT_OF(every_output); i++) {
        const char *plain = test_run("LC_ALL=C gputally %s 2>&1", every_output[i]).out;
        test_assert_contains(plain, "estimated");
        ck_assert_str_eq(test_run("%s gputally %s 2>&1", german, every_output[i]).out, plain);
    }
    test_assert_contains(test_run("gputally check --format markdown base new").out,
                         " (estimated)`");
}
END_TEST

START_TEST(missing_is_never_zero)
{
    test_run_ok("made-runs game");
    const char *table = test_run_ok("gputally report --by label game.gtally | tr -s ' '").out;
    test_assert_contains(table, "Glass 12 6.2% 6.00 ms [1]\n");
    test_assert_contains(table, "[1] missing: the program's own query");
    const char *csv = test_run_ok("gputally report --by label --format csv game.gtally").out;
    test_assert_contains(csv,
                         "Scene/Glass,2,12,6.25,6000000,,0,\"fragment.invocations: conflict\"\n");
    test_assert_contains(csv, ",45000000,,0,\"fragment.invocations: conflict partial=60000\"\n");
    const json_t *row = test_row_with(test_report_rows("--by label game.gtally"), "label", "Scene");
    ck_assert_str_eq(test_row_missing(row, "fragment.invocations"), "conflict");
}
END_TEST

START_TEST(output_that_cannot_be_written_is_an_error)
{
    static const char *const commands[] = {
        "gputally report new >/dev/full",
        "gputally report --format html new -o /dev/full",
        "gputally report --format trace new -o /dev/full",
        "gputally diff --format html base new >/dev/full",
        "gputally check base base --junit /dev/full",
        "gputally check base base --markdown /dev/full",
    };
    make_pair("Scene", "p");
    test_run_refused(2, "No space left on device", commands[_i]);
}
END_TEST

START_TEST(a_report_replaces_a_longer_file_through_its_links)
{
    make_pair("Scene", "p");
    test_run_ok("seq 9999 >out && ln out link && gputally report new -o link && "
                "gputally report new | cmp - out");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("report");
    TCase *tests = test_add_case(suite, "formats");
    const int count = GTALLY_COUNT_OF(labels);
    tcase_add_loop_test(tests, a_terminal_gets_no_control_character, 0, count);
    tcase_add_loop_test(tests, a_spreadsheet_gets_one_cell_and_no_formula, 0, count);
    tcase_add_loop_test(tests, every_start_of_a_formula_is_guarded, 0, 7);
    tcase_add_loop_test(tests, json_has_the_name_itself, 0, count);
    tcase_add_loop_test(tests, junit_is_well_formed_and_names_the_label, 0, count);
    tcase_add_loop_test(tests, githubs_markdown_parser_finds_only_code_in_the_cell, 0, count);
    tcase_add_test(tests, a_summary_fits_a_comment_however_much_fails);
    tcase_add_test(tests, an_estimate_says_so_and_a_german_locale_changes_nothing);
    tcase_add_test(tests, missing_is_never_zero);
    tcase_add_loop_test(tests, output_that_cannot_be_written_is_an_error, 0, 6);
    tcase_add_test(tests, a_report_replaces_a_longer_file_through_its_links);
    return suite;
}
