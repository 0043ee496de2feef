/* What other users, other people's files and sudden death must not be able to do. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#define RECORD "gputally record -q -c compute.invocations -o run.gtally -- "

START_TEST(a_kill_leaves_a_run_that_opens_or_none)
{
    test_use_driver(0);
    test_assert_contains(test_run_ok("kill-at-random 12").out, " of 12: ");
}
END_TEST

START_TEST(temporary_files_are_private_and_then_gone)
{
    test_use_driver(0);
    test_run_ok("mkdir tmp; umask 0; TMPDIR=$PWD/tmp " RECORD "sh -c 'known-work dispatches && "
                "seen=$(find tmp/* .gputally-* -prune -printf \"%%y%%m\\n\"); echo $seen >modes'");
    ck_assert_str_eq(test_read_file("modes"), "d700 f600\n");
    ck_assert_str_eq(test_run_ok("find . -mindepth 1 | sort").out,
                     "./modes\n./run.gtally\n./tmp\n");
}
END_TEST

/* secure_getenv gives nothing in a privileged process. */
START_TEST(no_library_of_ours_calls_getenv)
{
    const char *callers =
        test_run_ok("find '%s/lib' -type f -name '*.so*' -exec nm -DAu {} + | grep 'getenv'",
                    test_build_dir())
            .out;
    test_assert_contains(callers, " secure_getenv");
    const char *plain = strstr(callers, " getenv");
    ck_assert_msg(!plain, "%s", callers);
}
END_TEST

/* The kernel takes a process whose real and effective groups differ for a privileged one. */
START_TEST(a_privileged_process_loads_no_plugin_from_the_environment)
{
    static const char command[] = "GPUTALLY_PLUGIN_PATH='%s/tests/toy-plugin' %s gputally plugins";
    test_assert_contains(test_run_ok(command, test_build_dir(), "").out, "toychip");
    const char *listed =
        test_run_ok(command, test_build_dir(), "setpriv --rgid 65534 --keep-groups").out;
    test_assert_contains(listed, "vulkan");
    ck_assert_ptr_null(strstr(listed, "toychip"));
}
END_TEST

#define FOREVER \
    "(WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x FROM c) SELECT count(*) FROM c)"

/* Code where a table should be is refused. The rest is never reached, so the run opens. */
static const struct {
    const char *sql;
    int status;
} traps[] = {
    {"DROP TABLE notes; CREATE VIEW notes AS SELECT 0 id, 0 severity, " FOREVER " text", 2},
    {"DROP TABLE notes; CREATE VIRTUAL TABLE notes USING fts5(id, severity, text)", 2},
    {"DROP TABLE notes; CREATE TABLE notes (id INTEGER PRIMARY KEY, severity INTEGER,"
     " text AS ('computed ' || id)); INSERT INTO notes VALUES (0, 0)",
     2},
    {"CREATE TRIGGER trap BEFORE INSERT ON samples BEGIN SELECT " FOREVER "; END", 0},
    {"UPDATE facts SET value = 'touch ran; $(touch ran)' WHERE name = 'command'", 0},
    {"UPDATE plans SET json = replace(json, '\"vulkan\"', '\"./planted.so\"')", 0},
};

START_TEST(a_foreign_run_file_runs_nothing)
{
    test_use_driver(0);
    test_run_ok(RECORD "known-work dispatches");
    sqlite3 *database;
    ck_assert_int_eq(sqlite3_open("run.gtally", &database), SQLITE_OK);
    ck_assert_msg(sqlite3_exec(database, traps[_i].sql, NULL, NULL, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(database));
    sqlite3_close(database);
    test_run_ok("cp run.gtally copy");

    static const char *const commands[] = {"report run.gtally", "report run.gtally --format html",
                                           "diff run.gtally copy",
                                           "merge run.gtally -o merged.gtally"};
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        const test_output output = test_run("LD_DEBUG=files timeout 60 gputally %s", commands[i]);
        ck_assert_msg(output.status == traps[_i].status, "exit %d from %s: %.1000s", output.status,
                      commands[i], test_run("timeout 60 gputally %s", commands[i]).err);
        ck_assert_ptr_null(strstr(output.err, "planted.so ["));
        ck_assert_ptr_null(strstr(output.out, "computed 0"));
    }
    ck_assert_int_ne(access("ran", F_OK), 0);
    test_run_ok("cmp run.gtally copy");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safety");
    tcase_add_test(test_add_case(suite, "kills"), a_kill_leaves_a_run_that_opens_or_none);
    tcase_add_loop_test(test_add_case(suite, "foreign runs"), a_foreign_run_file_runs_nothing, 0,
                        sizeof traps / sizeof traps[0]);
    TCase *tests = test_add_case(suite, "other users");
    tcase_add_test(tests, temporary_files_are_private_and_then_gone);
    tcase_add_test(tests, no_library_of_ours_calls_getenv);
    if (geteuid() == 0)
        tcase_add_test(tests, a_privileged_process_loads_no_plugin_from_the_environment);
    else
        test_skip("a privileged process", "only root can start one");
    return suite;
}
