/* Labels, pipelines, frames and totals, however finely the work was sampled. */
#include "layer/known_answers.h"

#include <stdio.h>

static const char *const samplings[] = {"event", "label", "submit"};

static json_t *measure_sampled(const char *sampling, const char *by, const char *scenario)
{
    char options[256];
    snprintf(options, sizeof options, "--sample %s --by %s -c " TIME_AND_COUNTS, sampling, by);
    return measure(options, scenario);
}

static void assert_groups(const json_t *rows, const char *key, const char *text, int groups)
{
    assert_value(test_row_with(rows, key, text), "compute.invocations", groups * GROUP_INVOCATIONS);
}

static const struct {
    const char *scenario;
    int events;
    int groups;
    int triangles;
} totals[] = {
    {"draws", 9, 0, 15},
    {"subpasses", 8, 0, 6},
    {"suspended split count=2", 16, 6, 12},
    {"pass-secondaries", 6, 0, 6},
    {"pass-labels dynamic", 7, 0, 10},
    {"simultaneous", 15, 15, 0},
    {"repeated-secondary", 15, 15, 0},
    {"submit-calls", 6, 21, 0},
    {"labels", 9, 45, 0},
    {"steady-frames count=3", 15, 6, 3},
};

START_TEST(totals_do_not_depend_on_sampling)
{
    const int variant = start_variant(_i, COUNT_OF(totals));
    for (int i = 0; i < COUNT_OF(samplings); i++) {
        const json_t *rows = measure_sampled(samplings[i], "total", totals[variant].scenario);
        assert_row_count(rows, 1);
        const json_t *total = json_array_get(rows, 0);
        ck_assert_int_eq(row_integer(total, "events"), totals[variant].events);
        ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
        if (totals[variant].groups)
            assert_value(total, "compute.invocations", totals[variant].groups * GROUP_INVOCATIONS);
        if (totals[variant].triangles) {
            assert_value(total, "input.primitives", totals[variant].triangles);
            assert_value(total, "samples.passed", totals[variant].triangles * TARGET_PIXELS);
        }
    }
}

START_TEST(events_carry_their_labels)
{
    static const char *const labels[] = {
        "",      "Scene", "Scene/Shadows", "Scene/Shadows", "Scene/Light",
        "Scene", "Post",  "Post",          "Post"};
    start_variant(_i, 1);
    const json_t *rows = measure("--by event -c compute.invocations", "labels");
    assert_row_count(rows, COUNT_OF(labels));
    for (int i = 0; i < COUNT_OF(labels); i++)
        ck_assert_str_eq(test_row_text(json_array_get(rows, i), "label"), labels[i]);
}

START_TEST(labels_include_their_children)
{
    const json_t *rows = measure_sampled(samplings[start_variant(_i, 2)], "label", "labels");
    assert_groups(rows, "label", "Scene", 2 + 3 + 4 + 5 + 6);
    assert_groups(rows, "label", "Scene/Shadows", 3 + 4);
    assert_groups(rows, "label", "Scene/Light", 5);
    assert_groups(rows, "label", "Post", 7 + 8 + 9);
    assert_groups(rows, "label", "", 1);
    assert_row_count(rows, 5);
}

START_TEST(queue_labels_hold_buffer_labels)
{
    const json_t *rows = measure_sampled(samplings[start_variant(_i, 2)], "label", "queue-labels");
    assert_groups(rows, "label", "Upload", 1 + 2);
    assert_groups(rows, "label", "Upload/Decode", 2);
    assert_groups(rows, "label", "", 3);
}

START_TEST(an_empty_label_is_not_the_unlabelled_work)
{
    const json_t *rows = measure_sampled(samplings[start_variant(_i, 1)], "label", "empty-label");
    assert_groups(rows, "label", "(unnamed)", 1);
    assert_groups(rows, "label", "", 2);
}

START_TEST(labels_cross_pass_edges)
{
    const json_t *rows = measure_sampled(samplings[start_variant(_i, 2)], "label", "pass-labels");
    assert_value(test_row_with(rows, "label", "Outer"), "samples.passed", 1 * TARGET_PIXELS);
    assert_value(test_row_with(rows, "label", "Inner"), "samples.passed", 5 * TARGET_PIXELS);
    assert_value(test_row_with(rows, "label", "Late"), "samples.passed", 4 * TARGET_PIXELS);
}

START_TEST(submits_are_calls)
{
    const json_t *rows = measure_sampled(samplings[start_variant(_i, 3)], "submit", "submit-calls");
    assert_row_count(rows, 2);
    assert_value(json_array_get(rows, 0), "compute.invocations", (1 + 2 + 3) * GROUP_INVOCATIONS);
    assert_value(json_array_get(rows, 1), "compute.invocations", (4 + 5 + 6) * GROUP_INVOCATIONS);
    ck_assert_int_eq(row_integer(json_array_get(rows, 1), "submit"), 2);
}

START_TEST(markers_end_frames)
{
    const char *scenario = start_variant(_i, 2) ? "frames count=4 queue" : "frames count=4";
    const json_t *rows = measure("--by frame -c compute.invocations", scenario);
    assert_row_count(rows, 4);
    for (int frame = 0; frame < 4; frame++) {
        const json_t *row = json_array_get(rows, frame);
        ck_assert_int_eq(row_integer(row, "frame"), frame);
        assert_value(row, "compute.invocations", (frame + 1) * GROUP_INVOCATIONS);
    }
}

static const char *pipeline_of(const json_t *rows, size_t event)
{
    return test_row_text(json_array_get(rows, event), "pipeline");
}

START_TEST(pipelines_go_by_name_or_hash)
{
    start_variant(_i, 1);
    const json_t *rows = measure("--by event -c compute.invocations", "pipelines");
    ck_assert_str_eq(pipeline_of(rows, 0), "blur");
    ck_assert_str_eq(pipeline_of(rows, 1), "late");
    ck_assert_str_ne(pipeline_of(rows, 2), "");
    ck_assert_str_ne(pipeline_of(rows, 2), pipeline_of(rows, 3));
    ck_assert_str_eq(pipeline_of(rows, 2), pipeline_of(rows, 4));

    const json_t *another_run = measure("--by pipeline -c compute.invocations", "pipelines");
    assert_row_count(another_run, 4);
    assert_groups(another_run, "pipeline", pipeline_of(rows, 2), 3 + 5);
    assert_groups(another_run, "pipeline", pipeline_of(rows, 3), 4);
}

START_TEST(threads_keep_their_own_work)
{
    start_variant(_i, 1);
    const json_t *rows = measure("--by event -c compute.invocations", "threads");
    assert_row_count(rows, 80);
    for (int thread = 1; thread <= 8; thread++) {
        char name[32];
        snprintf(name, sizeof name, "thread %d", thread);
        const json_t *own = test_rows_with(test_rows_with(rows, "label", name), "pipeline", name);
        assert_row_count(own, 10);
        for (int i = 0; i < 10; i++)
            assert_value(json_array_get(own, i), "compute.invocations", thread * GROUP_INVOCATIONS);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-groups");
    add_on_each_driver(suite, "totals", totals_do_not_depend_on_sampling, COUNT_OF(totals));
    add_on_each_driver(suite, "event-labels", events_carry_their_labels, 1);
    add_on_each_driver(suite, "label-tree", labels_include_their_children, 2);
    add_on_each_driver(suite, "queue-labels", queue_labels_hold_buffer_labels, 2);
    add_on_each_driver(suite, "empty-label", an_empty_label_is_not_the_unlabelled_work, 1);
    add_on_each_driver(suite, "pass-labels", labels_cross_pass_edges, 2);
    add_on_each_driver(suite, "submits", submits_are_calls, 3);
    add_on_each_driver(suite, "frames", markers_end_frames, 2);
    add_on_each_driver(suite, "pipelines", pipelines_go_by_name_or_hash, 1);
    add_on_each_driver(suite, "threads", threads_keep_their_own_work, 1);
    return suite;
}
