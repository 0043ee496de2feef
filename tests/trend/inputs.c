/* The files that `trend` is given: their order, their names, and those that it cannot use. */
#include "trend/cases.h"

#include <sqlite3.h>
#include <stdio.h>

static void make_dated(const char *path, int day)
{
    made_commit_save(path,
                     (made_commit){.frame = MADE_EVENTS({NULL, "lit", MADE_MS, .fragments = day})});
    char sql[96];
    snprintf(sql, sizeof sql,
             "UPDATE facts SET value = '2026-01-%02dT00:00:00Z' WHERE name = 'date'", day);
    sqlite3 *database;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

static const char *names_in(const char *arguments)
{
    static char text[256];
    const json_t *runs = json_object_get(trend_document(arguments), "runs");
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t i = 0; i < json_array_size(runs); i++)
        fprintf(out, "%s%s", i ? " " : "", test_row_text(json_array_get(runs, i), "name"));
    fclose(out);
    return text;
}

START_TEST(a_folder_of_commits_goes_by_date)
{
    test_run_ok("mkdir runs && touch runs/README");
    make_dated("runs/f3a9.gtally", 1);
    make_dated("runs/07bc.gtally", 2);
    make_dated("runs/c410.gtally", 3);
    ck_assert_str_eq(names_in("runs"), "f3a9 07bc c410");
    ck_assert_str_eq(names_in("runs/*.gtally"), "07bc c410 f3a9");
    test_assert_contains(trend_notes(trend_document("runs/*.gtally")), "use --order date");
    ck_assert_str_eq(names_in("--order date runs/*.gtally"), "f3a9 07bc c410");
}
END_TEST

START_TEST(a_folder_of_numbers_goes_by_name)
{
    test_run_ok("mkdir runs v9 v10");
    make_dated("runs/build-9.gtally", 2);
    make_dated("runs/build-10.gtally", 1);
    ck_assert_str_eq(names_in("runs/"), "build-9 build-10");
    ck_assert_str_eq(names_in("--order date runs"), "build-10 build-9");
    make_dated("v9/run.gtally", 1);
    make_dated("v10/run.gtally", 2);
    ck_assert_str_eq(names_in("--order name v10 v9"), "v9 v10");
}
END_TEST

START_TEST(unusable_runs_are_left_out_and_named)
{
    made_game_history(6, 0);
    made_commit_at(
        7, (made_commit){MADE_EVENTS({NULL, "lit", MADE_MS, .fragments = 1}), .lost_events = 3});
    test_run_ok("truncate -s 5000 runs/2.gtally && : >runs/3.gtally");
    const json_t *found = trend_document("runs");
    ck_assert_str_eq(names_in("runs"), "1 4 5 6");
    ck_assert_uint_eq(json_array_size(json_object_get(found, "rows")), 0);
    ck_assert_uint_eq(json_array_size(json_object_get(found, "left_out")), 3);
    test_assert_contains(trend_notes(found), "left out: runs/2.gtally is cut short");
    test_assert_contains(trend_notes(found), "runs/7.gtally is incomplete: 3 submitted events");
    test_run_refused(2, "only 1 of 2 can be used", "gputally trend runs/1.gtally runs/2.gtally");
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    made_game_history(2, 0);
    test_run_refused(2, "name the runs", "gputally trend");
    test_run_refused(2, "needs two runs", "gputally trend runs/1.gtally");
    test_run_refused(2, "files directly in it", "gputally trend .");
    test_run_refused(2, "cannot read runs/9.gtally", "gputally trend runs runs/9.gtally");
    test_run_refused(2, "write it like 2%", "gputally trend --min-change 2 runs");
    test_run_refused(2, "use given, date or name", "gputally trend --order size runs");
    test_run_refused(2, "did you mean gpu.time", "gputally trend -c gpu.tim runs");
    test_run_refused(2, "runs/2.gtally", "gputally trend -o runs/2.gtally runs");
    ck_assert_str_eq(names_in("runs"), "1 2");
}
END_TEST

START_TEST(names_stay_text)
{
    for (uint32_t run = 0; run < 2; run++) {
        made_event events[MADE_HOSTILE_NAMES + 1] = {0};
        for (int i = 0; i < MADE_HOSTILE_NAMES; i++)
            events[i] = (made_event){made_hostile_names[i], "a|`b", MADE_MS, .fragments = 1 + run};
        made_commit_save(run ? "b\x1b\xff.gtally" : "a.gtally", (made_commit){.frame = events});
    }
    static const char *const formats[] = {"table", "csv", "json", "markdown", "html"};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        const char *out = test_run_ok("gputally trend --format %s *.gtally", formats[i]).out;
        ck_assert_msg(!strpbrk(out, "\x1b\a\xff"), "%s has a control character", formats[i]);
    }
    test_assert_contains(test_run_ok("gputally trend --format markdown *.gtally").out,
                         "`` =1+2: a\\|`b ``");
}
END_TEST

void trend_add_inputs(Suite *suite)
{
    TCase *tests = test_add_case(suite, "inputs");
    tcase_add_test(tests, a_folder_of_commits_goes_by_date);
    tcase_add_test(tests, a_folder_of_numbers_goes_by_name);
    tcase_add_test(tests, unusable_runs_are_left_out_and_named);
    tcase_add_test(tests, bad_usage_is_refused);
    tcase_add_test(tests, names_stay_text);
}
