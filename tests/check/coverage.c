/* Runs that do not cover the same work never pass, and raise no false alarm either. */
#include "check/cases.h"

/* Each repeat has a frame more than the one before if `varies` is set. */
static void make_frames(const char *path, uint64_t first, uint64_t end, bool varies,
                        double fragments)
{
    made_run *run = made_run_begin(path, NULL);
    for (uint32_t repeat = 0; repeat < 3; repeat++) {
        made_launch(run, repeat, 0);
        for (uint64_t frame = first; frame < end + (varies ? repeat : 0); frame++) {
            made_submit(run, 0, frame, 0, 0);
            made_add(run, (made_event){"Blur", "p", MADE_MS, .fragments = fragments});
            made_end_frame(run, frame, (frame + 1) * 10000000);
        }
    }
    made_run_save(run);
}

static const struct {
    uint64_t first; /* the base has the frames 0 to 19 */
    uint64_t end;
    bool vary;
    double fragments;
    const char *options;
    int status;
    const char *message;
} spans[] = {
    {0, 40, false, 100, "", INCONCLUSIVE, "frames 0-19 and the new run frames 0-39"},
    {0, 40, false, 101, "", FAILED, "+20 (+1.0%)"},
    {0, 19, false, 100, "", INCONCLUSIVE, "--frames 0-18 says that those will do"},
    {5, 20, false, 100, "", INCONCLUSIVE, "--frames 5-19"},
    {30, 50, false, 900, "", INCONCLUSIVE, "record both over the same frames"},
    {0, 9, false, 100, "", FAILED, "the new run stopped early"},
    {0, 40, false, 100, "--frames 0-19", PASSED, "check passed"},
    {0, 40, false, 100, "--frames 5-29", INCONCLUSIVE, "--frames 5-19"},
    {0, 19, true, 100, "", PASSED, "only the 19 that all have are compared"},
    {0, 19, true, 101, "", FAILED, "+19 (+1.0%)"},
    {0, 15, true, 100, "", INCONCLUSIVE, "20 to 22 frames and the new run 15 to 17 frames"},
};

START_TEST(frames_are_compared_one_for_one)
{
    make_frames("base", 0, 20, spans[_i].vary, 100);
    make_frames("new", spans[_i].first, spans[_i].end, spans[_i].vary, spans[_i].fragments);
    const test_output output = test_run("gputally check %s base new", spans[_i].options);
    ck_assert_msg(output.status == spans[_i].status, "exit %d: %s", output.status, output.out);
    test_assert_contains(output.out, spans[_i].message);
}
END_TEST

START_TEST(frames_that_go_on_with_no_work_are_lost_frames)
{
    make_frames("base", 0, 20, false, 100);
    made_run *run = made_run_begin("new", NULL);
    made_launch(run, 0, 0);
    for (uint64_t frame = 0; frame < 20; frame++) {
        if (frame < 15) {
            made_submit(run, 0, frame, 0, 0);
            made_add(run, (made_event){"Blur", "p", MADE_MS, .fragments = 100});
        }
        made_end_frame(run, frame, (frame + 1) * 10000000);
    }
    made_run_save(run);
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check --limits counts"), "rows"),
                         "the new run frames 0-14");
}
END_TEST

START_TEST(work_that_only_a_later_pass_did_is_no_pass)
{
    const made_event draw = {"Blur", "p", MADE_MS, .fragments = 100};
    made_repeats("base", (made_options){.two_passes = true}, 1, 0, MADE_EVENTS(draw));
    made_run *run = made_run_begin("new", &(made_options){.two_passes = true});
    for (uint32_t pass = 0; pass < 2; pass++) {
        made_launch(run, 0, pass);
        made_submit(run, 0, 0, 0, 0);
        for (uint32_t i = 0; i < (pass ? 1000 : 1); i++)
            made_add(run, draw);
    }
    made_run_save(run);
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check --limits counts"), "rows"),
                         "different work in each pass");
}
END_TEST

START_TEST(merge_refuses_other_frames)
{
    make_frames("base", 0, 20, false, 100);
    make_frames("new", 0, 40, false, 100);
    test_run_refused(2, "new has 40 frames from frame 0, and base has 20",
                     "gputally merge -o both base new");
    test_run_ok("gputally merge --allow-diverged -o both base new");
}
END_TEST

static const struct {
    const char *base;
    const char *changed;
    const char *message;
} windows[] = {
    {"--submits 0-1", "--submits 2-3", "the runs have different windows"},
    {"--duration 100s", "--duration 100s", "a duration covers different work"},
    {"--pipeline 's*'", "--pipeline sum", "the runs measured different pipelines"},
};

START_TEST(windows_that_cannot_be_aligned_are_refused)
{
    test_use_driver(0);
    test_run_ok("work='known-work twenty-labels count=4 rounds=1'; "
                "gputally record --frame-label none %s -o base -- $work && "
                "gputally record --frame-label none %s -o new -- $work",
                windows[_i].base, windows[_i].changed);
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check --limits counts"), "rows"),
                         windows[_i].message);
    ck_assert_int_eq(test_run("gputally merge -o both base new").status, _i == 1 ? 0 : 2);
}
END_TEST

static const struct {
    made_event changed[3]; /* the base draws 100 times, for 10 ms and 1000 fragments */
    int status;
} savings[] = {
    {{{NULL, NULL, 1000, 0, .kind = "copy"}}, FAILED},
    {{{NULL, "lit", 4 * MADE_MS, 400, .events = 100}}, FAILED},
    {{{NULL, "lit", 4 * MADE_MS, 1000, .events = 1}}, PASSED},  /* batched, and faster */
    {{{NULL, "lit", 9 * MADE_MS, 400, .events = 100}}, PASSED}, /* with a pass for depth */
    {{{NULL, "other", 9 * MADE_MS, 900, .events = 100}}, INCONCLUSIVE},
};

START_TEST(a_run_that_lost_most_of_its_work_or_shares_none_does_not_pass)
{
    check_make_pair(3, 0, MADE_EVENTS({NULL, "lit", 10 * MADE_MS, 1000, .events = 100}),
                    savings[_i].changed);
    const json_t *document = check_compare(savings[_i].status, "check");
    if (savings[_i].status != PASSED)
        test_assert_contains(check_member(document, "rows"), "add --allow-less-work");
    check_compare(PASSED, "check --allow-less-work");
}
END_TEST

/* It draws for 100 ms, and the new build's draws take a tenth longer. */
START_TEST(less_work_in_the_same_time_is_no_pass)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            const uint32_t draws = (side ? 910 : 1000) + repeat;
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            made_add(run, (made_event){NULL, "lit", 100 * MADE_MS, draws, .events = draws});
        }
        made_run_save(run);
    }
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check"), "rows"),
                         "as a slower program does in a fixed time");
}
END_TEST

void check_add_coverage(Suite *suite)
{
    TCase *tests = test_add_case(suite, "coverage");
    tcase_add_loop_test(tests, frames_are_compared_one_for_one, 0, GTALLY_COUNT_OF(spans));
    tcase_add_test(tests, frames_that_go_on_with_no_work_are_lost_frames);
    tcase_add_test(tests, work_that_only_a_later_pass_did_is_no_pass);
    tcase_add_test(tests, merge_refuses_other_frames);
    tcase_add_loop_test(tests, windows_that_cannot_be_aligned_are_refused, 0,
                        GTALLY_COUNT_OF(windows));
    tcase_add_loop_test(tests, a_run_that_lost_most_of_its_work_or_shares_none_does_not_pass, 0,
                        GTALLY_COUNT_OF(savings));
    tcase_add_test(tests, less_work_in_the_same_time_is_no_pass);
}
