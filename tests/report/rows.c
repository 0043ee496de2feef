/* What rows by pipeline and by label say: calls and their spread, margins, compiling, folding, the
 * top and the rest, and details. */
#include "support/rows.h"
#include "run/made_run.h"
#include "run/run.h"
#include "support/drivers.h"
#include "support/suite.h"
#include "util/array.h"
#include "vulkan/layer_common/label_path.h"

#include <stdlib.h>

static made_run *begin(const made_options *options)
{
    made_run *run = made_run_begin("run", options);
    made_launch(run, 0, 0);
    made_submit(run, 0, 0, 0, 0);
    return run;
}

static void alter(const char *path, const char *sql)
{
    test_run_ok("sqlite3 %s \"%s\"", path, sql);
}

/* With single spaces, but for the indentation. */
static const char *table_of(const char *arguments)
{
    return test_run_ok("gputally report %s >table && sed -E 's/([^ ]) +/\\1 /g; s/ +$//' table",
                       arguments)
        .out;
}

static double number_of(const json_t *row, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(row, key)), "%s is no number", key);
    return json_number_value(json_object_get(row, key));
}

static const json_t *pipeline_row(const char *name)
{
    return test_row_with(test_report_rows("run"), "pipeline", name);
}

static bool is_estimated(const json_t *row)
{
    return json_object_get(json_object_get(row, "quality"), "gpu.time") != NULL;
}

static void assert_lines_fit(void)
{
    ck_assert_int_le(atoi(test_run_ok("LC_ALL=C.UTF-8 wc -L <table").out), 100);
}

START_TEST(a_pipeline_has_calls_a_mean_and_a_95th_percentile)
{
    static const double steps_ns[] = {1, 7, 1000, 3e6};
    const double step_ns = steps_ns[_i];
    made_run *run = begin(NULL);
    for (int i = 0; i < 200; i++)
        made_add(run,
                 (made_event){.pipeline = "p", .time_ns = ((i * 37 + 99) % 200 + 1) * step_ns});
    made_add(run, (made_event){.pipeline = "once", .time_ns = 123457});
    made_run_save(run);
    const json_t *row = pipeline_row("p");
    ck_assert_double_eq(number_of(row, "events"), 200);
    ck_assert_double_eq(number_of(row, "mean_ns"), 100.5 * step_ns);
    ck_assert_double_eq_tol(number_of(row, "p95_ns"), 190 * step_ns, 1.9 * step_ns);
    ck_assert(json_is_false(json_object_get(row, "p95_estimated")));
    ck_assert_double_eq(number_of(pipeline_row("once"), "p95_ns"), 123457);
}
END_TEST

START_TEST(over_repeats_they_are_medians)
{
    made_repeats("run", (made_options){0}, 3, 0.5,
                 MADE_EVENTS({NULL, "p", .time_ns = 1000}, {NULL, "p", .time_ns = 3000}));
    test_assert_contains(table_of("run"), "pipeline calls share gpu.time mean p95\n"
                                          "p 2 100.0% 4.00 us 2.00 us 3.00 us\n");
}
END_TEST

/* The median of a's shares is 67 %. */
START_TEST(over_repeats_a_share_is_that_of_the_median_time)
{
    static const double times_ns[][2] = {{1000, 9000}, {3000, 1000}, {4000, 2000}};
    made_run *run = made_run_begin("run", NULL);
    for (uint32_t i = 0; i < 3; i++) {
        made_launch(run, i, 0);
        made_submit(run, 0, 0, 0, 0);
        made_add(run, (made_event){NULL, "a", .time_ns = times_ns[i][0]});
        made_add(run, (made_event){NULL, "b", .time_ns = times_ns[i][1]});
    }
    made_run_save(run);
    test_assert_contains(table_of("run"), "a 1 60.0% 3.00 us");
    test_assert_contains(table_of("run"), "b 1 40.0% 2.00 us");
}

START_TEST(only_a_row_with_a_margin_is_an_estimate)
{
    made_repeats("run", (made_options){0}, 1, 0,
                 MADE_EVENTS({"A", "a", 6000, .quality = GTALLY_ESTIMATED},
                             {"A", "a", 6000, .quality = GTALLY_ESTIMATED},
                             {"B", "b", 100000, .quality = GTALLY_ESTIMATED}));
    alter("run", "UPDATE samples SET margin_ns = 300");
    ck_assert_double_eq(number_of(pipeline_row("a"), "margin_ns"), 600);
    ck_assert(is_estimated(pipeline_row("a")));
    ck_assert(!is_estimated(pipeline_row("b")));
    ck_assert(json_is_true(json_object_get(pipeline_row("b"), "p95_estimated")));
    test_assert_contains(table_of("run"), "b 1 89.3% 100.0 us 100.0 us ~100.0 us\n"
                                          "a 2 ~10.7% ~12.00 us ±5.0% ~6.00 us ~6.00 us\n");
    test_assert_contains(table_of("--by label run"), "A 2 ~10.7% ~12.00 us ±5.0%\n");

    static const char *const wholes[] = {"--by total run", "--by frame run", "--by submit run"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(wholes); i++)
        ck_assert(!is_estimated(json_array_get(test_report_rows(wholes[i]), 0)));
    ck_assert_double_eq(number_of(json_array_get(test_report_rows(wholes[0]), 0), "margin_ns"), 0);
    ck_assert(is_estimated(json_array_get(test_report_rows("--by event run"), 2)));

    const char *marked = "gputally diff --all -c gpu.time run run | grep 'gpu.time.*~'";
    ck_assert_str_eq(test_run_ok("%s | wc -l", marked).out, "2\n");
}
END_TEST

/* Frames 0, 2, 4... are timed: ten events of 900 and 1100 ns in turn, out of twenty. The textbook's
 * margin is 2.262 * 20 * 105.4 / sqrt(10) * sqrt(1 - 10 / 20). */
START_TEST(a_time_that_rotation_scaled_has_a_margin)
{
    made_run *run = made_run_begin("run", &(made_options){.rotating = true});
    made_launch(run, 0, 0);
    for (int frame = 0; frame < 20; frame++) {
        made_submit(run, 0, frame, 0, 0);
        made_add(run, (made_event){.pipeline = "p", .time_ns = frame % 4 ? 900 : 1100});
    }
    made_run_save(run);
    const json_t *total = json_array_get(test_report_rows("--by total run"), 0);
    ck_assert(is_estimated(total));
    ck_assert_double_eq_tol(number_of(total, "margin_ns"), 1066, 5);
    ck_assert_double_eq_tol(number_of(pipeline_row("p"), "margin_ns"), 1066, 5);
    ck_assert_double_eq(number_of(pipeline_row("p"), "mean_ns"), 1000);
}
END_TEST

static void make_cold(const char *path, uint32_t repeats)
{
    made_repeats(path, (made_options){0}, repeats, 0,
                 MADE_EVENTS({"A", "light", 91000, .fragments = 10},
                             {"A", "light", 1000, .fragments = 10},
                             {"B", "heavy", 8000, .fragments = 80}));
    alter(path, "UPDATE samples SET compile_ns = 90000 WHERE duration_ns = 91000");
}

START_TEST(compiling_is_the_last_row_and_in_no_other)
{
    make_cold("run", 1);
    const test_output output = test_run_ok("gputally report run");
    ck_assert_str_eq(output.err, "gputally: note: " GTALLY_EDITED_NOTE "\n");
    test_assert_contains(table_of("-c gpu.time run"), "heavy 1 8.0% 8.00 us 8.00 us 8.00 us\n"
                                                      "light 2 2.0% 2.00 us 1.00 us 1.00 us\n"
                                                      "(compiling) 90.0% 90.00 us\n");
    test_assert_contains(table_of("-c gpu.time --by label run"),
                         "B 1 8.0% 8.00 us\nA 2 2.0% 2.00 us\n(compiling) 0 90.0% 90.00 us\n");
    ck_assert_double_eq(test_rows_sum(test_report_rows("--by total run"), "gpu.time"), 100000);
    ck_assert_double_eq(
        test_row_value(test_row_with(test_report_rows("run"), "kind", "compiling"), "gpu.time"),
        90000);
    test_write_file("f.ini", "[counter each]\nformula = gpu.time / fragment.invocations\n");
    ck_assert_double_eq(
        test_row_value(test_row_with(test_report_rows("-f f.ini -c each run"), "pipeline", "light"),
                       "each"),
        100);
}
END_TEST

START_TEST(a_cold_cache_is_no_regression)
{
    make_cold("cold", 3);
    made_repeats("warm", (made_options){0}, 3, 0,
                 MADE_EVENTS({"A", "light", 1000, .fragments = 10},
                             {"A", "light", 1000, .fragments = 10},
                             {"B", "heavy", 8000, .fragments = 80}));
    ck_assert_ptr_null(strstr(test_run_ok("gputally check warm cold").out, "compiling"));
    ck_assert_ptr_null(strstr(test_run_ok("gputally diff cold warm").out, "compiling"));
}
END_TEST

START_TEST(compiling_in_one_repeat_of_three_has_no_row)
{
    make_cold("run", 3);
    alter("run", "UPDATE samples SET compile_ns = 0 WHERE id > (SELECT min(id) FROM samples)");
    ck_assert_uint_eq(json_array_size(test_report_rows("run")), 2);
    ck_assert_uint_eq(json_array_size(test_report_rows("--repeat 1 run")), 3);
}
END_TEST

START_TEST(labels_fold_by_their_numbers_and_come_by_cost)
{
    made_repeats("run", (made_options){0}, 1, 0,
                 MADE_EVENTS({"Sky", "p", .time_ns = 1000}, {"Blur 3x3 (L8)", "p", .time_ns = 1000},
                             {"Blur 3x3 (L10)", "p", .time_ns = 2000},
                             {"blk.0|norm", "p", .time_ns = 500},
                             {"blk.0|attn", "p", .time_ns = 2000},
                             {"blk.1|attn", "p", .time_ns = 3000}, {NULL, "p", .time_ns = 500}));
    test_assert_contains(table_of("--by label run"), "blk.# ×2 3 55.0% 5.50 us\n"
                                                     "  attn 2 50.0% 5.00 us\n"
                                                     "  norm 1 5.0% 500 ns\n"
                                                     "Blur 3x3 (L#) ×2 2 30.0% 3.00 us\n"
                                                     "Sky 1 10.0% 1.00 us\n"
                                                     "(no label) 1 5.0% 500 ns\n");
    test_assert_contains(table_of("--by label --no-fold run"), "blk.1 1 30.0% 3.00 us\n"
                                                               "  attn 1 30.0% 3.00 us\n"
                                                               "blk.0 2 25.0% 2.50 us\n");
    const json_t *rows = test_report_rows("--by label run");
    ck_assert_uint_eq(json_array_size(rows), 9);
    ck_assert_str_eq(test_row_text(json_array_get(rows, 0), "label"), "Sky");
}
END_TEST

START_TEST(a_label_that_is_never_closed_reads_as_one)
{
    made_repeats("run", (made_options){0}, 1, 0,
                 MADE_EVENTS({"graph|add", "p", .time_ns = 1000},
                             {"graph|graph|add", "p", .time_ns = 1000},
                             {"graph|graph|graph|mul", "p", .time_ns = 6000}));
    test_assert_contains(table_of("--by label run"), "gpu.time\n"
                                                     "graph 3 100.0% 8.00 us\n"
                                                     "  mul 1 75.0% 6.00 us\n"
                                                     "  add 2 25.0% 2.00 us\n\n");
    test_assert_contains(table_of("--by event run"), " draw graph/mul p ");
    test_assert_contains(table_of("--by event --no-fold run"), " draw graph/graph/graph/mul p ");
}
END_TEST

START_TEST(such_a_label_leaves_room_for_those_inside_it)
{
    gtally_label_stack stack = {0};
    gtally_label_stack_push(&stack, "outer");
    for (int i = 0; i < 1000; i++) {
        gtally_label_stack_push(&stack, "graph");
        gtally_label_stack_push(&stack, "add");
        ck_assert_str_eq(stack.texts.items + stack.texts.count - sizeof "add", "add");
        ck_assert_uint_lt(stack.kept, GTALLY_MAX_LABEL_DEPTH / 2);
        gtally_label_stack_pop(&stack);
    }
    for (int i = 0; i < 1000; i++) {
        ck_assert_str_eq(stack.texts.items + stack.texts.count - sizeof "graph", "graph");
        gtally_label_stack_pop(&stack);
    }
    ck_assert_uint_eq(stack.texts.count, sizeof "outer");
    gtally_label_stack_free(&stack);
}
END_TEST

START_TEST(the_top_and_the_rest_add_up)
{
    made_run *run = begin(NULL);
    for (int i = 1; i <= 25; i++) {
        const char name[] = {(char)('a' + i - 1), '\0'};
        made_add(run, (made_event){name, name, i * 1000, .fragments = i * i});
    }
    made_run_save(run);
    test_assert_contains(table_of("run"), "f 1 1.8% 6.00 us 6.00 us 6.00 us 36\n"
                                          "(5 more) 5 4.6% 15.00 us 55\n");
    test_assert_contains(table_of("--by label run"), "(5 more) 5 4.6% 15.00 us 55\n");
    test_assert_contains(table_of("run"), "--top all");
    test_assert_contains(table_of("--top all run"), "\na 1 0.3% 1.00 us");
    ck_assert_uint_eq(json_array_size(test_report_rows("run")), 25);
    ck_assert_str_eq(test_run_ok("gputally report --format csv run | wc -l").out, "26\n");
    test_assert_contains(table_of("--by event run"), " draw a a 1.00 us 1\n");

    test_write_file("f.ini", "[counter each]\nformula = gpu.time / fragment.invocations\n");
    const json_t *rows = test_report_rows("--top 23 -f f.ini -c gpu.time,each run");
    ck_assert_uint_eq(json_array_size(rows), 24);
    ck_assert_double_eq(test_row_value(test_row_with(rows, "kind", "rest"), "each"), 3000.0 / 5);
}
END_TEST

START_TEST(a_label_that_is_left_out_stays_in_its_parent)
{
    made_repeats("run", (made_options){0}, 3, 0.1,
                 MADE_EVENTS({"C|x", "p", .time_ns = 1000}, {"A|small", "p", .time_ns = 1000},
                             {"A|big", "p", .time_ns = 6000}, {"B", "p", .time_ns = 2000}));
    const char *table = table_of("--by label --top 2 run");
    test_assert_contains(table, "A 2 70.0% 7.00 us\n"
                                "  big 1 60.0% 6.00 us\n"
                                "(3 more) 2 30.0% 3.00 us\n");
    test_assert_contains(table, "4 cheaper labels are left out");
}
END_TEST

START_TEST(a_run_with_no_time_says_nothing_of_shares)
{
    test_use_driver(0);
    const char *table =
        test_run_ok("gputally stat -c compute.invocations -- known-work timed-dispatches count=1")
            .out;
    test_assert_contains(table, "compute.invocations");
    ck_assert_msg(!strstr(table, "  share"), "%s", table);
}
END_TEST

START_TEST(an_empty_column_is_hidden_with_its_reason)
{
    static const struct {
        gtally_missing first, second;
        const char *text;
    } cases[] = {
        {0, GTALLY_MISSING_NOT_APPLICABLE, "hidden: fragment.invocations (zero)\n"},
        {GTALLY_MISSING_NOT_APPLICABLE, GTALLY_MISSING_NOT_APPLICABLE,
         "invocations (does not apply"},
        {GTALLY_MISSING_CONFLICT, GTALLY_MISSING_CONFLICT,
         "invocations (missing: the program's own"},
        {0, GTALLY_MISSING_CONFLICT, "2.00 us 0\nb 1 33.3% 1.00 us 1.00 us 1.00 us [1]\n"},
        {GTALLY_MISSING_DRIVER, GTALLY_MISSING_CONFLICT, "1.00 us [2]\n"},
    };
    made_repeats(
        "run", (made_options){0}, 1, 0,
        MADE_EVENTS({NULL, "a", 2000,
                     .fragments = cases[_i].first ? gtally_raw_missing(cases[_i].first) : 0},
                    {NULL, "b", 1000, .fragments = gtally_raw_missing(cases[_i].second)}));
    test_assert_contains(table_of("run"), cases[_i].text);
}
END_TEST

START_TEST(bytes_and_large_counts_are_scaled)
{
    made_repeats(
        "run", (made_options){0}, 1, 0,
        MADE_EVENTS({"a", "p", 5000, 14205182526.5, .quality = GTALLY_ESTIMATED},
                    {"b", "p", 4000, .fragments = 9999999}, {"c", "p", 3000, .fragments = 999600},
                    {"d", "p", 2000, .fragments = 1500}, {"e", "p", 1000, .fragments = 512}));
    test_write_file("f.ini", "[counter read]\nformula = fragment.invocations\nunit = bytes\n");
    const char *table = table_of("--by label -f f.ini -c fragment.invocations,read run");
    static const char *const lines[] = {" ~14.2 G ~14.2 GB\n", " 10.0 M 10.0 MB\n",
                                        " 999600 1.00 MB\n", " 1500 1.50 kB\n", " 512 512 B\n"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(lines); i++)
        test_assert_contains(table, lines[i]);
}
END_TEST

/* Names of 200 characters, each like the others but for one or two of them. */
START_TEST(long_names_fit_and_stay_apart)
{
    static const char *const letters[][2] = {{"a", "b"}, {"日", "本"}, {"\x1b", "\a"}};
    made_run *run = begin(NULL);
    for (int i = 0; i < 20; i++) {
        char name[1000] = "";
        char *end = name;
        for (int at = 0; at < 200; at++)
            end = stpcpy(end, letters[_i][at == i / 2 * 20 || (i % 2 && at == 111)]);
        made_add(run, (made_event){name, name, 1e9, .quality = GTALLY_ESTIMATED});
    }
    made_run_save(run);
    alter("run", "UPDATE samples SET margin_ns = 1e8");
    for (int by_label = 0; by_label < 2; by_label++) {
        table_of(by_label ? "--by label run" : "run");
        assert_lines_fit();
        ck_assert_str_eq(test_run_ok("iconv -f UTF-8 table | grep ± | sort -u | wc -l").out,
                         "20\n");
    }
}
END_TEST

START_TEST(many_counters_are_listed_downwards)
{
    made_run *run = begin(NULL);
    for (int i = 1; i <= 9; i++)
        made_add(run, (made_event){NULL, (char[]){(char)('a' + i), '\0'}, 1e4 - i, .fragments = i});
    made_run_save(run);
    test_run_ok("for i in $(seq 40); do echo \"[counter times_$i]\"; "
                "echo \"formula = fragment.invocations * $i\"; done >f.ini");
    const char *table = table_of("-f f.ini -c 'gpu.time,times_*' run");
    test_assert_contains(table, "\n2 c 1 ");
    test_assert_contains(table, "counter #1 #2 #3 #4 #5 #6\n");
    test_assert_contains(table, "\ntimes_40 40 80 120 160 200 240\n");
    assert_lines_fit();
    test_assert_contains(table_of("--top all -f f.ini -c 'gpu.time,times_*' run"), " 320 360\n");
}
END_TEST

START_TEST(details_have_facts_and_the_grids_of_one_pass)
{
    made_repeats(
        "run", (made_options){.two_passes = true}, 2, 0,
        MADE_EVENTS({NULL, "kernel", 9000, .kind = "dispatch"}, {NULL, "mesh", .time_ns = 1000}));
    alter("run", "DELETE FROM grids; DELETE FROM pipeline_facts;"
                 "INSERT INTO pipeline_facts VALUES (1, 1, 'workgroup', '64x1x1' || char(27)),"
                 " (2, 1, 'constants', 'c0=1'), (3, 1, 'constants', 'c0=2');"
                 "INSERT INTO grids SELECT id, column1, column2, column3, column4, column5,"
                 " column6 * (pass = 0) FROM recordings, (VALUES (1, 0, 0, 0, 9, 9000),"
                 " (1, 8, 1, 1, 1, 500), (1, 32, 4, 1, 4, 8000), (2, 36, 10, 1, 2, 100))");
    test_assert_contains(table_of("--details run"), "\nkernel\n"
                                                    "  workgroup 64x1x1\\x1b\n"
                                                    "  constants c0=1; c0=2\n"
                                                    "  grids 32x4x1 workgroups 4 calls, mean "
                                                    "2.00 us\n");
    test_assert_contains(table_of("--details run"), " other sizes 9 calls, mean 1.00 us\n\nmesh\n"
                                                    "  grids 36 vertices x 10 instances 2 calls");
    const json_t *row = test_row_with(test_report_rows("--details run"), "pipeline", "mesh");
    ck_assert(json_equal(json_object_get(row, "details"),
                         test_parse_json("{\"facts\": {}, \"grids\": [{\"size\": [36, 10, 1], "
                                         "\"events\": 2, \"mean_ns\": 50.0}]}")));

    alter("run", "DROP TABLE grids; DROP TABLE pipeline_facts");
    test_assert_contains(table_of("--details run"), "has no details");
}
END_TEST

static const char *const settings[][3] = {
    {"--by event", "GPUTALLY_SAMPLE", "event\n"},
    {"--by event --sample pass", "GPUTALLY_SAMPLE", "pass\n"},
    {"--details", "GPUTALLY_DETAILS", "1\n"},
    {"", "GPUTALLY_DETAILS", ""},
};

START_TEST(stat_measures_what_it_is_to_show)
{
    const test_output output =
        test_run("gputally stat -o out %s -- printenv %s", settings[_i][0], settings[_i][1]);
    test_assert_contains(output.err, "showed no events");
    ck_assert_str_eq(output.out, settings[_i][2]);
}
END_TEST

static const char *const refusals[][2] = {
    {"gputally report --top 0 run", "--top"},
    {"gputally report --top 3 --by frame run", "these rows are by frame"},
    {"gputally report --top 3 --format html run", "leave out --top"},
    {"gputally report --details --by label run", "use --by pipeline"},
    {"gputally report --details --format csv run", "table or json"},
    {"gputally stat --details --sample submit -- true", "these rows are by submit"},
};

START_TEST(an_option_that_would_do_nothing_is_refused)
{
    made_repeats("run", (made_options){0}, 1, 0, MADE_EVENTS({"A", "p", .time_ns = 1000}));
    test_run_refused(2, refusals[_i][1], refusals[_i][0]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rows");
    TCase *tests = test_add_case(suite, "rows");
    tcase_add_loop_test(tests, a_pipeline_has_calls_a_mean_and_a_95th_percentile, 0, 4);
    tcase_add_test(tests, over_repeats_they_are_medians);
    tcase_add_test(tests, over_repeats_a_share_is_that_of_the_median_time);
    tcase_add_test(tests, only_a_row_with_a_margin_is_an_estimate);
    tcase_add_test(tests, a_time_that_rotation_scaled_has_a_margin);
    tcase_add_test(tests, compiling_is_the_last_row_and_in_no_other);
    tcase_add_test(tests, a_cold_cache_is_no_regression);
    tcase_add_test(tests, compiling_in_one_repeat_of_three_has_no_row);
    tcase_add_test(tests, labels_fold_by_their_numbers_and_come_by_cost);
    tcase_add_test(tests, a_label_that_is_never_closed_reads_as_one);
    tcase_add_test(tests, such_a_label_leaves_room_for_those_inside_it);
    tcase_add_test(tests, the_top_and_the_rest_add_up);
    tcase_add_test(tests, a_label_that_is_left_out_stays_in_its_parent);
    tcase_add_test(tests, a_run_with_no_time_says_nothing_of_shares);
    tcase_add_loop_test(tests, an_empty_column_is_hidden_with_its_reason, 0, 5);
    tcase_add_test(tests, bytes_and_large_counts_are_scaled);
    tcase_add_loop_test(tests, long_names_fit_and_stay_apart, 0, 3);
    tcase_add_test(tests, many_counters_are_listed_downwards);
    tcase_add_test(tests, details_have_facts_and_the_grids_of_one_pass);
    tcase_add_loop_test(tests, stat_measures_what_it_is_to_show, 0, GTALLY_COUNT_OF(settings));
    tcase_add_loop_test(tests, an_option_that_would_do_nothing_is_refused, 0,
                        GTALLY_COUNT_OF(refusals));
    return suite;
}
