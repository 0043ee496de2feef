/* The options that choose work and end frames. Each kernel's time is its number. */
#include "events/cases.h"

#define K(number) " kernel:k:" #number " "

static const struct {
    const char *options, *steps, *times, *frames;
} windows[] = {
    {"--submits 1-2", K(1) K(2) K(3) K(4), "2,3", "0,0"},
    {"--frames 1", K(1) "frame" K(2) K(3) "frame" K(4), "2,3", "1,1"},
    {"", K(1) "mark:gputally.frame frame" K(2) "mark:other" K(3), "1,2,3", "0,1,1"},
    {"--frame-every 2 --frames 1-", K(1) "frame" K(2) K(3) K(4) K(5), "3,4,5", "1,1,2"},
    {"--frame-label 'step*'", "push:step1" K(1) "pop push:step2 push:step3" K(2) "mark:step" K(3),
     "1,2,3", "1,2,3"},
    {"--start label:go --stop label:halt", K(1) "push:halt push:go" K(2) "mark:halt" K(3), "2",
     "0"},
    {"--start file:go --stop file:halt", K(1) "touch:go sleep::1" K(2) "touch:halt sleep::1" K(3),
     "2", "0"},
    {"--duration 1ms", K(1) "sleep::2" K(2), "1", "0"},
    {"--pipeline 'k*'", K(1) "copy::2 kernel:other:3 graph:node:2" K(4), "1,4", "0,0"},
    {"--pipeline node", K(1) "graph:node:1", "100000", "0"},
    {"--start label:go", K(1) "use:twin mark:go use:mock" K(2), "2", "0"},
};

START_TEST(options_choose_the_work)
{
    const json_t *rows = test_stat_rows(NULL, "--by event %s -- mock-work %s", windows[_i].options,
                                        windows[_i].steps);
    assert_column(rows, "gpu.time", windows[_i].times);
    assert_column(rows, "frame", windows[_i].frames);
}

START_TEST(the_program_can_be_ended_after_the_window)
{
    assert_column(test_stat_rows(NULL, "--by event --submits 0-1 --exit-after-window -- mock-work "
                                       "kernel:k:1:5 sleep::600000"),
                  "submit", "0,1");
}

START_TEST(an_absent_frame_label_is_said)
{
    test_assert_contains(test_run_ok("gputally stat --frame-label step -- mock-work" K(1)).err,
                         "no label matched --frame-label 'step'");
}

/* The marks come at once, and the work of the frames ends after 100, 300 and 600 s. */
START_TEST(a_frame_lasts_until_its_work_has_ended)
{
    const json_t *report = test_parse_json(
        test_run_ok("gputally record -q -o run.gtally -- mock-work" K(100000000000) "frame" K(
                        300000000000) "frame" K(600000000000) "frame && gputally report --format "
                                                              "json run.gtally")
            .out);
    const json_t *summary = json_object_get(json_object_get(report, "run"), "summary");
    ck_assert_double_eq_tol(json_number_value(json_object_get(summary, "median_frame_ns")), 250e9,
                            30e9);
}

void add_window_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "windows");
    tcase_add_loop_test(tests, options_choose_the_work, 0, COUNT_OF(windows));
    tcase_add_test(tests, the_program_can_be_ended_after_the_window);
    tcase_add_test(tests, a_frame_lasts_until_its_work_has_ended);
    tcase_add_test(tests, an_absent_frame_label_is_said);
}
