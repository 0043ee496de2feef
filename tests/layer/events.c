/* Each event of each scenario, with its exact counts. */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <stdlib.h>

#include <stdio.h>

#define BY_EVENT "--by event -c " TIME_AND_COUNTS

#define DRAWS "load clear draw:1 draw:4 draw:3 draw:5 draw:2 store copy"
#define THREE_DRAWS "load draw:1 draw:2 draw:3 store copy"
#define SUSPENDED "dispatch:1 " THREE_DRAWS " dispatch:2"
#define GROWING \
    "dispatch:1 copy copy dispatch:2 copy copy dispatch:3 copy copy dispatch:4 copy copy " \
    "dispatch:5 copy copy"
#define DISPATCH_AND_DRAW "dispatch:2 load draw:1 store copy"

static const struct {
    const char *scenario;
    const char *events;
} answers[] = {
    {"dispatches", "dispatch:1 dispatch:24 dispatch:5 dispatch:7 dispatch:0"},
    {"draws", DRAWS},
    {"draws dynamic", DRAWS},
    {"buffer-transfers", "clear copy copy copy"},
    {"image-transfers", "clear resolve blit copy copy"},
    {"subpasses", "load draw:1 store draw:2 store draw:3 store copy"},
    {"suspended", SUSPENDED},
    {"suspended split count=2", SUSPENDED " " SUSPENDED},
    {"pass-secondaries count=2", THREE_DRAWS " " THREE_DRAWS},
    {"pass-secondaries dynamic", THREE_DRAWS},
    {"resubmitted", "dispatch:1 dispatch:2 dispatch:3 dispatch:4"},
    {"simultaneous", GROWING},
    {"secondary", "dispatch:1 dispatch:2 dispatch:3"},
    {"repeated-secondary", GROWING},
    {"unsubmitted", "dispatch:2"},
    {"rerecorded", "dispatch:1 dispatch:2 dispatch:3 dispatch:4 dispatch:5"},
    {"submit-calls", "dispatch:1 dispatch:2 dispatch:3 dispatch:4 dispatch:5 dispatch:6"},
    {"wait-before-signal", "dispatch:1 dispatch:2 dispatch:3"},
    {"own-timestamps", "dispatch:1 dispatch:2"},
    {"vulkan-1.0", DISPATCH_AND_DRAW},
    {"vulkan-1.1", DISPATCH_AND_DRAW},
    {"const-features", DISPATCH_AND_DRAW},
};

/* Any event may end within one tick of the one before, but not all of them. */
static void assert_all_timed(const json_t *rows)
{
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        ck_assert_double_ge(test_row_value(row, "gpu.time"), 0);
        ck_assert_double_lt(test_row_value(row, "gpu.time"), 60e9); /* the scenario's time limit */
    }
    ck_assert_double_gt(test_rows_sum(rows, "gpu.time"), 0);
}

START_TEST(counts_are_exact)
{
    const int variant = start_variant(_i, COUNT_OF(answers));
    const json_t *rows = measure(BY_EVENT, answers[variant].scenario);
    assert_events(rows, answers[variant].events, TARGET_PIXELS);
    assert_all_timed(rows);
}

/* On lavapipe commands copy the results. Under another driver's name the host reads them. */
START_TEST(counts_are_exact_when_the_host_reads)
{
    test_use_simulated_driver(true);
    setenv("GTALLY_SIM_DRIVER_ID", "4", 1);
    test_output output;
    const json_t *rows = test_stat_rows(&output, BY_EVENT " --allow-inflated -- known-work %s",
                                        answers[_i].scenario);
    test_assert_no_violation(output.err);
    assert_events(rows, answers[_i].events, TARGET_PIXELS);
    assert_all_timed(rows);
}

/* Without this, the silence of the validation layer in all other tests would prove nothing. */
START_TEST(validation_listens_beneath_the_layer)
{
    start_variant(_i, 1);
    const test_output output =
        test_run_ok("VK_LOADER_DEBUG=layer gputally stat -c gpu.time -- known-work invalid");
    test_assert_contains(output.out, "Validation Error");

    test_assert_contains(output.err, "vkCreateDevice layer callstack");
    const char *stack = strstr(output.err, "vkCreateDevice layer callstack");
    const char *ours = strcasestr(stack, "gputally");
    const char *validation = strstr(stack, "VK_LAYER_KHRONOS_validation");
    ck_assert_msg(ours && validation && ours < validation, "%.3000s", stack);
}

START_TEST(events_name_their_commands)
{
    static const char *const commands[] = {"vkCmdBeginRenderPass",
                                           "vkCmdClearAttachments",
                                           "vkCmdDraw",
                                           "vkCmdDraw",
                                           "vkCmdDrawIndexed",
                                           "vkCmdDrawIndirect",
                                           "vkCmdDrawIndexedIndirect",
                                           "vkCmdEndRenderPass",
                                           "vkCmdCopyImageToBuffer"};
    start_variant(_i, 1);
    const json_t *rows = measure("--by event -c gpu.time", "draws");
    assert_row_count(rows, COUNT_OF(commands));
    for (int i = 0; i < COUNT_OF(commands); i++)
        ck_assert_str_eq(test_row_text(json_array_get(rows, i), "command"), commands[i]);
    assert_row_count(test_rows_with(rows, "pipeline", "paint"), 5);
}

static const struct {
    const char *scenario;
    int views;
} multiviews[] = {{"multiview", 2},
                  {"multiview dynamic views=3", 3},
                  {"multiview secondary views=3", 3},
                  {"multiview dynamic secondary", 2}};

/* Drivers may count vertices once or once a view, so only samples have a known answer. */
START_TEST(multiview_counts_every_view)
{
    const int variant = start_variant(_i, COUNT_OF(multiviews));
    const json_t *rows = measure(BY_EVENT, multiviews[variant].scenario);
    assert_row_count(rows, 7);
    for (int triangles = 1; triangles <= 3; triangles++)
        assert_value(json_array_get(rows, triangles), "samples.passed",
                     triangles * multiviews[variant].views * TARGET_PIXELS);
    assert_event(json_array_get(rows, 6), "dispatch:1", 0);
    assert_all_timed(rows);
}

START_TEST(long_buffer_is_exact)
{
    start_variant(_i, 1);
    const json_t *rows = measure(BY_EVENT, "long-buffer count=1500");
    assert_row_count(rows, 1500);
    for (int i = 0; i < 1500; i++)
        assert_value(json_array_get(rows, i), "compute.invocations",
                     (1 + i % 4) * GROUP_INVOCATIONS);
    assert_all_timed(rows);
}

/* Queries cannot be reset inside a pass, so this needs more of them than could be foreseen. */
START_TEST(long_pass_is_exact)
{
    enum { DRAW_COUNT = 700, PIXELS = 8 * 8 };
    const int views = 1 + 2 * start_variant(_i, 2);
    char scenario[64];
    snprintf(scenario, sizeof scenario, "long-pass count=%d views=%d", DRAW_COUNT, views);
    const json_t *draws = test_rows_with(measure(BY_EVENT, scenario), "kind", "draw");
    assert_row_count(draws, DRAW_COUNT);
    for (int i = 0; i < DRAW_COUNT; i++)
        assert_value(json_array_get(draws, i), "samples.passed", (1 + i % 2) * PIXELS * views);
    assert_all_timed(draws);
}

START_TEST(secondary_reused_in_a_pass_is_listed_as_missing)
{
    const bool dynamic = start_variant(_i, 2);
    const json_t *rows =
        measure(BY_EVENT, dynamic ? "pass-secondaries reused dynamic" : "pass-secondaries reused");
    const json_t *draws = test_rows_with(rows, "kind", "draw");
    assert_row_count(draws, 4);
    assert_event(json_array_get(draws, 0), "draw:1", TARGET_PIXELS);
    assert_event(json_array_get(draws, 1), "draw:2", TARGET_PIXELS);
    for (int i = 2; i < 4; i++) {
        assert_missing(json_array_get(draws, i), "gpu.time", "reused");
        assert_missing(json_array_get(draws, i), "samples.passed", "reused");
    }
}

START_TEST(yields_to_own_statistics)
{
    start_variant(_i, 1);
    const json_t *rows = measure(BY_EVENT, "own-statistics");
    assert_row_count(rows, 4);
    assert_event(json_array_get(rows, 0), "dispatch:1", 0);
    assert_missing(json_array_get(rows, 1), "compute.invocations", "conflict");
    assert_missing(json_array_get(rows, 2), "compute.invocations", "conflict");
    assert_event(json_array_get(rows, 3), "dispatch:4", 0);
    assert_all_timed(rows);
}

START_TEST(yields_to_own_occlusion)
{
    const bool around = start_variant(_i, 2);
    const json_t *rows = measure(BY_EVENT, around ? "own-occlusion around" : "own-occlusion");
    assert_row_count(rows, 6);
    for (int triangles = 1; triangles <= 3; triangles++) {
        const json_t *row = json_array_get(rows, triangles);
        assert_value(row, "input.primitives", triangles);
        if (around || triangles == 2)
            assert_missing(row, "samples.passed", "conflict");
        else
            assert_value(row, "samples.passed", triangles * TARGET_PIXELS);
    }
    assert_all_timed(rows);
}

/* Lavapipe 22.3 crashes if a query begins after constants went to a stage with no pipeline. Given
 * a pipeline that takes none, it and 25.0 lose them, and the draw paints another colour. */
START_TEST(push_constants_for_all_stages_do_no_harm)
{
    start_variant(_i, 1);
    const json_t *rows = measure(BY_EVENT, "push-to-all");
    assert_value(test_row_with(rows, "kind", "dispatch"), "compute.invocations",
                 2 * GROUP_INVOCATIONS);
    assert_value(test_row_with(rows, "kind", "draw"), "input.vertices", 3);
    assert_value(test_row_with(rows, "kind", "draw"), "samples.passed", TARGET_PIXELS);
    assert_all_timed(rows);
}

START_TEST(every_queue_is_followed)
{
    start_variant(_i, 1);
    const json_t *rows = measure(BY_EVENT, "queues");
    const json_t *dispatches = test_rows_with(rows, "kind", "dispatch");
    char counts[64];
    snprintf(counts, sizeof counts, "fills %zu\ndispatches %zu\n",
             json_array_size(test_rows_with(rows, "kind", "clear")), json_array_size(dispatches));
    const char *printed = test_run_ok("known-work queues").out;
    test_assert_contains(printed, counts);

    size_t index;
    const json_t *row;
    json_array_foreach (dispatches, index, row)
        assert_value(row, "compute.invocations", GROUP_INVOCATIONS);
    assert_all_timed(dispatches);
}

/* Lavapipe's reads wait for all work, which that scenario holds back. */
static int first_to_wait(void)
{
    int index = 0;
    while (strcmp(answers[index].scenario, "wait-before-signal") != 0)
        index++;
    return index;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-events");
    if (!test_on_gpu()) {
        add_on_each_driver(suite, "validation", validation_listens_beneath_the_layer, 1);
        tcase_add_loop_test(test_add_case(suite, "host-reads"),
                            counts_are_exact_when_the_host_reads, 0, first_to_wait());
    }
    add_on_each_driver(suite, "counts", counts_are_exact, COUNT_OF(answers));
    add_on_each_driver(suite, "commands", events_name_their_commands, 1);
    add_on_each_driver(suite, "multiview", multiview_counts_every_view, COUNT_OF(multiviews));
    add_on_each_driver(suite, "long-buffer", long_buffer_is_exact, 1);
    add_on_each_driver(suite, "long-pass", long_pass_is_exact, 2);
    add_on_each_driver(suite, "reused", secondary_reused_in_a_pass_is_listed_as_missing, 2);
    add_on_each_driver(suite, "own-statistics", yields_to_own_statistics, 1);
    add_on_each_driver(suite, "own-occlusion", yields_to_own_occlusion, 2);
    add_on_each_driver(suite, "push-constants", push_constants_for_all_stages_do_no_harm, 1);
    add_on_each_driver(suite, "queues", every_queue_is_followed, 1);
    return suite;
}
