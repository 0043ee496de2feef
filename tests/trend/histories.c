/* What `trend` finds in made-up histories. */
#include "trend/cases.h"

#define FRAGMENTS "fragment.invocations"

static double number_of(const json_t *row, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(row, key)), "no number \"%s\"", key);
    return json_number_value(json_object_get(row, key));
}

static const json_t *change_of(const json_t *document, const char *counter, const char *pipeline)
{
    return test_row_with(test_rows_with(json_object_get(document, "rows"), "counter", counter),
                         "pipeline", pipeline);
}

/* One pipeline that takes a time in each frame, with a little noise. */
static void commit_of(uint32_t number, double time_ms, double fragments, made_commit commit)
{
    commit.frame = MADE_EVENTS({NULL, "lit", time_ms * MADE_MS, .fragments = fragments});
    commit.noise = 0.002;
    made_commit_at(number, commit);
}

START_TEST(steps_creep_and_new_work_are_found_by_their_cost)
{
    made_game_history(40, 20);
    const json_t *found = trend_document("--by pipeline runs");
    ck_assert_str_eq(trend_changes(found, "gpu.time"),
                     "step 21 Scene/Opaque:lit\nadded 31 Post:bloom\ncreep 40 Shadows:depth\n");
    ck_assert_str_eq(trend_changes(found, FRAGMENTS),
                     "added 31 Post:bloom\nstep 21 Scene/Opaque:lit\n");
    const json_t *lit = change_of(found, "gpu.time", "lit");
    ck_assert_double_eq_tol(number_of(lit, "change_percent"), 25, 0.5);
    ck_assert_double_eq_tol(number_of(lit, "total_percent"), 100 / 10.115, 0.2);
    ck_assert_str_eq(test_row_text(lit, "from_run"), "20");
    ck_assert_str_eq(test_row_text(lit, "also_changed"), "shader");
    ck_assert_double_eq_tol(number_of(change_of(found, "gpu.time", "depth"), "change"), 195e3,
                            15e3);
    ck_assert_double_eq(number_of(change_of(found, FRAGMENTS, "lit"), "change"), 1);
    test_assert_contains(trend_notes(found), "at 11 the driver changes from made 1.0 to made 1.1");

    const char *table = test_run_ok("gputally trend runs").out;
    test_assert_contains(table, "Scene/Opaque: lit");
    ck_assert_msg(!strstr(table, "Scene  "), "a label repeats its pipeline: %s", table);
    test_assert_contains(test_run_ok("gputally trend --all runs").out, "Scene  ");
    test_assert_contains(test_run_ok("gputally trend --format markdown runs").out,
                         "| step | `21` | `Scene/Opaque: lit` | `gpu.time` |");
    test_assert_contains(test_run_ok("gputally trend --format csv runs").err, "the driver changes");
    ck_assert_str_eq(
        trend_changes(trend_document("--by pipeline --min-change 20% runs"), "gpu.time"),
        "step 21 Scene/Opaque:lit\nadded 31 Post:bloom\n");
}
END_TEST

START_TEST(a_steady_history_has_no_change)
{
    for (uint32_t run = 1; run <= 20; run++)
        commit_of(run, 1, 10, (made_commit){.repeats = 1 + run % 3});
    ck_assert_uint_eq(json_array_size(json_object_get(trend_document("runs"), "rows")), 0);
    test_assert_contains(test_run_ok("gputally trend runs").out,
                         "20 runs, from 1 to 20: no change was found\n");
    commit_of(21, 1.5, 10, (made_commit){0});
    test_assert_contains(trend_notes(trend_document("runs")), "gpu.time of 21 is +50% off");
    test_assert_contains(trend_notes(trend_document("runs/[123].gtally")), "too few values");
}
END_TEST

START_TEST(another_gpu_is_no_step_but_its_counts_are_compared)
{
    for (uint32_t run = 1; run <= 16; run++)
        commit_of(run, run > 8 ? 2 : 1, 10 + (run > 8),
                  (made_commit){.options.adapter = run > 8 ? "Slow GPU" : NULL});
    const json_t *found = trend_document("--by total runs");
    ck_assert_str_eq(trend_changes(found, "gpu.time"), "");
    ck_assert_str_eq(test_row_text(change_of(found, FRAGMENTS, ""), "also_changed"), "adapter");
    test_assert_contains(trend_notes(found), "at 9 the adapter changes from Made GPU to Slow GPU");
}
END_TEST

START_TEST(gpus_that_take_turns_are_searched_apart)
{
    for (uint32_t run = 1; run <= 24; run++)
        commit_of(run, (1 + run % 2) * (run > 12 ? 1.1 : 1), 10,
                  (made_commit){.options.adapter = run % 2 ? "Slow GPU" : NULL});
    const char *changes = trend_changes(trend_document("--by total runs"), "gpu.time");
    ck_assert_uint_eq(strlen(changes), strlen("step 13 :\nstep 14 :\n"));
    test_assert_contains(changes, "step 13 :\n");
    test_assert_contains(changes, "step 14 :\n");
}
END_TEST

START_TEST(a_step_at_a_new_driver_says_so)
{
    for (uint32_t run = 1; run <= 12; run++)
        commit_of(run, run > 6 ? 1.2 : 1, 10, (made_commit){.options.driver = run > 6 ? "2" : "1"});
    ck_assert_str_eq(
        test_row_text(change_of(trend_document("runs"), "gpu.time", "lit"), "also_changed"),
        "driver");
}
END_TEST

START_TEST(more_frames_are_no_step_and_hide_none)
{
    const made_event *upload = MADE_EVENTS({NULL, "upload", 2 * MADE_MS, .fragments = 7});
    for (uint32_t run = 1; run <= 16; run++)
        commit_of(run, run > 8 && _i ? 1.3 : 1, 10,
                  (made_commit){.start = upload, .frames = run > 8 ? 8 : 4});
    const json_t *found = trend_document("--by pipeline runs");
    ck_assert(json_is_true(json_object_get(found, "per_frame")));
    ck_assert_str_eq(trend_changes(found, "gpu.time"), _i ? "step 9 :lit\n" : "");
    ck_assert_str_eq(trend_changes(found, FRAGMENTS), "");
    if (_i)
        ck_assert_double_eq_tol(number_of(change_of(found, "gpu.time", "lit"), "after"), 1.3e6,
                                5e3);
}
END_TEST

START_TEST(a_first_frame_that_draws_less_is_no_step_either)
{
    /* Which is as if the start took work back. */
    const made_event *start = MADE_EVENTS({NULL, "lit", 1, .fragments = -10});
    for (uint32_t run = 1; run <= 4; run++)
        commit_of(run, 1, 10, (made_commit){.start = start, .frames = run > 2 ? 20 : 10});
    ck_assert_str_eq(trend_changes(trend_document("runs"), FRAGMENTS), "");
}
END_TEST

START_TEST(a_benchmark_of_a_fixed_length_shows_its_slowdown)
{
    for (uint32_t run = 1; run <= 16; run++)
        commit_of(run, run > 8 ? 2 : 1, 10, (made_commit){.frames = (run > 8 ? 10 : 20) + run % 2});
    ck_assert_str_eq(trend_changes(trend_document("--by total runs"), "gpu.time"), "step 9 :\n");
}
END_TEST

START_TEST(work_is_followed_through_new_names_and_absences)
{
    for (uint32_t run = 1; run <= 18; run++) {
        const bool is_away = run >= 7 && run <= 9;
        made_commit_at(
            run, (made_commit){
                     MADE_EVENTS(
                         {NULL, run > 4 ? "new name" : "old name", MADE_MS, 1, .hash = 5},
                         {NULL, "fog", is_away ? 0 : (run > 9 ? 6 : 2) * MADE_MS, .fragments = 1}),
                     .noise = 0.002});
    }
    ck_assert_str_eq(trend_changes(trend_document("--by pipeline runs"), "gpu.time"),
                     "added 10 :fog\nstep 10 :fog\nremoved 7 :fog\n");
}
END_TEST

START_TEST(work_and_counts_that_flicker_are_noise)
{
    for (uint32_t run = 1; run <= 30; run++)
        made_commit_at(
            run, (made_commit){
                     MADE_EVENTS({NULL, "lit", 9 * MADE_MS, .fragments = 1000 + (run % 5 == 0)},
                                 {NULL, "rare", run % 7 ? 0 : 100, .fragments = 1}),
                     .noise = 0.002});
    ck_assert_uint_eq(json_array_size(json_object_get(trend_document("runs"), "rows")), 0);
}
END_TEST

START_TEST(a_missing_value_is_not_zero)
{
    for (uint32_t run = 1; run <= 9; run++)
        commit_of(run, 1, run > 3 && run < 7 ? gtally_raw_missing(GTALLY_MISSING_CONFLICT) : 10,
                  (made_commit){0});
    ck_assert_str_eq(trend_changes(trend_document("runs"), FRAGMENTS), "");
}
END_TEST

START_TEST(coarser_sampling_removes_no_work)
{
    for (uint32_t run = 1; run <= 8; run++)
        commit_of(run, 1, 10,
                  (made_commit){.options.sampling =
                                    run > 4 ? GTALLY_SAMPLE_SUBMITS : GTALLY_SAMPLE_EVENTS});
    const json_t *found = trend_document("runs");
    ck_assert_uint_eq(json_array_size(json_object_get(found, "rows")), 0);
    test_assert_contains(trend_notes(found), "at 5 the sampling changes");
}
END_TEST

void trend_add_histories(Suite *suite)
{
    TCase *tests = test_add_case(suite, "histories");
    tcase_add_test(tests, steps_creep_and_new_work_are_found_by_their_cost);
    tcase_add_test(tests, a_steady_history_has_no_change);
    tcase_add_test(tests, another_gpu_is_no_step_but_its_counts_are_compared);
    tcase_add_test(tests, gpus_that_take_turns_are_searched_apart);
    tcase_add_test(tests, a_step_at_a_new_driver_says_so);
    tcase_add_loop_test(tests, more_frames_are_no_step_and_hide_none, 0, 2);
    tcase_add_test(tests, a_first_frame_that_draws_less_is_no_step_either);
    tcase_add_test(tests, a_benchmark_of_a_fixed_length_shows_its_slowdown);
    tcase_add_test(tests, work_is_followed_through_new_names_and_absences);
    tcase_add_test(tests, work_and_counts_that_flicker_are_noise);
    tcase_add_test(tests, a_missing_value_is_not_zero);
    tcase_add_test(tests, coarser_sampling_removes_no_work);
}
