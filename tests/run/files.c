/* Run files that are cut, foreign, newer or damaged; and the schema that the docs promise. */
#include "run/cases.h"
#include "run/rows.h"

#include <stdlib.h>
#include <sys/stat.h>

#define EDIT(sql) "sqlite3 run.gtally \"" sql "\""

static void make_run(void)
{
    made_repeats("run.gtally", (made_options){.two_passes = true}, 2, 0,
                 MADE_EVENTS({"Scene|Opaque", "lit", MADE_MS, .fragments = 5000},
                             {"Post", "blur", 2 * MADE_MS, .fragments = 7}));
}

static const struct {
    const char *spoil;
    const char *message;
} spoilt[] = {
    {"rm run.gtally", "cannot read run.gtally: No such file"},
    {": >run.gtally", "run.gtally is empty"},
    {"truncate -s 40 run.gtally", "run.gtally is cut short after 40 bytes"},
    {"truncate -s 8192 run.gtally", "run.gtally is cut short after 8192 bytes"},
    {"truncate -s -1 run.gtally", "run.gtally is cut short"},
    {"echo 'a,b' >run.gtally", "run.gtally is not a gputally run file"},
    {"gzip run.gtally && mv run.gtally.gz run.gtally", "run.gtally is not a gputally run file"},
    {"echo 'version https://git-lfs.github.com/spec/v1' >run.gtally", "git lfs pull"},
    {"rm run.gtally && " EDIT("CREATE TABLE t (a)"), "run.gtally is not a gputally run file"},
    {"rm run.gtally && mkfifo run.gtally", "must be a regular file"},
    {"rm run.gtally && mkdir run.gtally", "run.gtally holds no measurements"},
    {EDIT("PRAGMA user_version = 2"), "run format 2, which is newer"},
    {EDIT("DROP TABLE samples"), "run.gtally is damaged (no such table"},
    {EDIT("DELETE FROM samples WHERE id = 1"), "damaged (samples are missing)"},
    {EDIT("UPDATE samples SET label = 99"), "damaged (a sample makes no sense)"},
    {EDIT("UPDATE samples SET raw = x'00'"), "damaged (a sample makes no sense)"},
    {EDIT("UPDATE labels SET parent = id"), "damaged (its labels do not form a tree)"},
    {EDIT("UPDATE plans SET json = '{'"), "run.gtally is damaged"},
    {EDIT("DROP TABLE notes; CREATE VIEW notes AS WITH RECURSIVE n (id) AS (SELECT 0 UNION ALL "
          "SELECT id + 1 FROM n) SELECT id, 0 severity, '' text FROM n"),
     "run.gtally is damaged"},
};

START_TEST(every_command_refuses_a_spoilt_file_and_keeps_its_output)
{
    static const char *const commands[] = {
        "gputally report run.gtally -o out",
        "gputally report run.gtally --format html -o out",
        "gputally diff good.gtally run.gtally -o out",
        "gputally check run.gtally good.gtally -o out",
        "gputally merge good.gtally run.gtally -o out",
    };
    make_run();
    test_run_ok("mv run.gtally good.gtally && echo earlier >out");
    make_run();
    test_run_ok("%s", spoilt[_i].spoil);
    for (size_t i = 0; i < GTALLY_COUNT_OF(commands); i++) {
        test_run_refused(2, spoilt[_i].message, commands[i]);
        ck_assert_str_eq(test_read_file("out"), "earlier\n");
    }
    ck_assert_str_eq(test_run_ok("ls -A -I run.gtally").out, "good.gtally\nout\n");
}
END_TEST

static gtally_status ignore_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    (void)user_data, (void)row, (void)error;
    return GTALLY_OK;
}

/* An edited run has no checksum to stop the damage from reaching the reader. */
START_TEST(random_damage_gives_rows_or_an_error_that_names_the_file)
{
    make_run();
    test_run_ok(EDIT("VACUUM"));
    struct stat file;
    ck_assert_int_eq(stat("run.gtally", &file), 0);
    char *bytes = test_read_file("run.gtally");
    unsigned short seed[3] = {5, 5, 5};
    int refusals = 0;
    for (int trial = 0; trial < 1500; trial++) {
        size_t place;
        do
            place = (size_t)nrand48(seed) % (size_t)file.st_size;
        while (!bytes[place]);
        const char kept = bytes[place];
        bytes[place] = (char)nrand48(seed);
        test_write_bytes("damaged.gtally", bytes, (size_t)file.st_size);
        bytes[place] = kept;

        gtally_run *run = NULL;
        gtally_error error;
        gtally_status status = gtally_run_open("damaged.gtally", &run, &error);
        for (int by = GTALLY_BY_TOTAL; status == GTALLY_OK && by <= GTALLY_BY_EVENT; by++)
            status = gtally_run_rows(run, &(gtally_query){.by = (gtally_grouping)by}, ignore_row,
                                     NULL, &error);
        gtally_run_close(run);
        if (status != GTALLY_OK)
            test_assert_contains(error.message, "damaged.gtally");
        refusals += status != GTALLY_OK;
    }
    ck_assert_int_gt(refusals, 100);
}
END_TEST

START_TEST(a_later_release_may_add_tables_columns_and_facts)
{
    make_run();
    const char *before = test_run_ok("gputally report run.gtally").out;
    test_run_ok(EDIT("CREATE TABLE later (a); ALTER TABLE samples ADD COLUMN later;"
                     "INSERT INTO facts VALUES ('later', 1)"));
    ck_assert_str_eq(test_run_ok("gputally report run.gtally").out, before);
}
END_TEST

START_TEST(reading_changes_nothing_and_needs_no_plugin)
{
    make_run();
    test_run_ok("cp run.gtally 'file:a?mode=rw #1'; cp run.gtally :memory:");
    const char *before = test_run_ok("cksum ./*").out;
    test_run_ok("gputally report run.gtally && gputally diff 'file:a?mode=rw #1' :memory:");
    test_run_refused(2, "would overwrite the input", "gputally report run.gtally -o ./run.gtally");
    ck_assert_str_eq(test_run_ok("cksum ./*").out, before);
}
END_TEST

/* Each table has a row in the docs' table, which names all its columns. */
START_TEST(the_schema_is_documented)
{
    make_run();
    char *names = test_run_ok(EDIT("SELECT t.name, c.name FROM sqlite_schema t, "
                                   "pragma_table_info(t.name) c WHERE t.type = 'table'"))
                      .out;
    const char *docs = test_read_file(TEST_SOURCE_DIR "/docs/run-format.md");
    ck_assert_str_ne(names, "");
    for (const char *table; (table = strsep(&names, "|")) && names;) {
        char wanted[128];
        snprintf(wanted, sizeof wanted, "\n| `%s` |", table);
        const char *row = strstr(docs, wanted);
        ck_assert_msg(row, "docs/run-format.md has no row for the table %s", table);
        snprintf(wanted, sizeof wanted, "`%s`", strsep(&names, "\n"));
        ck_assert_msg(memmem(row, strcspn(row + 1, "\n"), wanted, strlen(wanted)),
                      "docs/run-format.md lacks the column %s of %s", wanted, table);
    }
}
END_TEST

START_TEST(the_documented_query_works)
{
    make_run();
    ck_assert_str_eq(test_run_ok("sed -n '/^```sql/,/^```$/{/```/!p}' " TEST_SOURCE_DIR
                                 "/docs/run-format.md | sqlite3 run.gtally")
                         .out,
                     "blur|1|2000000\nlit|1|1000000\n");
}
END_TEST

void run_add_files(Suite *suite)
{
    TCase *tests = test_add_case(suite, "files");
    tcase_add_loop_test(tests, every_command_refuses_a_spoilt_file_and_keeps_its_output, 0,
                        GTALLY_COUNT_OF(spoilt));
    tcase_add_test(tests, random_damage_gives_rows_or_an_error_that_names_the_file);
    tcase_add_test(tests, a_later_release_may_add_tables_columns_and_facts);
    tcase_add_test(tests, reading_changes_nothing_and_needs_no_plugin);
    tcase_add_test(tests, the_schema_is_documented);
    tcase_add_test(tests, the_documented_query_works);
}
