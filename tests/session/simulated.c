/* What lavapipe lacks: performance queries, odd clocks, more queues and a lost device. */
#include "session/recording.h"
#include "simulated/use.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

#define PERFORMANCE_COUNTERS "perf.workgroups,perf.bytes_moved,perf.half_workgroups"

static void open_simulated(test_host_options options, bool lend_queue)
{
    test_use_simulated_driver(true);
    open_session(options, lend_queue);
}

START_TEST(reads_performance_queries_over_several_passes)
{
    const reset_way way = (reset_way)_i;
    setenv("GTALLY_SIM_PERFORMANCE_SLOTS", "2", 1);
    open_simulated((test_host_options){.counters = PERFORMANCE_COUNTERS,
                                       .enabling = way == RESET_ON_HOST ? TEST_ENABLE_REQUIREMENTS
                                                                        : TEST_ENABLE_QUERIES,
                                       .performance_query = way != RESET_ON_HOST},
                   way == RESET_ON_LENT_QUEUE);
    ck_assert_uint_eq(pass_count(), 2);
    enum { SAMPLES = 300 };
    for (uint32_t pass = 0; pass < 2; pass++) {
        const recording on = begin_primary(pass);
        for (uint32_t id = 0; id < SAMPLES; id++)
            sample_dispatch(on, id, 1 + id % 4);
        end_list(on);
        ck_assert_int_eq(gtally_session_poll_pass(session, pass, NULL), GTALLY_NOT_READY);
        work_vk_submit(host->vk->queue, 1, &on.commands);
    }
    WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    finish();
    if (way == RESET_IN_LIST) {
        ck_assert_uint_eq(value_of(0, "perf.workgroups").missing, GTALLY_MISSING_SCOPE);
        test_assert_contains(host->log, "enable hostQueryReset");
        return;
    }
    for (uint32_t id = 0; id < SAMPLES; id++) {
        ck_assert_double_eq(number_of(id, "perf.workgroups"), 1 + id % 4);
        ck_assert_double_eq(number_of(id, "perf.bytes_moved"), 5e9 * (1 + id % 4));
        ck_assert_double_eq(number_of(id, "perf.half_workgroups"), 0.5 * (1 + id % 4));
    }
}
END_TEST

START_TEST(reads_performance_queries_from_a_secondary_that_runs_once)
{
    const bool reusable = _i;
    setenv("GTALLY_SIM_PERFORMANCE_SLOTS", "2", 1);
    open_simulated((test_host_options){.counters = "perf.workgroups,compute.invocations"}, false);
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording secondary = begin_list_on(
            work_vk_begin_secondary(host->vk, VK_NULL_HANDLE,
                                    VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL, 0),
            0, pass, GTALLY_LIST_SECONDARY | (reusable ? GTALLY_LIST_REUSABLE : 0));
        sample_dispatch(secondary, 0, 3);
        end_list(secondary);
        const recording primary = begin_primary(pass);
        for (uint64_t id = 1; id <= (reusable ? 2 : 1); id++) {
            vkCmdExecuteCommands(primary.commands, 1, &secondary.commands);
            TEST_OK(gtally_session_copy_secondary, session, primary.list, secondary.list, &id, 1);
        }
        submit_list(primary);
    }
    WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    finish();
    ck_assert_double_eq(number_of(1, "compute.invocations"), 3 * WORK_VK_GROUP_SIZE);
    if (reusable)
        ck_assert_uint_eq(value_of(1, "perf.workgroups").missing, GTALLY_MISSING_REUSED);
    else
        ck_assert_double_eq(number_of(1, "perf.workgroups"), 3);
}
END_TEST

START_TEST(times_exactly_across_the_wrap_of_a_narrow_clock)
{
    setenv("GTALLY_SIM_TIMESTAMP_BITS", "36", 1);
    setenv("GTALLY_SIM_PERIOD_FS", "52083333", 1);
    setenv("GTALLY_SIM_START_TICKS", "0xffffffa00", 1);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000", 1);
    open_simulated((test_host_options){.counters = "gpu.time"}, false);
    const recording on = begin_primary(0);
    for (uint64_t id = 0; id < 3; id++) {
        sample_dispatch(on, id, 1);
        work_vk_dispatch(host->vk, on.commands, host->compute, 1, 1);
    }
    TEST_OK(gtally_session_continue_sample, session, on.list, 0, NULL);
    work_vk_dispatch(host->vk, on.commands, host->compute, 1, 1);
    TEST_OK(gtally_session_end_sample, session, on.list);
    submit_list(on);
    finish();
    const double dispatch_ns = 52083.333;
    ck_assert_double_eq_tol(number_of(0, "gpu.time"), 2 * dispatch_ns, 0.1);
    ck_assert_double_eq_tol(number_of(1, "gpu.time"), dispatch_ns, 0.1);
    ck_assert_double_eq_tol((double)(span_of(0).end_ns - span_of(0).start_ns), 7 * dispatch_ns, 2);
}
END_TEST

static const char *const calibration_offsets_ns[] = {"0", "600000000000", "-60000000000"};

START_TEST(estimates_the_place_of_a_span_only_if_the_calibration_is_false)
{
    const bool is_false = _i > 0;
    setenv("GTALLY_SIM_CALIBRATION_OFFSET_NS", calibration_offsets_ns[_i], 1);
    open_simulated((test_host_options){.counters = "gpu.time"}, false);
    const uint64_t before_ns = gtally_monotonic_ns();
    const recording on = begin_primary(0);
    sample_dispatch(on, 0, 4);
    submit_list(on);
    finish();
    const gtally_sample_span span = span_of(0);
    ck_assert_uint_eq(span.flags, GTALLY_SPAN_KNOWN | (is_false ? GTALLY_SPAN_UNALIGNED : 0));
    ck_assert_uint_gt(span.start_ns, before_ns);
    ck_assert_uint_lt(span.end_ns, gtally_monotonic_ns());
    ck_assert_double_eq_tol((double)(span.end_ns - span.start_ns), number_of(0, "gpu.time"), 2);
}
END_TEST

/* With lavapipe's late timestamps, and without. Work between samples is in none of them. */
START_TEST(gives_each_sample_its_time_in_a_render_pass_and_after_it)
{
    enum { COST = 10, OVERLAP = 7 };
    test_simulate("TICKS_PER_ROUND=1 OVERLAP_TICKS=7 IDLE_TICKS=1000000");
    test_simulate(_i ? "DRIVER_ID=4" : "");
    open_session((test_host_options){.counters = "gpu.time,gpu.time_top_to_bottom"}, false);
    const work_vk_target *target = work_vk_create_target(host->vk, &(work_vk_target_options){0});
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    const uint32_t sizes[] = {1, 20, 5, 2, 40}; /* three draws, and two dispatches */
    const recording on = begin_primary(0);
    work_vk_begin_pass(on.commands, target, 0);
    for (uint64_t id = 0; id < 5; id++) {
        if (id == 2)
            work_vk_draw(host->vk, on.commands, pipeline, 100, COST);
        if (id == 3)
            work_vk_end_pass(on.commands, target);
        TEST_OK(gtally_session_begin_sample, session, on.list, id, NULL);
        if (id < 3)
            work_vk_draw(host->vk, on.commands, pipeline, sizes[id], COST);
        else
            work_vk_dispatch(host->vk, on.commands, host->compute, 3 * sizes[id], COST);
        TEST_OK(gtally_session_end_sample, session, on.list);
    }
    submit_list(on);
    finish();
    for (uint64_t id = 0; id < 5; id++) {
        ck_assert_double_eq(number_of(id, "gpu.time"), 3 * sizes[id] * COST);
        ck_assert_double_eq(number_of(id, "gpu.time_top_to_bottom"),
                            3 * sizes[id] * COST + OVERLAP);
    }
}
END_TEST

START_TEST(samples_on_every_queue_family)
{
    setenv("GTALLY_SIM_FAMILIES", "1", 1);
    open_simulated((test_host_options){.counters = "gpu.time,compute.invocations,samples.passed",
                                       .plan_flags = GTALLY_PLAN_ALLOW_INFLATED,
                                       .every_family = true},
                   false);
    ck_assert_uint_eq(host->vk->queue_count, 3);
    const work_vk_buffer *buffer = work_vk_create_buffer(host->vk, 1 << 16);
    for (uint32_t i = 0; i < 3; i++) {
        const work_vk_queue *queue = &host->vk->queues[i];
        VkCommandPool pool = work_vk_create_pool(host->vk, queue->family);
        const recording on = begin_list_on(work_vk_begin(host->vk, pool, 0), queue->family, 0, 0);
        TEST_OK(gtally_session_begin_sample, session, on.list, i, NULL);
        if (queue->flags & VK_QUEUE_COMPUTE_BIT)
            work_vk_dispatch(host->vk, on.commands, host->compute, 2, 1);
        else
            vkCmdFillBuffer(on.commands, buffer->handle, 0, VK_WHOLE_SIZE, 1);
        TEST_OK(gtally_session_end_sample, session, on.list);
        end_list(on);
        ck_assert_int_eq(gtally_session_poll_pass(session, 0, NULL), GTALLY_NOT_READY);
        work_vk_submit(queue->handle, 1, &on.commands);
        WORK_VK_OK(vkQueueWaitIdle(queue->handle));
    }
    finish();
    for (uint64_t id = 0; id < 3; id++)
        ck_assert_double_gt(number_of(id, "gpu.time"), 0);
    ck_assert_uint_eq(value_of(0, "gpu.time").quality, GTALLY_INFLATED);
    ck_assert_double_eq(number_of(1, "compute.invocations"), 2 * WORK_VK_GROUP_SIZE);
    ck_assert_uint_ne(value_of(1, "samples.passed").missing, GTALLY_PRESENT);
    ck_assert_uint_ne(value_of(2, "compute.invocations").missing, GTALLY_PRESENT);
}
END_TEST

START_TEST(keeps_what_it_had_fetched_when_the_device_is_lost)
{
    setenv("GTALLY_SIM_LOSE_AT_SUBMIT", "2", 1);
    setenv("GTALLY_SIM_LOSE_SILENTLY", "1", 1);
    /* The validation layer cannot know that lost work is over, and objects to the clean-up. */
    test_use_simulated_driver(false);
    open_session((test_host_options){.counters = "compute.invocations"}, false);
    const recording first = begin_primary(0);
    sample_dispatch(first, 1, 1);
    submit_list(first);
    WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    TEST_OK(gtally_session_poll_pass, session, 0);
    const recording second = begin_primary(0);
    sample_dispatch(second, 2, 1);
    submit_list(second);
    TEST_OK(gtally_session_end, session);
    TEST_FAILS(GTALLY_ERROR_DEVICE_LOST, "lost", gtally_session_wait, session, WAIT_LIMIT_NS);
    ck_assert_double_eq(number_of(1, "compute.invocations"), WORK_VK_GROUP_SIZE);
    ck_assert_uint_eq(value_of(2, "compute.invocations").missing, GTALLY_MISSING_DEVICE_LOST);
}
END_TEST

void add_simulated_tests(Suite *suite)
{
    TCase *simulated = add_session_case(suite, "simulated");
    tcase_add_loop_test(simulated, reads_performance_queries_over_several_passes, 0, RESET_WAYS);
    tcase_add_loop_test(simulated, reads_performance_queries_from_a_secondary_that_runs_once, 0, 2);
    tcase_add_test(simulated, times_exactly_across_the_wrap_of_a_narrow_clock);
    tcase_add_loop_test(simulated, estimates_the_place_of_a_span_only_if_the_calibration_is_false,
                        0, 3);
    tcase_add_loop_test(simulated, gives_each_sample_its_time_in_a_render_pass_and_after_it, 0, 2);
    tcase_add_test(simulated, samples_on_every_queue_family);
    tcase_add_test(simulated, keeps_what_it_had_fetched_when_the_device_is_lost);
}
