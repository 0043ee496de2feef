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
    {5, 0.001, MADE_MS, 0, "passed"},
    {5, 0.001, MADE_MS, 1, "failed"},
    {5, 0.001, MADE_MS / 2, -1, "passed"},
    {5, 0.001, 1.005 * MADE_MS, 0, "passed"},
    {5, 0.001, 1.02 * MADE_MS, 0, "failed"},
    {5, 0.1, 1.02 * MADE_MS, 0, "inconclusive"},
    {5, 0.1, 3 * MADE_MS, 0, "failed"},
    {2, 0.001, 3 * MADE_MS, 0, "failed"},
    {2, 0.001, 1.2 * MADE_MS, 0, "inconclusive"},
    {1, 0, 5.61 * MADE_MS, 0, "failed"},
    {1, 0, MADE_MS, 0, "inconclusive"},
    {1, 0, MADE_MS, 1, "failed"},
};

START_TEST(only_a_rise_in_a_count_or_a_clear_slowdown_fails)
{
    check_make_pair(cases[_i].repeats, cases[_i].noise, WITH(MADE_MS, 1e15),
                    WITH(cases[_i].time_ns, 1e15 + cases[_i].more_fragments));
    const char *verdict = cases[_i].verdict;
    const bool failed = strcmp(verdict, "failed") == 0;
    const json_t *document =
        check_compare(strcmp(verdict, "inconclusive") == 0 ? INCONCLUSIVE : failed, "check");
    check_compare(failed, "check --allow-inconclusive");
    ck_assert_str_eq(test_row_text(document, "verdict"), verdict);
    check_compare(strcmp(verdict, "passed") != 0, "check --strict");
}
END_TEST

START_TEST(the_runs_that_it_asks_for_decide_it)
{
    check_make_pair(5, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    const json_int_t needed =
        json_integer_value(json_object_get(check_compare(INCONCLUSIVE, "check"), "runs_needed"));
    ck_assert_int_gt(needed, 10);
    check_make_pair((uint32_t)needed, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    check_compare(1, "check");
    check_make_pair((uint32_t)needed / 2, 0.05, WITH(MADE_MS, 1), WITH(1.04 * MADE_MS, 1));
    check_compare(INCONCLUSIVE, "check");
}
END_TEST

/* The made times' standard deviation is 0.79 times their `noise`. */
START_TEST(every_report_gives_the_noise_and_what_it_could_have_seen)
{
    static const char *const commands[] = {"check", "check --format junit",
                                           "check --format markdown", "diff", "diff --format html"};
    check_make_pair(5, 0.01, WITH(MADE_MS, 1), WITH(MADE_MS, 1));
    test_assert_contains(test_run("gputally %s base new", commands[_i]).out,
                         "gpu.time: noise 0.79% from run to run; the smallest change that is seen");
    check_make_pair(1, 0, WITH(MADE_MS, 1), WITH(MADE_MS, 1));
    test_assert_contains(test_run("gputally %s base new", commands[_i]).out,
                         "noise unknown from 1 and 1 runs, so only a large change can be seen");
}
END_TEST

START_TEST(many_events_in_one_run_are_one_observation)
{
    test_run_ok("made-runs large 2000 && mv large.gtally base && cp base new");
    const json_t *document = check_compare(INCONCLUSIVE, "check");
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
            made_add(run, (made_event){.time_ns = 1, .fragments = 1000 + 100 * repeat + side});
        }
        made_run_save(run);
    }
    const json_t *document = check_compare(INCONCLUSIVE, "check --limits counts");
    ck_assert_str_eq(check_findings(document, "inconclusive"), ":(draw) " FRAGMENTS "\n");
    test_assert_contains(check_member(document, "cautions"), "differs between the repeats");
}
END_TEST

START_TEST(work_that_changes_pipelines_by_chance_does_not_keep_the_verdict_open)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            const double early = 100 * (1 + (repeat + side) % 2);
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            made_add(run, (made_event){NULL, "stand-in", 1, .fragments = early});
            made_add(run, (made_event){NULL, "lit", 1, .fragments = 1000 - early});
        }
        made_run_save(run);
    }
    check_compare(PASSED, "check --limits counts");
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

START_TEST(a_count_that_both_runs_lack_is_no_pass)
{
    const made_event *own_query = WITH(1, gtally_raw_missing(GTALLY_MISSING_CONFLICT));
    check_make_pair(1, 0, own_query, own_query);
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check --limits counts"), "rows"),
                         "missing in both runs");
}
END_TEST

START_TEST(the_number_of_events_alone_is_no_pass)
{
    const made_event *indirect = MADE_EVENTS(
        {NULL, "lit", 1, .fragments = 5},
        {NULL, "mesh", 1, .fragments = gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE)});
    check_make_pair(3, 0, indirect, indirect);
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check --limits counts"), "rows"),
                         "only the number of events was compared for mesh");
    check_compare(PASSED, "check");
}
END_TEST

/* The loads' times vary by half, and are 0.05% of the whole. */
START_TEST(a_noisy_row_that_costs_little_does_not_keep_the_verdict_open)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            made_add(run, (made_event){NULL, "lit", 10 * MADE_MS, .fragments = 1});
            made_add(run,
                     (made_event){NULL, "load", 2500 * (1 + (repeat + side) % 3), .fragments = 1});
        }
        made_run_save(run);
    }
    /* t is 2.132 at 95% and 3 or 4 degrees of freedom, and the standard error is 2,041 ns. */
    test_assert_contains(test_run_ok("gputally check base new").out,
                         "rules out, at 95% confidence, that any row got worse by more than 0.04");
}
END_TEST

START_TEST(a_large_change_is_decided_among_hundreds_of_rows_against_an_exact_base)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            for (uint64_t row = 1; row <= 300; row++)
                made_add(run, (made_event){NULL, "", 1000, .hash = row << 32,
                                           .fragments = (side && row == 7 ? 3000 : 1000) +
                                                        side * 20.0 * repeat});
        }
        made_run_save(run);
    }
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check --limits counts"), "failed"),
                     ":graphics 00000007 " FRAGMENTS "\n");
}
END_TEST

START_TEST(a_large_change_is_decided_when_passes_rotate)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", &(made_options){.rotating = true});
        made_launch(run, 0, 0);
        for (uint64_t frame = 0; frame < 4; frame++) {
            made_submit(run, 0, frame, 0, 0);
            made_add(run, (made_event){NULL, "lit", 1000, .fragments = side ? 9000 : 1000});
        }
        made_run_save(run);
    }
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check --limits counts"), "failed"),
                     ":lit " FRAGMENTS "\n");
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
    tcase_add_test(tests, work_that_changes_pipelines_by_chance_does_not_keep_the_verdict_open);
    tcase_add_test(tests, a_count_that_goes_missing_fails);
    tcase_add_test(tests, a_count_that_both_runs_lack_is_no_pass);
    tcase_add_test(tests, the_number_of_events_alone_is_no_pass);
    tcase_add_test(tests, a_noisy_row_that_costs_little_does_not_keep_the_verdict_open);
    tcase_add_test(tests, a_large_change_is_decided_among_hundreds_of_rows_against_an_exact_base);
    tcase_add_test(tests, a_large_change_is_decided_when_passes_rotate);
    tcase_add_test(tests, a_run_that_lost_work_passes_no_check);
}
