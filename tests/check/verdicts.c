/* What the default limits pass, fail and leave open. */
#include "check/cases.h"

#define WITH(time_ns, count) MADE_EVENTS({"Scene", "lit", (time_ns), .fragments = (count)})

static const struct {
    uint32_t repeats;
    double noise;
    double time_ns; /* the base has 1 ms, and 10^15 fragments */
    double more_fragments;
    const char *verdict;
} cases[] = {
    {5, 0.001, MADE_MS, 0, "passed"},        {5, 0.001, MADE_MS, 1, "failed"},
    {5, 0.001, MADE_MS / 2, -1, "passed"},   {5, 0.001, 1.005 * MADE_MS, 0, "passed"},
    {5, 0.001, 1.02 * MADE_MS, 0, "failed"}, {5, 0.1, 1.02 * MADE_MS, 0, "inconclusive"},
    {5, 0.1, 3 * MADE_MS, 0, "failed"},      {2, 0.001, 3 * MADE_MS, 0, "inconclusive"},
    {1, 0, MADE_MS, 0, "inconclusive"},      {1, 0, MADE_MS, 1, "failed"},
};

START_TEST(only_a_rise_in_a_count_or_a_clear_slowdown_fails)
{
    check_make_pair(cases[_i].repeats, cases[_i].noise, WITH(MADE_MS, 1e15),
                    WITH(cases[_i].time_ns, 1e15 + cases[_i].more_fragments));
    const char *verdict = cases[_i].verdict;
    const json_t *document = check_compare(strcmp(verdict, "failed") == 0, "check");
    ck_assert_str_eq(test_row_text(document, "verdict"), verdict);
    check_compare(strcmp(verdict, "passed") != 0, "check --strict");
}
END_TEST

START_TEST(the_runs_that_it_asks_for_decide_it)
{
    check_make_pair(5, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    const json_int_t needed =
        json_integer_value(json_object_get(check_compare(0, "check"), "runs_needed"));
    ck_assert_int_gt(needed, 10);
    check_make_pair((uint32_t)needed, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    check_compare(1, "check");
    check_make_pair((uint32_t)needed / 2, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    check_compare(0, "check");
}
END_TEST

/* The made times' standard deviation is 0.79 times their `noise`. */
START_TEST(every_report_gives_the_noise_and_what_it_could_have_seen)
{
    static const char *const commands[] = {"check", "check --format junit",
                                           "check --format markdown", "diff", "diff --format html"};
    check_make_pair(5, 0.01, WITH(MADE_MS, 1), WITH(MADE_MS, 1));
    test_assert_contains(test_run_ok("gputally %s base new", commands[_i]).out,
                         "gpu.time: noise 0.79% from run to run; the smallest change that is seen");
    check_make_pair(1, 0, WITH(MADE_MS, 1), WITH(MADE_MS, 1));
    test_assert_contains(test_run_ok("gputally %s base new", commands[_i]).out,
                         "noise unknown from 1 and 1 runs, so no change can be seen");
}
END_TEST

START_TEST(many_events_in_one_run_are_one_observation)
{
    test_run_ok("made-runs large 2000 && mv large.gtally base && cp base new");
    const json_t *document = check_compare(0, "check");
    ck_assert_str_eq(test_row_text(document, "verdict"), "inconclusive");
    ck_assert_str_eq(check_member(document, "runs_needed"), "5");
}
END_TEST

START_TEST(a_count_that_varies_between_repeats_is_taken_as_noisy)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 5; repeat++) {
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            made_add(run, (made_event){.time_ns = 1, .fragments = 1000 + 10 * repeat + side});
        }
        made_run_save(run);
    }
    const json_t *document = check_compare(0, "check --limits counts");
    ck_assert_str_eq(check_findings(document, "inconclusive"), ":(draw) " FRAGMENTS "\n");
    test_assert_contains(check_member(document, "cautions"), "differs between the repeats");
}
END_TEST

START_TEST(a_count_that_goes_missing_fails)
{
    check_make_pair(1, 0, WITH(1, 5), WITH(1, gtally_raw_missing(GTALLY_MISSING_CONFLICT)));
    const json_t *row = json_array_get(json_object_get(check_compare(1, "check"), "rows"), 0);
    test_assert_contains(test_row_text(row, "reason"), "missing in the new run");
    ck_assert_str_eq(check_member(row, "new"), "null");
}
END_TEST

START_TEST(a_run_that_lost_work_passes_no_check)
{
    test_run_ok("made-runs poor && mv poor.gtally base && cp base new");
    test_assert_contains(check_member(check_compare(1, "check"), "rows"), "new is incomplete");
}
END_TEST

void check_add_verdicts(Suite *suite)
{
    TCase *tests = test_add_case(suite, "verdicts");
    tcase_add_loop_test(tests, only_a_rise_in_a_count_or_a_clear_slowdown_fails, 0,
                        GTALLY_COUNT_OF(cases));
    tcase_add_test(tests, the_runs_that_it_asks_for_decide_it);
    tcase_add_loop_test(tests, every_report_gives_the_noise_and_what_it_could_have_seen, 0, 5);
    tcase_add_test(tests, many_events_in_one_run_are_one_observation);
    tcase_add_test(tests, a_count_that_varies_between_repeats_is_taken_as_noisy);
    tcase_add_test(tests, a_count_that_goes_missing_fails);
    tcase_add_test(tests, a_run_that_lost_work_passes_no_check);
}
