/* Passes, rotation and repeats, joined into rows. */
#include "run/cases.h"

#define FRAGMENTS "fragment.invocations"

static const made_event shadow = {"Shadows", "depth", MADE_MS, .fragments = 10};
static const made_event scene = {"Scene", "lit", 3 * MADE_MS, .fragments = 500};

static void add_frame(made_run *run, uint64_t frame, const made_event *events)
{
    made_submit(run, 0, frame, 0, 0);
    for (; events->time_ns != 0; events++)
        made_add(run, *events);
}

static const json_t *total(void)
{
    return json_array_get(test_report_rows("--by total run.gtally"), 0);
}

START_TEST(passes_join_event_by_event)
{
    made_repeats("run.gtally", (made_options){.two_passes = true}, 1, 0,
                 MADE_EVENTS(shadow, scene));
    ck_assert_str_eq(
        test_run_ok("gputally report --format csv run.gtally | cut -d, -f2,5-8,13").out,
        "pipeline,events,time_share,gpu.time," FRAGMENTS ",notes\n"
        "lit,1,75,3000000,500,\ndepth,1,25,1000000,10,\n");
}
END_TEST

START_TEST(passes_that_part_say_where_and_join_again_at_the_next_submit)
{
    made_run *run = made_run_begin("run.gtally", &(made_options){.two_passes = true});
    for (uint32_t pass = 0; pass < 2; pass++) {
        made_launch(run, 0, pass);
        add_frame(run, 0, MADE_EVENTS(shadow, pass ? shadow : scene));
        add_frame(run, 1, MADE_EVENTS(scene));
    }
    made_run_save(run);
    const test_output output = test_run_ok("gputally report --by event --format json run.gtally");
    test_assert_contains(output.err, "submit 0, position 1: pass 1 has 1 draw event of 'lit'");
    const json_t *rows = test_parse_rows(output.out);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 0), FRAGMENTS), 10);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), FRAGMENTS), "diverged");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 1), "gpu.time"), 3 * MADE_MS);
    ck_assert_double_eq(test_row_value(json_array_get(rows, 2), FRAGMENTS), 500);
    ck_assert_str_eq(test_row_missing(total(), FRAGMENTS), "diverged");
}
END_TEST

START_TEST(after_an_extra_submit_nothing_is_joined_to_the_wrong_work)
{
    made_run *run = made_run_begin("run.gtally", &(made_options){.two_passes = true});
    for (uint32_t pass = 0; pass < 2; pass++) {
        made_launch(run, 0, pass);
        if (pass)
            add_frame(run, 0, MADE_EVENTS(shadow));
        for (uint32_t frame = 0; frame < 3; frame++)
            add_frame(run, frame, MADE_EVENTS({"Scene", "lit", MADE_MS, .fragments = frame}));
    }
    made_run_save(run);
    const json_t *rows = test_report_rows("--by event run.gtally");
    ck_assert_uint_eq(json_array_size(rows), 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_str_eq(test_row_missing(json_array_get(rows, i), FRAGMENTS), "diverged");
}
END_TEST

START_TEST(passes_that_cut_a_label_differently_still_join)
{
    made_run *run = made_run_begin(
        "run.gtally", &(made_options){.two_passes = true, .sampling = GTALLY_SAMPLE_LABELS});
    made_launch(run, 0, 0);
    add_frame(run, 0,
              MADE_EVENTS({"Scene", NULL, 4, .events = 2}, {"Scene", NULL, 5, .events = 3}));
    made_launch(run, 0, 1);
    add_frame(run, 0,
              MADE_EVENTS({"Scene", NULL, 1, 30, .events = 4}, {"Scene", NULL, 1, 7, .events = 1}));
    made_run_save(run);
    ck_assert_double_eq(test_row_value(total(), "gpu.time"), 9);
    ck_assert_double_eq(test_row_value(total(), FRAGMENTS), 37);
    test_run_refused(2, "measure with --sample event", "gputally report --by pipeline run.gtally");
}
END_TEST

START_TEST(a_share_of_no_time_is_missing_for_the_same_reason)
{
    made_repeats(
        "run.gtally", (made_options){0}, 1, 0,
        MADE_EVENTS({"Scene", "lit", .time_ns = gtally_raw_missing(GTALLY_MISSING_CONFLICT)}));
    const char *table = test_run_ok("gputally report run.gtally | tr -s ' '").out;
    test_assert_contains(table, "hidden: share, gpu.time, mean, p95 (missing: the program's own");
}
END_TEST

START_TEST(a_pass_that_never_ran_is_missing)
{
    made_run *run = made_run_begin("run.gtally", &(made_options){.two_passes = true});
    made_launch(run, 0, 0);
    add_frame(run, 0, MADE_EVENTS(scene));
    made_run_save(run);
    ck_assert_str_eq(test_row_missing(total(), FRAGMENTS), "not_sampled");
    test_run_refused(0, "need 2 passes and the run has 1", "gputally report run.gtally");
}
END_TEST

START_TEST(rotation_estimates_from_like_work_and_guesses_nothing_else)
{
    made_run *run = made_run_begin("run.gtally", &(made_options){.rotating = true});
    made_launch(run, 0, 0);
    add_frame(run, 0, MADE_EVENTS(shadow, scene));
    for (uint32_t frame = 1; frame < 5; frame++)
        add_frame(run, frame, MADE_EVENTS(scene));
    made_run_save(run);
    const json_t *rows = test_report_rows("--by label run.gtally");
    const json_t *row = test_row_with(rows, "label", "Scene");
    ck_assert_double_eq(test_row_value(row, "gpu.time"), 5 * 3 * MADE_MS);
    ck_assert_double_eq(test_row_value(row, FRAGMENTS), 5 * 500);
    test_assert_contains(json_dumps(json_object_get(json_object_get(row, "quality"), FRAGMENTS), 0),
                         "estimated");
    ck_assert_str_eq(test_row_missing(test_row_with(rows, "label", "Shadows"), FRAGMENTS),
                     "not_sampled");
}
END_TEST

START_TEST(repeats_give_the_median_of_the_whole_ones)
{
    static const double times_ns[] = {900, 100, 200, 1};
    made_run *run = made_run_begin("run.gtally", NULL);
    for (uint32_t repeat = 0; repeat < GTALLY_COUNT_OF(times_ns); repeat++) {
        made_launch(run, repeat, 0);
        add_frame(run, 0, MADE_EVENTS({.time_ns = times_ns[repeat]}));
    }
    made_lose(run, 1);
    made_run_save(run);
    ck_assert_double_eq(test_row_value(total(), "gpu.time"), 200);
    test_run_refused(0, "median of 3 of the run's 4 repeats", "gputally report run.gtally");
    ck_assert_double_eq(test_rows_sum(test_report_rows("--repeat 1 run.gtally"), "gpu.time"), 900);
    test_run_refused(2, "the last repeat of run.gtally is 4",
                     "gputally report --repeat 5 run.gtally");
}
END_TEST

START_TEST(every_grouping_adds_up_to_the_total)
{
    static const char *const groupings[] = {"total", "frame", "pipeline", "submit", "event"};
    test_run_ok("made-runs game");
    char arguments[64];
    snprintf(arguments, sizeof arguments, "--by %s game.gtally", groupings[_i]);
    ck_assert_double_eq(test_rows_sum(test_report_rows(arguments), "gpu.time"),
                        (12 * 7.75 + 3) * MADE_MS);
}
END_TEST

START_TEST(a_new_formula_works_on_an_old_run_from_combined_inputs)
{
    made_repeats("run.gtally", (made_options){0}, 1, 0, MADE_EVENTS(shadow, scene));
    test_write_file("mine.ini", "[counter per_ms]\nformula = " FRAGMENTS " * 1e6 / gpu.time\n");
    ck_assert_double_eq(
        test_rows_sum(test_report_rows("--by total -f mine.ini -c per_ms run.gtally"), "per_ms"),
        510.0 / 4);
    test_run_refused(2, "gpu.time", "gputally report -c gpu.tmie run.gtally");
}
END_TEST

void run_add_joining(Suite *suite)
{
    TCase *tests = test_add_case(suite, "joining");
    tcase_add_test(tests, passes_join_event_by_event);
    tcase_add_test(tests, passes_that_part_say_where_and_join_again_at_the_next_submit);
    tcase_add_test(tests, after_an_extra_submit_nothing_is_joined_to_the_wrong_work);
    tcase_add_test(tests, passes_that_cut_a_label_differently_still_join);
    tcase_add_test(tests, a_share_of_no_time_is_missing_for_the_same_reason);
    tcase_add_test(tests, a_pass_that_never_ran_is_missing);
    tcase_add_test(tests, rotation_estimates_from_like_work_and_guesses_nothing_else);
    tcase_add_test(tests, repeats_give_the_median_of_the_whole_ones);
    tcase_add_loop_test(tests, every_grouping_adds_up_to_the_total, 0, 5);
    tcase_add_test(tests, a_new_formula_works_on_an_old_run_from_combined_inputs);
}
