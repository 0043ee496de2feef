/* Which rows keep their counts, on a run whose work and intervals are laid out by hand. */
#include "series/cases.h"
#include "support/rows.h"

#include <sqlite3.h>

enum { OUTER = 1, FIRST_HALF, SECOND_HALF, LONG };
enum { BRIEF = 1, OTHER, SLOW };

static sqlite3 *database;

static void execute(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    ck_assert_msg(sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(database));
}

static int sample_count;

/* Each has the raw values of one that was recorded. */
static void add_event(int position, int start_us, int duration_us, int label, int pipeline)
{
    execute("INSERT INTO samples (id, position, event_count, label, pipeline, command, pass,"
            " start_ns, duration_ns, raw) SELECT %d, %d, 1, %d, %d, command, 0, 1000 * %d,"
            " 1000 * %d, raw FROM recorded",
            sample_count++, position, label, pipeline, start_us, duration_us);
}

static void end_submit(int number, int frame, int events)
{
    execute("INSERT INTO submits (recording, queue, number, frame, first_sample, sample_count)"
            " SELECT recording, queue, %d, %d, %d, %d FROM place",
            number, frame, sample_count - events, events);
}

/* Intervals last 100 us. In frame 0, two pipelines take turns of 10 us for 2 ms, in two submits;
 * each turn has a label inside "outer". In frame 1 a slow event of 2 ms follows at once, and then
 * two submits of one brief event, of which the second is far from all other work. */
static void lay_out_run(void)
{
    use_metronome();
    test_run_ok("gputally record --sample event -o a.gtally -c gpu.time,beat.rows,beat.level -- "
                "known-work timed-dispatches count=1");
    ck_assert_int_eq(sqlite3_open("a.gtally", &database), SQLITE_OK);
    execute("CREATE TEMP TABLE recorded AS SELECT * FROM samples WHERE pipeline LIMIT 1;"
            "CREATE TEMP TABLE place AS SELECT * FROM submits LIMIT 1;"
            "CREATE TEMP TABLE beat AS SELECT * FROM intervals LIMIT 1;"
            "DELETE FROM samples; DELETE FROM submits; DELETE FROM intervals;"
            "DELETE FROM labels WHERE id; DELETE FROM pipelines WHERE id;"
            "INSERT INTO labels VALUES (1, 0, 'outer'), (2, 1, 'tick'), (3, 1, 'tock'),"
            " (4, 0, 'long');"
            "INSERT INTO pipelines (id, stages, named, name, hash) VALUES (1, 32, 1, 'brief', 'a'),"
            " (2, 32, 1, 'other', 'b'), (3, 32, 1, 'slow', 'c');"
            "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99)"
            " INSERT INTO intervals SELECT series, i, 100000 * i + 50000, 100000, 0, raw"
            " FROM beat, n");
    for (int i = 0; i < 200; i++) {
        add_event(i % 100, 1000 + 10 * i, 10, i % 2 ? SECOND_HALF : FIRST_HALF,
                  i % 2 ? OTHER : BRIEF);
        if (i % 100 == 99)
            end_submit(i / 100, 0, 100);
    }
    add_event(0, 3000, 2000, LONG, SLOW);
    end_submit(2, 1, 1);
    add_event(0, 5000, 10, 0, BRIEF);
    end_submit(3, 1, 1);
    add_event(0, 7000, 10, 0, BRIEF);
    end_submit(4, 1, 1);
    sqlite3_close(database);
}

/* A '+' for each row that has counts, and a '-' for each that is too short. */
static const char *marks_of(const json_t *rows)
{
    static char marks[256];
    ck_assert_uint_lt(json_array_size(rows), sizeof marks);
    memset(marks, 0, sizeof marks);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *reason = test_row_missing(row, "beat.rows");
        ck_assert_str_eq(reason, *reason ? "too_short" : "");
        ck_assert(!*reason || !strstr(json_dumps(row, 0), "partial"));
        ck_assert_double_eq(test_row_value(row, "beat.level"), 42);
        ck_assert_double_gt(test_row_value(row, "gpu.time"), 0);
        marks[i] = *reason ? '-' : '+';
    }
    return marks;
}

START_TEST(totals_frames_and_long_submits_keep_their_counts)
{
    ck_assert_str_eq(marks_of(test_report_rows("--by total a.gtally")), "+");
    ck_assert_str_eq(marks_of(test_report_rows("--by frame a.gtally")), "++");
    ck_assert_str_eq(marks_of(test_report_rows("--by submit a.gtally")), "+++-+");
}

START_TEST(of_events_only_the_long_and_the_lone_one_do)
{
    const char *marks = marks_of(test_report_rows("--by event a.gtally"));
    ck_assert_uint_eq(strspn(marks, "-"), 200);
    ck_assert_str_eq(marks + 200, "+-+");
}

START_TEST(pipelines_that_take_turns_do_not)
{
    const json_t *rows = test_report_rows("--by pipeline a.gtally");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "pipeline", "brief")), "-");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "pipeline", "other")), "-");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "pipeline", "slow")), "+");
}

START_TEST(a_label_does_though_its_children_do_not)
{
    const json_t *rows = test_report_rows("--by label a.gtally");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "label", "outer")), "+");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "label", "outer/tick")), "-");
    ck_assert_str_eq(marks_of(test_rows_with(rows, "label", "long")), "+");
}

START_TEST(a_trace_has_counts_for_the_same_events)
{
    const char *text = test_run_ok("gputally report --format trace a.gtally").out;
    const json_t *events = json_object_get(test_parse_json(text), "traceEvents");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        count += strcmp(test_row_text(event, "cat"), "event") == 0 &&
                 !strstr(json_dumps(event, 0), "too_short");
    }
    ck_assert_uint_eq(count, 2);
}

void add_blur_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "blur");
    tcase_add_checked_fixture(tests, lay_out_run, NULL);
    tcase_add_test(tests, totals_frames_and_long_submits_keep_their_counts);
    tcase_add_test(tests, of_events_only_the_long_and_the_lone_one_do);
    tcase_add_test(tests, pipelines_that_take_turns_do_not);
    tcase_add_test(tests, a_label_does_though_its_children_do_not);
    tcase_add_test(tests, a_trace_has_counts_for_the_same_events);
}
