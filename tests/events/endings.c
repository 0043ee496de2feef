/* However a process ends, the run has its work or says that it lacks some. */
#include "events/cases.h"

static const struct {
    const char *steps, *total;
} endings[] = {
    {"kernel:a:1:3 _exit", "3"},
    {"kernel:a:1:3 exec:true", "3"},
    {"kernel:a:1:3 exec:absent-program kernel:a:10", "13"},
    {"kernel:a:1:3 later kernel:a:10", "13"},
    {"push:before kernel:a:1:3 fork kernel:a:10 join kernel:a:100", "113"},
    {"kernel:a:1:3 fork join", "3"},
    {"kernel:a:1:3 fork kernel:a:10 terminate kernel:a:100 join", "13"},
    {"fork reraise kernel:a:10 terminate kernel:a:100 join", "10"},
    {"kernel:a:1:3 fork terminate kernel:a:100 join", "3"},
    {"kernel:a:1:3 handle terminate kernel:a:10", "13"},
    {"handle kernel:a:1:3 terminate kernel:a:10", "13"},
    {"kernel:a:1:3 chain terminate kernel:a:10", "13"},
};

START_TEST(all_work_is_kept)
{
    assert_column(test_stat_rows(NULL, "--by total -- mock-work %s", endings[_i].steps), "gpu.time",
                  endings[_i].total);
}

START_TEST(vulkan_and_another_api_both_keep_their_work_at_a_sudden_exit)
{
    assert_column(
        test_stat_rows(NULL, "--by event -- mock-work kernel:a:1 vulkan kernel:a:2 _exit"), "kind",
        "kernel,kernel,clear");
}

START_TEST(sigterm_ends_a_process_as_it_would_alone_and_its_finished_work_is_kept)
{
    assert_column(test_stat_rows(NULL,
                                 "--by event -- sh -c 'mock-work vulkan kernel:a:2 terminate; "
                                 "test $? = 143'"),
                  "kind", "clear,kernel");
    assert_column(test_stat_rows(NULL,
                                 "--by total -- env --ignore-signal=TERM mock-work kernel:a:1 "
                                 "terminate kernel:a:10"),
                  "gpu.time", "11");
    test_run_refused(125, "some submitted events were lost",
                     "gputally stat -- sh -c 'mock-work stick kernel:a:2 terminate; true'");
}

START_TEST(unfinished_work_is_listed_without_a_time)
{
    const json_t *rows =
        test_stat_rows(NULL, "--by event -- mock-work kernel:a:4 stick kernel:a:5");
    assert_column(rows, "gpu.time", "4,");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), "gpu.time"), "unfinished");
}

START_TEST(a_kill_with_work_left_is_incomplete)
{
    const test_output output = test_run_refused(
        125, "ended before the results of its last work were written",
        "gputally stat -- sh -c 'mock-work kernel:a:1 stick kernel:a:2 kill; true'");
    test_assert_contains(output.err, "some submitted events were lost");
}

/* The file says that its window has closed only once nothing is left. */
START_TEST(a_kill_with_nothing_left_is_whole)
{
    assert_column(test_stat_rows(NULL, "--submits 0-2 --exit-after-window --by total -- sh -c "
                                       "'exec mock-work kernel:a:1:3 sleep::600000'"),
                  "gpu.time", "3");
    assert_column(test_stat_rows(NULL, "--submits 5- --by total -- sh -c 'mock-work stick "
                                       "kernel:a:1:3 kill; mock-work kernel:a:1:7'"),
                  "gpu.time", "2");
}

void add_ending_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "endings");
    tcase_add_loop_test(tests, all_work_is_kept, 0, COUNT_OF(endings));
    tcase_add_test(tests, vulkan_and_another_api_both_keep_their_work_at_a_sudden_exit);
    tcase_add_test(tests, sigterm_ends_a_process_as_it_would_alone_and_its_finished_work_is_kept);
    tcase_add_test(tests, unfinished_work_is_listed_without_a_time);
    tcase_add_test(tests, a_kill_with_work_left_is_incomplete);
    tcase_add_test(tests, a_kill_with_nothing_left_is_whole);
}
