/* What a plugin reports is what the run has. */
#include "events/cases.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(events_keep_their_kinds_labels_and_values)
{
    const json_t *rows =
        test_stat_rows(NULL, "--by event -c gpu.time,mock.warps -- mock-work push:step push:inner "
                             "kernel:add:1000:2 pop copy::4096 pop kernel:sub:30");
    assert_column(rows, "kind", "kernel,kernel,copy,kernel");
    assert_column(rows, "label", "step/inner,step/inner,step,");
    assert_column(rows, "pipeline", "add,add,,sub");
    assert_column(rows, "submit", "0,1,2,3");
    assert_column(rows, "gpu.time", "1000,1000,4096,30");
    assert_column(rows, "mock.warps", "2,2,,2");
}

START_TEST(a_submits_events_are_sorted_on_each_queue)
{
    const json_t *rows = test_stat_rows(NULL, "--by event -- mock-work graph:node:5");
    assert_column(rows, "queue", "0,0,0,1,1");
    assert_column(rows, "gpu.time", "100000,100002,100004,100001,100003");
}

/* Node 4 ends last, 4 + 100 us after node 0 starts. */
START_TEST(work_that_overlaps_is_busy_time_once)
{
    const char *out = test_run_ok("gputally stat -o /dev/stdout -- mock-work graph:node:5").out;
    test_assert_contains(out, "100.0% busy and 0.0% idle in the 104.0 us");
    ck_assert_ptr_null(strstr(out, "added:"));
}

/* The spans of one category in the trace of those steps. */
static json_t *trace_of(const char *steps, const char *category)
{
    test_run_ok("gputally record -q -o run.gtally -- mock-work %s", steps);
    const json_t *trace =
        test_parse_json(test_run_ok("gputally report --format trace run.gtally").out);
    return test_rows_with(json_object_get(trace, "traceEvents"), "cat", category);
}

START_TEST(in_a_trace_work_that_overlaps_has_lanes_of_its_own)
{
    assert_column(trace_of("graph:node:3 sleep::1 kernel:a:1", "event"), "tid", "3,4,3,6");
}

START_TEST(in_a_trace_a_label_spans_a_frames_submits)
{
    assert_column(trace_of("push:step kernel:a:1:3 push:inner kernel:b:1:2 pop kernel:a:1 frame "
                           "kernel:a:1:2",
                           "label"),
                  "name", "step,inner,step");
}

START_TEST(events_may_come_in_any_order)
{
    test_run_ok(
        "gputally record -q -o run.gtally -- mock-work shuffle kernel:a:1:2000 graph:b:3000 "
        "kernel:c:3:2000");
    const json_t *rows = test_report_rows("--by submit run.gtally");
    ck_assert_uint_eq(json_array_size(rows), 4002);
    for (size_t i = 0; i < 4001; i++) {
        const json_t *row = json_array_get(rows, i);
        ck_assert_int_eq(json_integer_value(json_object_get(row, "submit")), i);
        if (i != 2000)
            ck_assert_double_eq(test_row_value(row, "gpu.time"), i < 2000 ? 1 : 3);
    }
}

START_TEST(a_slow_first_use_is_not_taken_for_compiling)
{
    test_output output;
    assert_column(test_stat_rows(&output, "-- mock-work kernel:a:900000000 kernel:a:1000:50"),
                  "gpu.time", "900050000");
    ck_assert_ptr_null(strstr(output.err, "compil"));
}

START_TEST(threads_share_a_device)
{
    const json_t *rows =
        test_stat_rows(NULL, "--by total -- mock-work open threads::4 kernel:a:7:5000");
    assert_column(rows, "gpu.time", "140000");
}

START_TEST(by_submit_a_graph_may_be_one_event)
{
    assert_column(test_stat_rows(NULL, "--sample submit --by submit -- mock-work graph:node:5"),
                  "gpu.time", "100000");
}

START_TEST(three_apis_are_one_process)
{
    test_run_ok("gputally record -q --repeat 2 --warmup 0 -o run.gtally -- mock-work kernel:a:5 "
                "vulkan use:twin kernel:b:6");
    ck_assert_str_eq(
        test_run_ok("sqlite3 run.gtally 'SELECT count(*) FROM processes' 'SELECT count(*) FROM "
                    "recordings' 'SELECT count(*) FROM devices' 'SELECT count(*) FROM samples'")
            .out,
        "1\n2\n3\n6\n");
}

static long peak_kib(const char *steps)
{
    return strtol(test_run_ok("eval \"$(gputally env records)\" && mock-work %s peak", steps).out,
                  NULL, 10);
}

START_TEST(memory_does_not_grow_with_events_or_labels)
{
    const long few = peak_kib("labelled:a:1:10000");
    ck_assert_int_lt(peak_kib("labelled:a:1:500000") - few, 2048);
}

START_TEST(labels_that_are_forgotten_are_still_one)
{
    test_run_ok(
        "gputally record -q -o run.gtally -- mock-work labelled:a:1:20000 labelled:b:1:20000");
    ck_assert_str_eq(test_run_ok("sqlite3 run.gtally 'SELECT count(*), min(n), max(n) FROM (SELECT "
                                 "count(*) n FROM samples GROUP BY label)'")
                         .out,
                     "20000|2|2\n");
}

START_TEST(deep_labels_count_towards_the_deepest)
{
    test_run_ok("gputally record -q -o run.gtally -- mock-work $(seq -f push:%%g 100) kernel:a:1");
    ck_assert_str_eq(
        test_run_ok(
            "sqlite3 run.gtally 'SELECT name FROM labels JOIN samples ON label = labels.id'")
            .out,
        "64\n");
}

START_TEST(env_sets_the_variables_and_keeps_the_users)
{
    const test_output output = test_run_ok(
        "export MOCK_LAYERS=/mine.so TWIN_HOOK=/theirs.so; eval \"$(gputally env records)\" && "
        "echo $MOCK_LAYERS $TWIN_HOOK && mock-work kernel:a:9");
    test_assert_contains(output.out, "/mock.so:/mine.so /theirs.so\n");
    test_assert_contains(output.err, "TWIN_HOOK already names /theirs.so");
    assert_column(test_report_rows("records"), "gpu.time", "9");
}

START_TEST(a_process_can_be_left_out)
{
    assert_column(test_stat_rows(NULL,
                                 "-- sh -c 'GPUTALLY_DISABLE=1 mock-work kernel:a:1; mock-work "
                                 "kernel:b:2'"),
                  "pipeline", "b");
}

START_TEST(notes_reach_the_user)
{
    test_assert_contains(test_run_ok("gputally stat -- mock-work warn:mind kernel:a:1").err,
                         "mind");
    test_run_refused(125, "dropped", "gputally stat -- mock-work fail:dropped kernel:a:1");
}

static const char *const faults[][2] = {{"queue", "a queue that its device lacks"},
                                        {"command", "a command that it never added"},
                                        {"pipeline", "a pipeline that it never added"},
                                        {"submit", "a submit that it never began"},
                                        {"times", "ends before it starts"}};

START_TEST(a_wrong_event_fails_the_run_and_spares_the_rest)
{
    char command[128];
    snprintf(command, sizeof command,
             "gputally stat --format json -o out.json -- mock-work copy:%s:1 kernel:a:8",
             faults[_i][0]);
    test_run_refused(125, faults[_i][1], command);
    assert_column(test_parse_rows(test_read_file("out.json")), "gpu.time", "8");
}

void add_reporting_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "reporting");
    tcase_add_test(tests, events_keep_their_kinds_labels_and_values);
    tcase_add_test(tests, a_submits_events_are_sorted_on_each_queue);
    tcase_add_test(tests, work_that_overlaps_is_busy_time_once);
    tcase_add_test(tests, in_a_trace_work_that_overlaps_has_lanes_of_its_own);
    tcase_add_test(tests, in_a_trace_a_label_spans_a_frames_submits);
    tcase_add_test(tests, events_may_come_in_any_order);
    tcase_add_test(tests, a_slow_first_use_is_not_taken_for_compiling);
    tcase_add_test(tests, threads_share_a_device);
    tcase_add_test(tests, by_submit_a_graph_may_be_one_event);
    tcase_add_test(tests, three_apis_are_one_process);
    if (!test_skip_if_sanitized("the program's memory", "the sanitizer holds freed memory"))
        tcase_add_test(tests, memory_does_not_grow_with_events_or_labels);
    tcase_add_test(tests, labels_that_are_forgotten_are_still_one);
    tcase_add_test(tests, deep_labels_count_towards_the_deepest);
    tcase_add_test(tests, env_sets_the_variables_and_keeps_the_users);
    tcase_add_test(tests, a_process_can_be_left_out);
    tcase_add_test(tests, notes_reach_the_user);
    tcase_add_loop_test(tests, a_wrong_event_fails_the_run_and_spares_the_rest, 0,
                        COUNT_OF(faults));
}
