/* GPU zones, with answers that follow from the work. */
#include "frame/gpu_fixture.h"
#include "simulated/use.h"
#include "support/drivers.h"

#include <stdlib.h>

START_TEST(puts_both_sides_on_one_clock)
{
    const test_enabling enabling = _i % 2 ? TEST_ENABLE_NOTHING : TEST_ENABLE_REQUIREMENTS;
    use_driver(_i / 2, enabling);
    start_profiler_on(host, false, DEFAULTS);
    for (int i = 0; i < 3; i++) {
        open_list(0);
        {
            GTALLY_ZONE(list, "outer");
            dispatch_in_zone("first", 50);
            GTALLY_GPU_ZONE_COPIED(list, "second");
            dispatch(50);
        }
        TEST_OK(gtally_zone_list_end, list);
        {
            GTALLY_CPU_ZONE("run");
            work_vk_run(host->vk, commands);
        }
        turn_frame();
    }
    const gtally_frame *frame = last_frame(GTALLY_SIDE_GPU);
    ck_assert_str_eq(outline(frame), "outer(first second)");
    ck_assert_uint_eq(gtally_frame_describe(frame)->number, 2);
    const gtally_zone_info *outer = zone_named(frame, "outer");
    ck_assert_double_gt(zone_named(frame, "first")->time_ns.number, 0);
    ck_assert_uint_le(zone_named(frame, "first")->end_ns, zone_named(frame, "second")->start_ns);
    ck_assert_double_eq(gtally_frame_describe(frame)->total_ns.number,
                        (double)(outer->end_ns - outer->start_ns));
    ck_assert_uint_eq(outer->flags, enabling == TEST_ENABLE_NOTHING ? GTALLY_ZONE_UNALIGNED : 0);

    enum { SLACK_NS = 200000 };
    const gtally_zone_info *run = zone_named(last_frame(GTALLY_SIDE_CPU), "run");
    if (!outer->flags)
        ck_assert(outer->start_ns + SLACK_NS > run->start_ns &&
                  outer->end_ns < run->end_ns + SLACK_NS);
    ck_assert_str_eq(host->log, "");
}
END_TEST

static void cross(const work_vk_target *target, bool entering)
{
    TEST_OK(gtally_zone_list_pause, list);
    if (entering)
        work_vk_begin_pass(commands, target, 0);
    else
        work_vk_end_pass(commands, target);
    TEST_OK(gtally_zone_list_resume, list, entering, entering ? target->view_mask : 0);
}

START_TEST(counts_in_nested_zones_and_across_render_passes)
{
    const uint32_t views = 1 + _i % 2;
    use_driver(_i / 2, views == 1 ? TEST_ENABLE_QUERIES : TEST_ENABLE_REQUIREMENTS);
    const work_vk_target *target =
        work_vk_create_target(host->vk, &(work_vk_target_options){.views = views});
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    start_profiler_on(
        host, true,
        (gtally_profiler_params){.flags = views == 1 ? GTALLY_PROFILER_DEBUG_LABELS : 0});
    open_list(GTALLY_ZONE_LIST_NESTED_COUNTERS);
    {
        GTALLY_GPU_ZONE(list, "scene");
        dispatch(1);
        dispatch_in_zone("cull", 2);
        cross(target, true);
        {
            GTALLY_GPU_ZONE(list, "walls");
            work_vk_draw(host->vk, commands, pipeline, 3, 1);
        }
        work_vk_draw(host->vk, commands, pipeline, 1, 1);
        cross(target, false);
        dispatch(4);
    }
    dispatch(100);
    const gtally_frame *frame = run_frame();
    ck_assert_str_eq(outline(frame), "scene(cull walls)");
    ck_assert_double_eq(number_of(frame, "cull", "compute.invocations"), 2 * GROUP);
    ck_assert_double_eq(number_of(frame, "scene", "compute.invocations"), 7 * GROUP);
    ck_assert_double_eq(number_of(frame, "walls", "samples.passed"), 3 * PIXELS * views);
    ck_assert_double_eq(number_of(frame, "scene", "samples.passed"), 4 * PIXELS * views);
    ck_assert_double_eq(number_of(frame, "scene", "gpu.time"),
                        zone_named(frame, "scene")->time_ns.number);
}
END_TEST

START_TEST(says_why_inner_zones_have_no_counters_by_default)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, DEFAULTS);
    open_list(0);
    {
        GTALLY_GPU_ZONE(list, "outer");
        dispatch_in_zone("inner", 2);
    }
    const gtally_frame *frame = run_frame();
    ck_assert_double_eq(number_of(frame, "outer", "compute.invocations"), 2 * GROUP);
    ck_assert_uint_eq(value_of(frame, "inner", "compute.invocations").missing,
                      GTALLY_MISSING_SCOPE);
    ck_assert_double_gt(number_of(frame, "inner", "gpu.time"), 0);
    test_assert_contains(host->log, "GTALLY_ZONE_LIST_NESTED_COUNTERS");
}
END_TEST

START_TEST(makes_a_secondarys_zones_children_of_the_open_one)
{
    use_driver(_i, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, DEFAULTS);
    VkCommandBuffer inner = commands =
        work_vk_begin_secondary(host->vk, VK_NULL_HANDLE, 0, NULL, 0);
    const gtally_zone_list secondary = list = begin_zone_list(inner, GTALLY_ZONE_LIST_SECONDARY);
    dispatch_in_zone("borrowed", 3);
    TEST_OK(gtally_zone_list_end, secondary);
    work_vk_end(inner);

    open_list(GTALLY_ZONE_LIST_NESTED_COUNTERS);
    {
        GTALLY_GPU_ZONE(list, "outer");
        dispatch_in_zone("before", 1);
        TEST_OK(gtally_zone_list_pause, list);
        vkCmdExecuteCommands(commands, 1, &inner);
        TEST_OK(gtally_zone_list_execute, list, secondary);
        TEST_OK(gtally_zone_list_resume, list, false, 0);
        dispatch_in_zone("after", 2);
    }
    const gtally_frame *frame = run_frame();
    ck_assert_str_eq(outline(frame), "outer(before borrowed after)");
    ck_assert_double_eq(number_of(frame, "borrowed", "compute.invocations"), 3 * GROUP);
    ck_assert_double_eq(number_of(frame, "after", "compute.invocations"), 2 * GROUP);
    ck_assert_uint_eq(value_of(frame, "outer", "compute.invocations").missing,
                      GTALLY_MISSING_SCOPE);
}
END_TEST

START_TEST(never_waits_for_a_frame_that_the_gpu_holds)
{
    use_driver(_i, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, (gtally_profiler_params){.max_frames_behind = 3});
    open_list(0);
    dispatch_in_zone("held", 1);
    TEST_OK(gtally_zone_list_end, list);
    work_vk_end(commands);
    VkSemaphore held = test_host_submit_held(host, commands);
    gtally_frame *none = NULL;
    for (int i = 0; i < 3; i++) {
        turn_frame();
        ck_assert_int_eq(gtally_profiler_read_frame(GTALLY_SIDE_GPU, &none, NULL),
                         GTALLY_NOT_READY);
    }
    turn_frame();
    ck_assert_uint_eq(gtally_frame_describe(last_frame(GTALLY_SIDE_GPU))->number, 3);
    test_assert_contains(host->log, "max_frames_behind");
    test_host_release(host, held);
    open_list(0);
    dispatch_in_zone("free", 1);
    ck_assert_double_gt(zone_named(run_frame(), "free")->time_ns.number, 0);
}
END_TEST

START_TEST(counts_the_zones_past_the_limit)
{
    enum { LIMIT = 150 };
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, (gtally_profiler_params){.max_gpu_zones = LIMIT});
    for (uint32_t extra = 0; extra <= 7; extra += 7) {
        open_list(0);
        dispatch_in_zone("lone", 1);
        TEST_OK(gtally_zone_list_end, list);
        work_vk_run(host->vk, commands);
        open_list(0);
        for (uint32_t i = 1; i < LIMIT + extra; i++) {
            GTALLY_GPU_ZONE(list, "many");
        }
        const gtally_frame_info *info = gtally_frame_describe(run_frame());
        ck_assert(info->zone_count == LIMIT && info->dropped_zones == extra);
        ck_assert_uint_eq(info->total_ns.missing, extra ? GTALLY_MISSING_OVERFLOW : 0);
    }
    test_assert_contains(host->log, "raise max_gpu_zones");
}
END_TEST

START_TEST(refuses_bad_handles_and_gives_an_unended_zone_no_time)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, (gtally_profiler_params){.flags = GTALLY_PROFILER_DEBUG_LABELS});
    open_list(0);
    dispatch_in_zone("discarded", 1);
    TEST_OK(gtally_zone_list_discard, list);
    const gtally_zone_list stale = list;
    open_list(0);
    ck_assert_int_eq(gtally_gpu_zone_begin(stale, "zone", 0), GTALLY_ERROR_ARGUMENT);
    ck_assert_int_eq(gtally_gpu_zone_begin(0, "zone", 0), GTALLY_ERROR_ARGUMENT);
    TEST_FAILS(GTALLY_ERROR_STATE, "not paused", gtally_zone_list_resume, list, false, 0);

    const gtally_zone first = gtally_gpu_zone_begin(list, "first", 0);
    const gtally_zone unended = gtally_gpu_zone_begin(list, "unended", 0);
    ck_assert_int_eq(gtally_gpu_zone_end(first), GTALLY_OK);
    ck_assert_int_eq(gtally_gpu_zone_end(first), GTALLY_ERROR_ARGUMENT);
    ck_assert_int_eq(gtally_gpu_zone_end(unended + 1000), GTALLY_ERROR_ARGUMENT);
    ck_assert_int_eq(gtally_cpu_zone_end(unended), GTALLY_ERROR_ARGUMENT);
    TEST_OK(gtally_zone_list_end, list);
    ck_assert_int_eq(gtally_gpu_zone_end(unended), GTALLY_ERROR_ARGUMENT);
    work_vk_run(host->vk, commands);
    turn_frame();
    const gtally_frame *frame = last_frame(GTALLY_SIDE_GPU);
    ck_assert_str_eq(outline(frame), "first unended");
    ck_assert_uint_eq(zone_named(frame, "first")->time_ns.missing, GTALLY_PRESENT);
    ck_assert_uint_eq(zone_named(frame, "unended")->time_ns.missing, GTALLY_MISSING_UNFINISHED);
    test_assert_contains(host->log, "error: gtally_gpu_zone_end: the zone has already ended");
    test_assert_contains(host->log, "warning: some GPU zones are unfinished");
}
END_TEST

START_TEST(records_nothing_while_switched_off)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, (gtally_profiler_params){.switched_off = GTALLY_SIDE_GPU});
    ck_assert_uint_eq(gtally_profiler_switched_on(), GTALLY_SIDE_CPU);
    open_list(0);
    TEST_OK(gtally_profiler_switch, GTALLY_SIDE_GPU, true);
    dispatch_in_zone("off", 1);
    ck_assert_str_eq(outline(run_frame()), "");
    open_list(0);
    dispatch_in_zone("on", 1);
    ck_assert_str_eq(outline(run_frame()), "on");
    ck_assert_str_eq(host->log, "");
}
END_TEST

/* More often than there can be lists. */
START_TEST(loses_no_list_to_a_switch_between_a_primary_and_its_secondary)
{
    enum { ROUNDS = 22, SECONDARIES = 200 };
    test_use_driver(0);
    create_host((test_host_options){0});
    start_profiler_on(host, false, (gtally_profiler_params){.max_frames_behind = 2});
    for (int round = 0; round < ROUNDS; round++) {
        TEST_OK(gtally_profiler_switch, GTALLY_SIDE_GPU, false);
        open_list(0);
        TEST_OK(gtally_profiler_switch, GTALLY_SIDE_GPU, true);
        for (int i = 0; i < SECONDARIES; i++) {
            VkCommandBuffer inner = work_vk_begin_secondary(host->vk, VK_NULL_HANDLE, 0, NULL, 0);
            const gtally_zone_list secondary = begin_zone_list(inner, GTALLY_ZONE_LIST_SECONDARY);
            TEST_OK(gtally_zone_list_end, secondary);
            work_vk_end(inner);
            vkCmdExecuteCommands(commands, 1, &inner);
            TEST_OK(gtally_zone_list_execute, list, secondary);
        }
        run_frame();
        open_list(0);
        dispatch_in_zone("on", 1);
        ck_assert_str_eq(outline(run_frame()), "on");
    }
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(allocates_nothing_in_a_steady_frame)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    const unsigned long at_first = count_allocations();
    start_profiler_on(host, true,
                      (gtally_profiler_params){.statistics_frames = 8, .run_path = "own.gtally"});
    unsigned long when_warm = 0;
    open_list(0);
    run_frame();
    /* Frames that nobody takes are kept for 64 more. */
    for (int frame = 0; frame < 80; frame++) {
        when_warm = frame == 70 ? count_allocations() : when_warm;
        reopen_list(GTALLY_ZONE_LIST_NESTED_COUNTERS);
        {
            GTALLY_ZONE_COPIED(list, "outer");
            for (int i = 0; i < 511; i++) {
                GTALLY_CPU_ZONE("many");
            }
            dispatch_in_zone("inner", 1);
        }
        run_frame();
        last_frame(GTALLY_SIDE_CPU);
        gtally_statistics statistics = {.struct_size = sizeof statistics};
        TEST_OK(gtally_profiler_statistics, GTALLY_SIDE_GPU, GTALLY_ZONE_TIME, &statistics);
    }
    ck_assert_uint_gt(when_warm, at_first);
    ck_assert_uint_eq(count_allocations(), when_warm);
}
END_TEST

START_TEST(times_exactly_with_a_fractional_period_and_a_narrow_clock)
{
    const char *const periods_fs[] = {"52083333", "416667"};
    setenv("GTALLY_SIM_PERIOD_FS", periods_fs[_i], 1);
    setenv("GTALLY_SIM_TIMESTAMP_BITS", "36", 1);
    setenv("GTALLY_SIM_START_TICKS", "0xffffffa00", 1);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000", 1);
    test_use_simulated_driver(true);
    create_host((test_host_options){0});
    start_profiler_on(host, false, DEFAULTS);
    open_list(0);
    for (int i = 0; i < 3; i++)
        dispatch_in_zone("step", 1);
    const gtally_frame *frame = run_frame();
    const double step_ns = strtod(periods_fs[_i], NULL) / 1000;
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(gtally_frame_zone(frame, i)->time_ns.number, step_ns, 0.01);
    ck_assert_double_eq_tol(gtally_frame_describe(frame)->total_ns.number, 3 * step_ns, 2);
}
END_TEST

START_TEST(says_that_a_device_has_no_clock)
{
    setenv("GTALLY_SIM_TIMESTAMP_BITS", "0", 1);
    test_use_simulated_driver(false);
    create_host((test_host_options){0});
    start_profiler_on(host, _i, DEFAULTS);
    open_list(0);
    dispatch_in_zone("zone", 2);
    const gtally_frame *frame = run_frame();
    ck_assert_uint_eq(zone_named(frame, "zone")->time_ns.missing, GTALLY_MISSING_UNSUPPORTED);
    if (_i)
        ck_assert_double_eq(number_of(frame, "zone", "compute.invocations"), 2 * GROUP);
}
END_TEST

START_TEST(gives_each_queue_a_lane)
{
    setenv("GTALLY_SIM_FAMILIES", "1", 1);
    test_use_simulated_driver(true);
    create_host((test_host_options){.every_family = true});
    start_profiler_on(host, true, DEFAULTS);
    const work_vk_buffer *buffer = work_vk_create_buffer(host->vk, 1 << 16);
    for (uint32_t family = 0; family < 3; family++) {
        commands = work_vk_begin(host->vk, work_vk_create_pool(host->vk, family), 0);
        const gtally_zone_list_params params = {
            .struct_size = sizeof params, .commands = commands, .queue_family = family};
        TEST_OK(gtally_zone_list_begin, &params, &list);
        {
            GTALLY_GPU_ZONE(list, "fill");
            vkCmdFillBuffer(commands, buffer->handle, 0, VK_WHOLE_SIZE, family);
        }
        TEST_OK(gtally_zone_list_end, list);
        work_vk_end(commands);
        work_vk_submit(host->vk->queues[family].handle, 1, &commands);
        WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    }
    turn_frame();
    const gtally_frame *frame = last_frame(GTALLY_SIDE_GPU);
    for (uint32_t family = 0; family < 3; family++) {
        ck_assert_uint_eq(gtally_frame_zone(frame, family)->lane, family << 16);
        ck_assert_double_gt(gtally_frame_zone(frame, family)->time_ns.number, 0);
    }
    ck_assert_str_eq(gtally_frame_zone(frame, 2)->lane_name, "queue 2.0");
}
END_TEST

/* That driver counts a sample's workgroups. */
START_TEST(takes_a_vendors_counters_if_they_fit_one_pass)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd("gfx11");
    create_host((test_host_options){.counters = _i ? "all" : "GPUBusyCycles"});
    if (_i) {
        const gtally_profiler_params params = {.struct_size = sizeof params,
                                               .adapter = host->adapter,
                                               .device = host->vk->device,
                                               .plan = host->plan};
        TEST_FAILS(GTALLY_ERROR_ARGUMENT, "choose fewer counters", gtally_profiler_start, &params);
        return;
    }
    start_profiler_on(host, true, DEFAULTS);
    for (uint32_t groups = 1; groups < 5; groups++) {
        open_list(GTALLY_ZONE_LIST_NESTED_COUNTERS);
        {
            GTALLY_GPU_ZONE(list, "outer");
            dispatch_in_zone("inner", groups);
            dispatch(10);
        }
        const gtally_frame *frame = run_frame();
        ck_assert_double_eq(number_of(frame, "inner", "GPUBusyCycles"), groups);
        ck_assert_double_eq(number_of(frame, "outer", "GPUBusyCycles"), groups + 10);
        ck_assert_uint_eq(zone_named(frame, "outer")->time_ns.quality, GTALLY_INFLATED);
    }
}
END_TEST

void add_gpu_tests(Suite *suite)
{
    const int drivers = test_driver_count();
    TCase *gpu = add_gpu_case(suite, "gpu");
    tcase_add_loop_test(gpu, puts_both_sides_on_one_clock, 0, 2 * drivers);
    tcase_add_loop_test(gpu, counts_in_nested_zones_and_across_render_passes, 0, 2 * drivers);
    tcase_add_test(gpu, says_why_inner_zones_have_no_counters_by_default);
    tcase_add_loop_test(gpu, makes_a_secondarys_zones_children_of_the_open_one, 0, drivers);
    tcase_add_loop_test(gpu, never_waits_for_a_frame_that_the_gpu_holds, 0, drivers);
    tcase_add_test(gpu, counts_the_zones_past_the_limit);
    tcase_add_test(gpu, refuses_bad_handles_and_gives_an_unended_zone_no_time);
    tcase_add_test(gpu, records_nothing_while_switched_off);
    tcase_add_test(gpu, loses_no_list_to_a_switch_between_a_primary_and_its_secondary);
    if (!test_skip_if_sanitized("counting allocations", "it replaces malloc"))
        tcase_add_test(gpu, allocates_nothing_in_a_steady_frame);
    if (test_on_gpu())
        return;
    tcase_add_loop_test(gpu, times_exactly_with_a_fractional_period_and_a_narrow_clock, 0, 2);
    tcase_add_loop_test(gpu, says_that_a_device_has_no_clock, 0, 2);
    tcase_add_test(gpu, gives_each_queue_a_lane);
    tcase_add_loop_test(gpu, takes_a_vendors_counters_if_they_fit_one_pass, 0, 2);
}
