/* Secondaries that are executed many times, and counters around them. */
#include "frame/gpu_fixture.h"
#include "support/drivers.h"

static const work_vk_target *target;
static VkPipeline pipeline;

typedef struct secondary {
    VkCommandBuffer commands;
    gtally_zone_list list;
} secondary;

static void start(int driver)
{
    use_driver(driver, TEST_ENABLE_REQUIREMENTS);
    target = work_vk_create_target(host->vk, &(work_vk_target_options){.dynamic = true});
    pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    start_profiler_on(host, true, DEFAULTS);
}

/* Two triangles in a zone, and one after it. */
static secondary record_draws(uint32_t flags)
{
    secondary made = {work_vk_begin_secondary(host->vk, VK_NULL_HANDLE, 0, target, 0), 0};
    made.list = begin_zone_list(made.commands, GTALLY_ZONE_LIST_SECONDARY |
                                                   GTALLY_ZONE_LIST_IN_RENDER_PASS | flags);
    {
        GTALLY_GPU_ZONE(made.list, "chunk");
        work_vk_draw(host->vk, made.commands, pipeline, 2, 1);
    }
    work_vk_draw(host->vk, made.commands, pipeline, 1, 1);
    TEST_OK(gtally_zone_list_end, made.list);
    work_vk_end(made.commands);
    return made;
}

static void execute_in_pass(secondary inner)
{
    work_vk_barrier(commands);
    work_vk_begin_pass(commands, target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands, 1, &inner.commands);
    TEST_OK(gtally_zone_list_execute, list, inner.list);
    work_vk_end_pass(commands, target);
}

START_TEST(gives_a_cached_secondarys_zones_in_each_frame)
{
    start(_i);
    const secondary cached = record_draws(0);
    commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
    work_vk_end(commands);
    for (int i = 0; i < 5; i++) {
        const bool is_on = i != 2;
        TEST_OK(gtally_profiler_switch, GTALLY_SIDE_GPU, is_on);
        reopen_list(0);
        execute_in_pass(cached);
        const gtally_frame *frame = run_frame();
        ck_assert_str_eq(outline(frame), is_on ? "chunk" : "");
        if (is_on)
            ck_assert_double_eq(number_of(frame, "chunk", "samples.passed"), 2 * PIXELS);
    }
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(adds_a_secondarys_counts_to_the_zones_around_it)
{
    start(_i);
    const secondary first = record_draws(0);
    const secondary second = record_draws(0);
    open_list(GTALLY_ZONE_LIST_NESTED_COUNTERS);
    {
        GTALLY_GPU_ZONE(list, "scene");
        dispatch_in_zone("cull", 4);
        GTALLY_GPU_ZONE(list, "main");
        TEST_OK(gtally_zone_list_pause, list);
        execute_in_pass(first);
        execute_in_pass(second);
        TEST_OK(gtally_zone_list_resume, list, false, 0);
    }
    const gtally_frame *frame = run_frame();
    ck_assert_str_eq(outline(frame), "scene(cull main(chunk chunk))");
    ck_assert_double_eq(number_of(frame, "scene", "compute.invocations"), 4 * GROUP);
    ck_assert_double_eq(number_of(frame, "scene", "samples.passed"), 6 * PIXELS);
    ck_assert_double_eq(number_of(frame, "main", "compute.invocations"), 0);
    ck_assert_double_eq(number_of(frame, "main", "samples.passed"), 6 * PIXELS);
    ck_assert_double_eq(number_of(frame, "chunk", "samples.passed"), 2 * PIXELS);
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(keeps_queries_away_from_secondaries_with_no_pause)
{
    start(_i);
    for (int i = 0; i < 3; i++) {
        const secondary inner = record_draws(0);
        open_list(0);
        dispatch_in_zone("cull", 4);
        {
            GTALLY_GPU_ZONE(list, "main");
            execute_in_pass(inner);
        }
        const gtally_frame *frame = run_frame();
        ck_assert_str_eq(outline(frame), "cull main(chunk)");
        ck_assert_double_eq(number_of(frame, "chunk", "samples.passed"), 2 * PIXELS);
        ck_assert_double_gt(number_of(frame, "main", "gpu.time"), 0);
        ck_assert_uint_eq(value_of(frame, "main", "samples.passed").missing, GTALLY_MISSING_SCOPE);
        if (i > 0)
            ck_assert_double_eq(number_of(frame, "cull", "compute.invocations"), 4 * GROUP);
    }
    test_assert_contains(host->log, "GTALLY_ZONE_LIST_NESTED_COUNTERS");
}
END_TEST

START_TEST(measures_each_execution_in_a_primary_only_if_it_can_save_them)
{
    const bool pauses = _i;
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, DEFAULTS);
    VkCommandBuffer inner = commands = work_vk_begin_secondary(
        host->vk, VK_NULL_HANDLE, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL, 0);
    const gtally_zone_list cached = list =
        begin_zone_list(inner, GTALLY_ZONE_LIST_SECONDARY | GTALLY_ZONE_LIST_REUSABLE);
    dispatch_in_zone("step", 3);
    close_list();
    open_list(0);
    for (int i = 0; i < 2; i++) {
        if (pauses)
            TEST_OK(gtally_zone_list_pause, list);
        vkCmdExecuteCommands(commands, 1, &inner);
        TEST_OK(gtally_zone_list_execute, list, cached);
        if (pauses)
            TEST_OK(gtally_zone_list_resume, list, false, 0);
    }
    const gtally_frame *frame = run_frame();
    ck_assert_str_eq(outline(frame), "step step");
    const gtally_zone_info *first = gtally_frame_zone(frame, 0);
    const gtally_zone_info *second = gtally_frame_zone(frame, 1);
    ck_assert_uint_eq(first->time_ns.missing, pauses ? GTALLY_PRESENT : GTALLY_MISSING_REUSED);
    ck_assert_uint_le(first->end_ns, second->start_ns);
    ck_assert_double_eq(second->values[test_host_counter(host, "compute.invocations")].number,
                        3 * GROUP);
    ck_assert(!strstr(host->log, "ran again") == pauses);
}
END_TEST

START_TEST(warns_of_a_secondary_that_no_list_executed)
{
    start(0);
    record_draws(0);
    ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
    test_assert_contains(host->log, "call gtally_zone_list_execute");
}
END_TEST

/* Nothing may come between the two halves, so the second buffer delivers the first one's results.
 */
START_TEST(follows_a_render_pass_that_is_suspended_between_primaries)
{
    use_driver(_i, TEST_ENABLE_REQUIREMENTS);
    target = work_vk_create_target(host->vk, &(work_vk_target_options){.dynamic = true});
    pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    start_profiler_on(host, false, DEFAULTS);
    VkCommandBuffer halves[2];
    gtally_zone_list lists[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
        work_vk_begin_pass(halves[i], target,
                           i ? VK_RENDERING_RESUMING_BIT : VK_RENDERING_SUSPENDING_BIT);
        lists[i] = begin_zone_list(halves[i], GTALLY_ZONE_LIST_IN_RENDER_PASS |
                                                  (i ? 0 : GTALLY_ZONE_LIST_SECONDARY));
        if (i)
            TEST_OK(gtally_zone_list_execute, lists[1], lists[0]);
        {
            GTALLY_GPU_ZONE_COPIED(lists[i], i ? "second" : "first");
            work_vk_draw(host->vk, halves[i], pipeline, 1, 1);
        }
        if (!i)
            TEST_OK(gtally_zone_list_end, lists[0]);
        work_vk_end_pass(halves[i], target);
        if (i)
            TEST_OK(gtally_zone_list_end, lists[1]);
        work_vk_end(halves[i]);
    }
    work_vk_submit(host->vk->queue, 2, halves);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
    turn_frame();
    const gtally_frame *frame = last_frame(GTALLY_SIDE_GPU);
    ck_assert_str_eq(outline(frame), "first second");
    ck_assert_uint_eq(gtally_frame_describe(frame)->total_ns.missing, GTALLY_PRESENT);
}
END_TEST

void add_secondary_tests(Suite *suite)
{
    const int drivers = test_driver_count();
    TCase *tests = add_gpu_case(suite, "secondaries");
    tcase_add_loop_test(tests, gives_a_cached_secondarys_zones_in_each_frame, 0, drivers);
    tcase_add_loop_test(tests, adds_a_secondarys_counts_to_the_zones_around_it, 0, drivers);
    tcase_add_loop_test(tests, keeps_queries_away_from_secondaries_with_no_pause, 0, drivers);
    tcase_add_loop_test(tests, measures_each_execution_in_a_primary_only_if_it_can_save_them, 0, 2);
    tcase_add_test(tests, warns_of_a_secondary_that_no_list_executed);
    tcase_add_loop_test(tests, follows_a_render_pass_that_is_suspended_between_primaries, 0,
                        drivers);
}
