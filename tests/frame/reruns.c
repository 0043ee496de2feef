/* Command buffers that are recorded once and submitted many times, and reading each frame once. */
#include "frame/gpu_fixture.h"
#include "simulated/use.h"
#include "support/drivers.h"

#include <stdlib.h>

enum { BUFFERS = 3 };

static VkCommandBuffer kept[BUFFERS];
static gtally_zone_list kept_lists[BUFFERS];

/* Buffer i dispatches i + 1 groups. */
static void record_kept(uint32_t flags)
{
    for (uint32_t i = 0; i < BUFFERS; i++) {
        open_list(flags);
        dispatch_in_zone("kept", i + 1);
        close_list();
        kept[i] = commands;
        kept_lists[i] = list;
    }
}

static void assert_next_has_kept(uint64_t number, uint32_t buffer, uint32_t flags)
{
    const gtally_frame *frame = next_frame();
    ck_assert_ptr_nonnull(frame);
    ck_assert_uint_eq(gtally_frame_describe(frame)->number, number);
    ck_assert_str_eq(outline(frame), "kept");
    ck_assert_double_eq(number_of(frame, "kept", "compute.invocations"), (buffer + 1) * GROUP);
    ck_assert_double_gt(zone_named(frame, "kept")->time_ns.number, 0);
    ck_assert_uint_eq(zone_named(frame, "kept")->flags & GTALLY_ZONE_FRAME_INFERRED, flags);
}

START_TEST(finds_the_runs_of_buffers_recorded_before_the_first_frame)
{
    use_driver(_i / 2, _i % 2 ? TEST_ENABLE_QUERIES : TEST_ENABLE_REQUIREMENTS);
    const gtally_profiler_params params = {.struct_size = sizeof params,
                                           .adapter = host->adapter,
                                           .device = host->vk->device,
                                           .plan = host->plan,
                                           .device_info = &host->device_info};
    TEST_OK(gtally_profiler_start, &params);
    record_kept(0);
    for (uint32_t number = 0; number < 3 * BUFFERS; number++) {
        ck_assert_int_eq(gtally_profiler_begin_frame(NULL), GTALLY_OK);
        ck_assert_int_eq(gtally_profiler_end_frame(NULL), GTALLY_OK);
        ck_assert_ptr_null(next_frame());
        /* As if the GPU came to it only now. */
        run_again(kept[number % BUFFERS]);
        assert_next_has_kept(number, number % BUFFERS, GTALLY_ZONE_FRAME_INFERRED);
    }
    ck_assert_str_eq(host->log, "");
}
END_TEST

/* The GPU starts nothing until all the frames of a round have ended. */
START_TEST(puts_each_announced_run_in_its_own_frame)
{
    use_driver(_i / 2, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, DEFAULTS);
    record_kept(_i % 2 ? GTALLY_ZONE_LIST_REUSABLE : 0);
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t i = BUFFERS; i-- > 0;) {
            TEST_OK(gtally_zone_list_submit, kept_lists[i]);
            turn_frame();
        }
        ck_assert_ptr_null(next_frame());
        for (uint32_t i = BUFFERS; i-- > 0;)
            run_again(kept[i]);
        for (uint32_t i = 0; i < BUFFERS; i++)
            assert_next_has_kept(round * BUFFERS + i, BUFFERS - 1 - i, 0);
    }
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(keeps_a_buffers_queries_from_those_recorded_beside_it)
{
    use_scripted_clock();
    start_profiler_on(host, true, DEFAULTS);
    open_list(0);
    {
        GTALLY_GPU_ZONE(list, "kept");
        dispatch(5);
        dispatch(5);
    }
    run_frame();
    VkCommandBuffer old = commands;
    for (int i = 0; i < 5; i++) {
        open_list(0);
        dispatch_in_zone("fresh", 1);
        run_again(old);
        const gtally_frame *frame = run_frame();
        ck_assert_str_eq(outline(frame), "fresh kept");
        ck_assert_double_eq(zone_named(frame, "kept")->time_ns.number, 2 * DISPATCH_NS);
        ck_assert_double_eq(zone_named(frame, "fresh")->time_ns.number, DISPATCH_NS);
        ck_assert_double_eq(number_of(frame, "kept", "compute.invocations"), 10 * GROUP);
    }
}
END_TEST

START_TEST(says_that_a_run_was_overwritten_unless_each_is_announced)
{
    const bool announces = _i;
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, DEFAULTS);
    open_list(0);
    dispatch_in_zone("twice", 1);
    close_list();
    for (int i = 0; i < 2; i++) {
        if (announces)
            TEST_OK(gtally_zone_list_submit, list);
        run_again(commands);
    }
    turn_frame();
    uint32_t timed = 0;
    uint32_t overwritten = 0;
    turn_frame();
    for (const gtally_frame *frame; (frame = next_frame());) {
        const gtally_zone_info *zone;
        for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++) {
            timed += zone->time_ns.missing == GTALLY_PRESENT;
            overwritten += zone->time_ns.missing == GTALLY_MISSING_REUSED;
        }
    }
    ck_assert(timed == 1U + announces && overwritten == !announces);
    ck_assert(!strstr(host->log, "gtally_zone_list_submit") == announces);
}
END_TEST

static uint32_t count_copies_of_queries(void)
{
    return (uint32_t)strtoul(test_run("grep -ci copyquery commands.log").out, NULL, 10);
}

/* The host reads a buffer's timestamps itself once that has a habit of running once. The driver
 * must not be lavapipe, whose reads wait. */
START_TEST(reads_pools_directly_and_still_follows_a_change_of_habit)
{
    enum { HABIT = 10, MORE_THAN_A_BLOCK = 140 };
    setenv("GTALLY_SIM_DRIVER_ID", "4", 1);
    setenv("GTALLY_SIM_LOG", "commands.log", 1);
    use_scripted_clock();
    start_profiler_on(host, false, DEFAULTS);
    work_vk_end(commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0));
    for (uint32_t number = 0; number <= HABIT + 1; number++) {
        const uint32_t copies = count_copies_of_queries();
        const uint32_t zones = number == HABIT ? MORE_THAN_A_BLOCK : 2;
        reopen_list(0);
        for (uint32_t i = 0; i < zones; i++)
            dispatch_in_zone("step", 1);
        const gtally_frame_info *info = gtally_frame_describe(run_frame());
        ck_assert(info->zone_count == zones && !info->total_ns.missing);
        ck_assert_double_eq(info->total_ns.number, zones * DISPATCH_NS);
        ck_assert((count_copies_of_queries() > copies) == (number < 8 || number == HABIT));
    }
    for (int i = 0; i < 2; i++) {
        run_again(commands);
        turn_frame();
        ck_assert_double_eq(gtally_frame_describe(last_frame(GTALLY_SIDE_GPU))->total_ns.number,
                            2 * DISPATCH_NS);
    }
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(ignores_a_kept_buffers_runs_while_switched_off)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, DEFAULTS);
    record_kept(GTALLY_ZONE_LIST_REUSABLE);
    for (int i = 0; i < 4; i++) {
        TEST_OK(gtally_profiler_switch, GTALLY_SIDE_GPU, i % 2);
        TEST_OK(gtally_zone_list_submit, kept_lists[0]);
        run_again(kept[0]);
        turn_frame();
        ck_assert_str_eq(outline(last_frame(GTALLY_SIDE_GPU)), i % 2 ? "kept" : "");
    }
}
END_TEST

START_TEST(warns_of_a_buffer_that_runs_after_its_list_was_discarded)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, DEFAULTS);
    open_list(0);
    dispatch_in_zone("discarded", 1);
    run_frame();
    VkCommandBuffer old = commands;
    TEST_OK(gtally_zone_list_discard, list);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "discarded", gtally_zone_list_submit, list);
    open_list(0);
    TEST_FAILS(GTALLY_ERROR_STATE, "not ended", gtally_zone_list_submit, list);
    dispatch_in_zone("fresh", 1);
    ck_assert_str_eq(outline(run_frame()), "fresh");
    run_again(old);
    turn_frame();
    test_assert_contains(host->log, "ran after its list was gone");
    ck_assert_str_eq(outline(last_frame(GTALLY_SIDE_GPU)), "");
}
END_TEST

/* More than the table holds, and no handle comes twice. */
START_TEST(keeps_a_reusable_list_while_others_come_and_go)
{
    enum { FRAMES = 22, LISTS = 200 };
    test_use_driver(0);
    create_host((test_host_options){0});
    start_profiler_on(host, false, (gtally_profiler_params){.max_frames_behind = _i ? 2 : 100});
    record_kept(GTALLY_ZONE_LIST_REUSABLE);
    for (int frame = 0; frame < FRAMES; frame++) {
        VkCommandBuffer fresh[LISTS];
        for (int i = 0; i < LISTS; i++) {
            open_list(0);
            close_list();
            fresh[i] = commands;
        }
        work_vk_submit(host->vk->queue, LISTS, fresh);
        WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
        turn_frame();
    }
    TEST_OK(gtally_zone_list_submit, kept_lists[0]);
    run_again(kept[0]);
    turn_frame();
    ck_assert_str_eq(outline(last_frame(GTALLY_SIDE_GPU)), "kept");
    ck_assert_str_eq(host->log, "");
}
END_TEST

/* Its transfer queue can neither reset nor copy queries. */
START_TEST(runs_a_buffer_again_on_a_transfer_queue)
{
    enum { TRANSFER = 2 };
    setenv("GTALLY_SIM_FAMILIES", "1", 1);
    test_use_simulated_driver(true);
    create_host((test_host_options){.every_family = true});
    start_profiler_on(host, false, DEFAULTS);
    commands = work_vk_begin(host->vk, work_vk_create_pool(host->vk, TRANSFER), 0);
    const gtally_zone_list_params params = {
        .struct_size = sizeof params, .commands = commands, .queue_family = TRANSFER};
    TEST_OK(gtally_zone_list_begin, &params, &list);
    {
        GTALLY_GPU_ZONE(list, "fill");
        vkCmdFillBuffer(commands, work_vk_create_buffer(host->vk, 1 << 16)->handle, 0, 1 << 16, 0);
    }
    close_list();
    uint64_t last_end_ns = 0;
    for (int i = 0; i < 3; i++) {
        work_vk_submit(host->vk->queues[TRANSFER].handle, 1, &commands);
        WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
        turn_frame();
        const gtally_zone_info *fill = zone_named(last_frame(GTALLY_SIDE_GPU), "fill");
        ck_assert_uint_gt(fill->start_ns, last_end_ns);
        last_end_ns = fill->end_ns;
    }
}
END_TEST

/* That driver counts a sample's workgroups. */
START_TEST(reads_a_vendors_counters_of_each_run)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd("gfx11");
    create_host((test_host_options){.counters = "GPUBusyCycles"});
    start_profiler_on(host, true, DEFAULTS);
    record_kept(GTALLY_ZONE_LIST_REUSABLE);
    for (uint32_t i = 0; i < 2 * BUFFERS; i++) {
        TEST_OK(gtally_zone_list_submit, kept_lists[i % BUFFERS]);
        run_again(kept[i % BUFFERS]);
        turn_frame();
        ck_assert_double_eq(number_of(next_frame(), "kept", "GPUBusyCycles"), i % BUFFERS + 1);
    }
}
END_TEST

START_TEST(gives_each_frame_once_when_several_finish_together)
{
    enum { FRAMES = 5 };
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, true, DEFAULTS);
    VkCommandBuffer recorded[FRAMES];
    for (uint32_t i = 0; i < FRAMES; i++) {
        open_list(0);
        dispatch_in_zone("kept", i + 1);
        close_list();
        recorded[i] = commands;
        ck_assert_int_eq(gtally_profiler_mark_frame(NULL), GTALLY_OK);
    }
    work_vk_submit(host->vk->queue, FRAMES, recorded);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
    ck_assert_uint_eq(gtally_frame_describe(last_frame(GTALLY_SIDE_GPU))->number, FRAMES - 1);
    for (uint32_t i = 0; i < FRAMES; i++)
        assert_next_has_kept(i, i, 0);
    ck_assert_ptr_null(next_frame());
    ck_assert_uint_eq(gtally_frame_describe(last_frame(GTALLY_SIDE_GPU))->number, FRAMES - 1);
}
END_TEST

START_TEST(warns_a_reader_that_comes_too_late)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler_on(host, false, DEFAULTS);
    for (int i = 0; i < 100; i++)
        turn_frame();
    ck_assert_str_eq(host->log, "");
    ck_assert_uint_eq(gtally_frame_describe(next_frame())->number, 99 - 64);
    test_assert_contains(host->log, "not read within 64 frames");
}
END_TEST

void add_rerun_tests(Suite *suite)
{
    const int drivers = test_driver_count();
    TCase *tests = add_gpu_case(suite, "reruns");
    tcase_add_loop_test(tests, finds_the_runs_of_buffers_recorded_before_the_first_frame, 0,
                        2 * drivers);
    tcase_add_loop_test(tests, puts_each_announced_run_in_its_own_frame, 0, 2 * drivers);
    tcase_add_loop_test(tests, says_that_a_run_was_overwritten_unless_each_is_announced, 0, 2);
    tcase_add_test(tests, ignores_a_kept_buffers_runs_while_switched_off);
    tcase_add_test(tests, warns_of_a_buffer_that_runs_after_its_list_was_discarded);
    tcase_add_test(tests, gives_each_frame_once_when_several_finish_together);
    tcase_add_test(tests, warns_a_reader_that_comes_too_late);
    if (test_on_gpu())
        return;
    tcase_add_loop_test(tests, keeps_a_reusable_list_while_others_come_and_go, 0, 2);
    tcase_add_test(tests, keeps_a_buffers_queries_from_those_recorded_beside_it);
    tcase_add_test(tests, reads_pools_directly_and_still_follows_a_change_of_habit);
    tcase_add_test(tests, runs_a_buffer_again_on_a_transfer_queue);
    tcase_add_test(tests, reads_a_vendors_counters_of_each_run);
}
