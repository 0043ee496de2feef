/* The lines above a table, for made runs whose every time is known. */
#include "run/made_run.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdio.h>

enum { MS = 1000000, FRAMES = 20, SLOW_FRAME = 12 };

/* Frames are 10 ms apart, and each begins with a submit of 3 ms of "lit" and 1 ms of "blur". */
typedef struct scene {
    uint64_t slow_frame;
    uint64_t stall_ms;  /* by which that frame is longer */
    bool stall_is_blur; /* and so is its blur */
    bool two_passes;
} scene;

static void add_frames(made_run *run, scene what)
{
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        const bool blur_stalls = what.stall_is_blur && frame == what.slow_frame;
        made_submit(run, 0, frame, frame > what.slow_frame ? what.stall_ms * MS : 0, 0);
        made_add(run, (made_event){NULL, "lit", 3 * MS, .fragments = 1});
        made_add(run, (made_event){NULL, "blur", (double)(1 + blur_stalls * what.stall_ms) * MS,
                                   .fragments = 1});
    }
}

static void edit(const char *sql)
{
    test_write_file("edit.sql", sql);
    test_run_ok("sqlite3 -bail run.gtally < edit.sql");
}

/* The program takes 0.1 ms over each submit, waits for its work, and has a gap until the next.
 * `steps` has the times of those. */
static void add_calls(void)
{
    edit(
        "UPDATE submits SET thread = 7;"
        "UPDATE recordings SET wall_ns = 3e9; DELETE FROM overheads;"
        "CREATE TABLE steps AS SELECT recording, frame, submit_ns AS begins,"
        " start_ns + duration_ns AS done, lead(submit_ns, 1, submit_ns + 10000000)"
        " OVER (PARTITION BY recording ORDER BY frame) - 100000 AS ends"
        " FROM submits JOIN samples ON id = first_sample + 1 WHERE start_ns;"
        "INSERT INTO frames SELECT recording, 0, frame, ends FROM steps;"
        "INSERT INTO calls SELECT recording, 0, 7, begins - 100000, 100000, 1, 10000, 0 FROM steps;"
        "INSERT INTO calls SELECT recording, 2, 7, begins, done - begins, 1, 0, 0 FROM steps;");
}

static void make(scene what)
{
    made_run *run = made_run_begin("run.gtally", &(made_options){.two_passes = what.two_passes});
    for (uint32_t pass = 0; pass <= what.two_passes; pass++) {
        made_launch(run, 0, pass);
        add_frames(run, what);
    }
    made_run_save(run);
    add_calls();
}

/* What the program does in its gaps. */
#define RUNS(share) \
    "UPDATE calls SET ran_ns = " share " * (SELECT ends - done FROM steps" \
    " WHERE ends = start_ns AND steps.recording = calls.recording)" \
    " WHERE type = 0 AND start_ns > 1e9;"
#define CALLS_FOR(type, thread, length) \
    "INSERT INTO calls SELECT recording, " type ", " thread ", done, " length ", 1, 0, 0 FROM " \
    "steps"
#define CALLS(type, thread) CALLS_FOR(type, thread, "ends - done")
#define IN_SLOW_FRAME " WHERE frame = 12;"

static const json_t *summary(void)
{
    const json_t *report =
        test_parse_json(test_run_ok("gputally report --format json run.gtally").out);
    return json_object_get(json_object_get(report, "run"), "summary");
}

static double figure(const json_t *figures, const char *key)
{
    const json_t *value = json_object_get(figures, key);
    ck_assert_msg(json_is_number(value), "no %s in %s", key, json_dumps(figures, 0));
    return json_number_value(value);
}

static void assert_unknown(const json_t *figures, const char *key)
{
    ck_assert_msg(json_is_null(json_object_get(figures, key)), "%s in %s", key,
                  json_dumps(figures, 0));
}

/* The lines above the table, each of which must fit. */
static const char *lines(void)
{
    char *table = test_run_ok("gputally report run.gtally").out;
    strstr(table, "\n\n")[1] = '\0';
    for (const char *line = table; *line; line = strchr(line, '\n') + 1)
        ck_assert_msg(strcspn(line, "\n") <= 100, "too wide: %s", line);
    return table;
}

START_TEST(the_table_starts_with_where_the_time_went)
{
    make((scene){.two_passes = _i});
    edit(RUNS("1") "INSERT INTO overheads VALUES (0, 0, 40, 2000000, 1, 0);");
    ck_assert_str_eq(strstr(lines(), "wall:"),
                     "wall:    3.00 s\n"
                     "GPU:     41.2% busy and 58.8% idle in the 194.0 ms from the first submit to "
                     "the last work\n"
                     "CPU:     2.00 ms in submits, 80.00 ms in waits\n"
                     "frames:  19 timed, median 10.00 ms (GPU 4.00 ms), 99th percentile 10.00 ms\n"
                     "worst:   10.00 ms, frame 19\n"
                     "added:   at most 2.5% of GPU time and 200.0 us in submits, by measuring\n"
                     "limit:   The CPU holds the program back: the GPU runs out of work while the "
                     "program computes.\n");
}

static const struct {
    const char *sql;
    const char *limit;
} limits[] = {
    {RUNS("1"), "cpu"},
    {RUNS("0.1"), "blocked"},
    {RUNS("0.6"), "program"},
    {CALLS("12", "7"), "presenting"},
    {CALLS("10", "7"), "presenting"},
    {CALLS("16", "7"), "creation"},
    /* Another thread is always waiting for the display, or compiling. */
    {RUNS("1") CALLS("11", "8"), "cpu"},
    {RUNS("1") CALLS("16", "8"), "cpu"},
    /* It computes for most of each gap, and waits for the display in the rest. */
    {RUNS("0.7") CALLS_FOR("10", "7", "1800000"), ""},
    /* The work was submitted long before, and something else kept it from running. */
    {RUNS("1") "UPDATE submits SET submit_ns = submit_ns - 9000000;", ""},
    {RUNS("1") "UPDATE samples SET duration_ns = 6000000 WHERE position = 1;", ""},
    {RUNS("1") "UPDATE calls SET layer_ns = 3000000 WHERE type = 0;", ""},
    {RUNS("1") "INSERT INTO facts VALUES ('isolated', 'yes');", ""},
    {RUNS("1") "INSERT INTO calls VALUES (0, 2, 0, 1e9, 1000, 50, 0, 0);", ""},
    {RUNS("1") "DELETE FROM submits WHERE frame > 5;", ""},
};

START_TEST(the_limit_is_right_or_withheld)
{
    make((scene){0});
    edit(limits[_i].sql);
    ck_assert_str_eq(test_row_text(summary(), "limit"), limits[_i].limit);
    ck_assert_int_eq(strstr(lines(), "\nlimit: ") != NULL, *limits[_i].limit != 0);
}

/* Of each frame's 10 ms, the GPU works for 7. */
START_TEST(a_gpu_that_mostly_works_is_not_said_to_be_held_back)
{
    make((scene){0});
    edit(RUNS("1") "UPDATE samples SET duration_ns = duration_ns + 3000000 WHERE position = 1;");
    test_assert_contains(lines(), "limit:   Mostly the GPU, but that is idle for 30% of the time, "
                                  "while the program computes.\n");
}

START_TEST(a_long_start_is_no_limit)
{
    made_run *run = made_run_begin("run.gtally", NULL);
    made_launch(run, 0, 0);
    for (uint64_t frame = 0; frame <= 100; frame++) {
        made_submit(run, 0, frame, frame ? 2990ULL * MS : 0, 0);
        made_add(run, (made_event){NULL, "lit", frame ? 9 * MS : 0, .fragments = 1});
        made_add(run, (made_event){NULL, "blur", MS, .fragments = 1});
    }
    made_run_save(run);
    add_calls();
    edit("UPDATE calls SET ran_ns = 2998e6 WHERE type = 0 AND start_ns = 3999900000");
    const json_t *figures = summary();
    ck_assert_double_eq_tol(figure(figures, "busy_share"), 1001.0 / 4000, 1e-9);
    ck_assert_double_eq(figure(figures, "working_share"), 1);
    assert_unknown(figures, "limit");
    test_assert_contains(lines(), "at work: 100.0% busy");
}

/* The first submit takes 9 ms, as if it compiled, and the other 39 take 0.1 ms of their 10. */
START_TEST(one_slow_submit_does_not_hide_the_limit)
{
    made_run *run = made_run_begin("run.gtally", NULL);
    made_launch(run, 0, 0);
    for (uint64_t frame = 0; frame < 40; frame++) {
        made_submit(run, 0, frame, 0, 0);
        made_add(run, (made_event){NULL, "lit", frame ? 0.05 * MS : 8.95 * MS, .fragments = 1});
        made_add(run, (made_event){NULL, "blur", 0.05 * MS, .fragments = 1});
    }
    made_run_save(run);
    add_calls();
    edit(RUNS("0.1"));
    ck_assert_str_eq(test_row_text(summary(), "limit"), "blocked");
    ck_assert_ptr_null(strstr(lines(), "at work:"));
}

START_TEST(queues_that_overlap_count_once)
{
    test_run_ok("made-runs game && mv game.gtally run.gtally");
    /* The second queue's 2 ms lie within the first's 5.75, of which one frame has 3 more. */
    ck_assert_double_eq(figure(summary(), "busy_ns"), 12 * 5.75 * MS + 3 * MS);
}

START_TEST(timestamps_that_were_taken_out_are_not_idle_time)
{
    static const char *const gaps[] = {
        "UPDATE samples SET duration_ns = duration_ns - 5000;",
        "UPDATE samples SET duration_ns = duration_ns - 10000, start_ns = start_ns + 10000"
        " WHERE position = 1;"};
    make((scene){0});
    edit(gaps[_i]);
    edit("INSERT INTO overheads VALUES (0, 0, 40, 200000, 0, 1)");
    ck_assert_double_eq(figure(summary(), "busy_ns"), 80 * MS);
    ck_assert_double_eq_tol(figure(summary(), "added_share"), 0.0025, 1e-12);
    test_assert_contains(lines(), "% of GPU time (not in the rows)");
}

static const struct {
    bool stall_is_blur;
    const char *sql;
    const char *line;
} stalls[] = {
    {true, RUNS("1"), "30.00 ms more of GPU time in blur"},
    {true, "UPDATE samples SET compile_ns = 30e6 WHERE duration_ns > 30e6",
     "30.00 ms more of compiling in blur"},
    {false, RUNS("1"), "30.00 ms more of the program's own work on the CPU"},
    {false, RUNS("0.1"), "30.00 ms more asleep, or waiting for a file, a thread or a core"},
    {false, CALLS_FOR("15", "7", "29e6") IN_SLOW_FRAME, "29.00 ms more in creating pipelines"},
    {false, CALLS_FOR("15", "8", "29e6") IN_SLOW_FRAME, "29.00 ms more in creating pipelines"},
    {false, CALLS_FOR("12", "7", "28e6") IN_SLOW_FRAME, "28.00 ms more in presenting"},
    {false, CALLS_FOR("3", "7", "27e6") IN_SLOW_FRAME, "27.00 ms more in waits"},
};

START_TEST(the_worst_frame_has_its_cause)
{
    make((scene){SLOW_FRAME, 30, stalls[_i].stall_is_blur, false});
    edit(stalls[_i].sql);
    char line[128];
    snprintf(line, sizeof line, "worst:   40.00 ms, frame 12: %s\n", stalls[_i].line);
    test_assert_contains(lines(), line);
    ck_assert_double_eq(figure(summary(), "median_frame_ns"), 10 * MS);
}

START_TEST(a_stall_with_several_causes_names_none)
{
    make((scene){.slow_frame = SLOW_FRAME, .stall_ms = 30});
    edit(CALLS_FOR("15", "7", "10e6") IN_SLOW_FRAME
         "INSERT INTO calls SELECT 0, 12, 7, done + 10e6, 10e6, 1, 0, 0 FROM steps" IN_SLOW_FRAME);
    test_assert_contains(lines(), "worst:   40.00 ms, frame 12\n");
}

START_TEST(the_99th_percentile_is_by_nearest_rank)
{
    make((scene){0});
    /* Frame N takes N ms. */
    edit("DELETE FROM frames; INSERT INTO frames SELECT 0, 0, value,"
         " 1e9 + value * (value + 1) / 2 * 1e6 FROM generate_series(0, 250)");
    ck_assert_double_eq(figure(summary(), "median_frame_ns"), 125.5 * MS);
    ck_assert_double_eq(figure(summary(), "p99_frame_ns"), 248 * MS);
}

START_TEST(repeats_give_medians)
{
    static const uint64_t stalls_ms[] = {90, 10, 30};
    made_run *run = made_run_begin("run.gtally", NULL);
    for (uint32_t repeat = 0; repeat < 3; repeat++) {
        made_launch(run, repeat, 0);
        add_frames(run, (scene){.slow_frame = 5 + repeat, .stall_ms = stalls_ms[repeat]});
    }
    made_run_save(run);
    add_calls();
    ck_assert_double_eq(figure(summary(), "active_ns"), 224 * MS);
    test_assert_contains(lines(), "worst:   40.00 ms, frame 7");
    test_assert_contains(test_run_ok("gputally report --repeat 1 run.gtally").out,
                         "worst:   100.0 ms, frame 5");
}

static const struct {
    const char *sql;
    const char *line;
} partial_runs[] = {
    {"INSERT INTO facts VALUES ('pipeline', 'l*')",
     "the chosen pipelines take 41.2% of the 194.0 ms"},
    {"UPDATE samples SET start_ns = 0, duration_ns = 0 WHERE id = 3", "at least 40.7% busy"},
    {"UPDATE recordings SET submitted_events = 41", "at least 41.2% busy"},
};

START_TEST(work_that_was_not_timed_is_not_idle_time)
{
    make((scene){0});
    edit(RUNS("1"));
    edit(partial_runs[_i].sql);
    test_assert_contains(lines(), partial_runs[_i].line);
    ck_assert_ptr_null(strstr(lines(), "idle"));
    assert_unknown(summary(), "idle_share");
    assert_unknown(summary(), "limit");
}

START_TEST(an_older_run_tells_what_it_can)
{
    make((scene){SLOW_FRAME, 30, true, false});
    edit("DROP TABLE calls; DROP TABLE overheads; ALTER TABLE recordings DROP wall_ns;"
         "ALTER TABLE samples DROP compile_ns; ALTER TABLE samples DROP margin_ns");
    ck_assert_str_eq(strstr(lines(), "1.0\n") + 4,
                     "GPU:     49.1% busy and 50.9% idle in the 224.0 ms from the first submit to "
                     "the last work\n"
                     "frames:  19 timed, median 10.00 ms (GPU 4.00 ms), 99th percentile 40.00 ms\n"
                     "worst:   40.00 ms, frame 12: 30.00 ms more of GPU time in blur\n");
    assert_unknown(summary(), "waits_ns");
    assert_unknown(summary(), "added_share");
}

START_TEST(merging_keeps_the_calls_and_refuses_other_pipelines)
{
    make((scene){0});
    test_run_ok(
        "cp run.gtally one.gtally && cp run.gtally two.gtally && sqlite3 two.gtally"
        " 'UPDATE calls SET duration_ns = 2e6 WHERE type = 2; UPDATE recordings SET pid = 1'"
        " && gputally merge -o run.gtally one.gtally two.gtally");
    ck_assert_double_eq(figure(summary(), "waits_ns"), FRAMES * 3 * MS);
    test_run_ok("sqlite3 two.gtally \"INSERT INTO facts VALUES ('pipeline', 'lit')\"");
    test_run_refused(2, "the same --pipeline",
                     "gputally merge -o run.gtally one.gtally two.gtally");
}

START_TEST(a_long_or_hostile_name_stays_in_its_line)
{
    make((scene){SLOW_FRAME, 30, true, false});
    edit("UPDATE pipelines SET name = char(27, 10, 27, 10, 27, 10) || hex(zeroblob(99))");
    test_assert_contains(lines(), "GPU time in \\x1b");
}

START_TEST(the_trace_has_the_calls)
{
    make((scene){.two_passes = true});
    const json_t *events = json_object_get(
        test_parse_json(test_run_ok("gputally report --format trace run.gtally").out),
        "traceEvents");
    const json_t *waits =
        test_rows_with(test_rows_with(events, "cat", "call"), "name", "vkWaitForFences");
    ck_assert_uint_eq(json_array_size(waits), FRAMES);
    ck_assert_double_eq(figure(json_array_get(waits, 1), "ts"), 1010000);
    ck_assert_double_eq(figure(json_array_get(waits, 1), "dur"), 4000);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("summary");
    TCase *tests = test_add_case(suite, "summary");
    tcase_add_loop_test(tests, the_table_starts_with_where_the_time_went, 0, 2);
    tcase_add_loop_test(tests, the_limit_is_right_or_withheld, 0, COUNT_OF(limits));
    tcase_add_test(tests, a_long_start_is_no_limit);
    tcase_add_test(tests, one_slow_submit_does_not_hide_the_limit);
    tcase_add_test(tests, a_gpu_that_mostly_works_is_not_said_to_be_held_back);
    tcase_add_test(tests, queues_that_overlap_count_once);
    tcase_add_loop_test(tests, timestamps_that_were_taken_out_are_not_idle_time, 0, 2);
    tcase_add_loop_test(tests, the_worst_frame_has_its_cause, 0, COUNT_OF(stalls));
    tcase_add_test(tests, a_stall_with_several_causes_names_none);
    tcase_add_test(tests, the_99th_percentile_is_by_nearest_rank);
    tcase_add_test(tests, repeats_give_medians);
    tcase_add_loop_test(tests, work_that_was_not_timed_is_not_idle_time, 0, COUNT_OF(partial_runs));
    tcase_add_test(tests, an_older_run_tells_what_it_can);
    tcase_add_test(tests, merging_keeps_the_calls_and_refuses_other_pipelines);
    tcase_add_test(tests, a_long_or_hostile_name_stays_in_its_line);
    tcase_add_test(tests, the_trace_has_the_calls);
    return suite;
}
