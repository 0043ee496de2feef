/* Primary lists on real drivers, with answers that follow from the work. */
#include "session/recording.h"

#include <gputally/abi/helpers.h>

#define COUNTERS "gpu.time,compute.invocations,input.vertices,samples.passed,fragment.invocations"

START_TEST(counts_dispatches_and_draws_in_every_pass)
{
    open_setup(_i, COUNTERS);
    ck_assert_uint_gt(pass_count(), 1);
    const work_vk_target *target = work_vk_create_target(host->vk, &(work_vk_target_options){0});
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    for (uint32_t pass = pass_count(); pass-- > 0;) {
        const recording on = begin_primary(pass);
        sample_dispatch(on, UINT64_MAX, 3);
        work_vk_dispatch(host->vk, on.commands, host->compute, 100, 1);
        work_vk_begin_pass(on.commands, target, 0);
        sample_draw(on, 0, pipeline, 2, 0);
        work_vk_draw(host->vk, on.commands, pipeline, 7, 1);
        sample_draw(on, 5, pipeline, 5, 0);
        work_vk_end_pass(on.commands, target);
        submit_list(on);
    }
    finish();

    const uint64_t *ids;
    uint32_t count;
    TEST_OK(gtally_session_sample_ids, session, &ids, &count);
    ck_assert_uint_eq(count, 3);
    ck_assert(ids[0] == UINT64_MAX && ids[1] == 0 && ids[2] == 5);
    ck_assert_double_eq(number_of(UINT64_MAX, "compute.invocations"), 3 * WORK_VK_GROUP_SIZE);
    ck_assert_double_eq(number_of(0, "input.vertices"), 6);
    ck_assert_double_eq(number_of(5, "input.vertices"), 15);
    ck_assert_double_eq(number_of(0, "samples.passed"), 2 * PIXELS);
    ck_assert_double_eq(number_of(5, "samples.passed"), 5 * PIXELS);
    ck_assert_double_gt(number_of(5, "gpu.time"), 0);
    /* Old lavapipe counts a few too many, and 17 times as many if a pool is read again. */
    ck_assert_double_eq_tol(number_of(5, "fragment.invocations"), 5 * PIXELS, PIXELS);
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(places_samples_on_the_hosts_clock)
{
    open_setup(_i * RESET_WAYS, "gpu.time");
    const recording on = begin_primary(0);
    sample_dispatch(on, 1, 100);
    sample_dispatch(on, 2, 100);
    const uint64_t before_ns = gtally_monotonic_ns();
    submit_list(on);
    finish();
    const uint64_t after_ns = gtally_monotonic_ns();

    const gtally_sample_span span = span_of(1);
    ck_assert_uint_eq(span.flags, GTALLY_SPAN_KNOWN);
    ck_assert_uint_gt(span.start_ns, before_ns);
    ck_assert_uint_gt(span.end_ns, span.start_ns);
    ck_assert_uint_le(span.end_ns, span_of(2).start_ns);
    ck_assert_uint_lt(span_of(2).end_ns, after_ns);
    ck_assert_double_eq_tol((double)(span.end_ns - span.start_ns), number_of(1, "gpu.time"), 2);
}
END_TEST

START_TEST(times_work_on_a_device_with_no_features)
{
    test_use_driver(_i);
    test_use_validation();
    open_session((test_host_options){.counters = "gpu.time,compute.invocations",
                                     .enabling = TEST_ENABLE_NOTHING},
                 false);
    const uint64_t before_ns = gtally_monotonic_ns();
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording on = begin_primary(pass);
        sample_dispatch(on, 1, 4);
        submit_list(on);
    }
    finish();
    ck_assert_double_gt(number_of(1, "gpu.time"), 0);
    ck_assert_uint_eq(span_of(1).flags, GTALLY_SPAN_KNOWN | GTALLY_SPAN_UNALIGNED);
    ck_assert_uint_gt(span_of(1).start_ns, before_ns);
    ck_assert_uint_lt(span_of(1).end_ns, gtally_monotonic_ns());
    ck_assert_uint_eq(value_of(1, "compute.invocations").missing, GTALLY_MISSING_UNSUPPORTED);
    test_assert_contains(host->log, "pipelineStatisticsQuery");
}
END_TEST

START_TEST(adds_up_the_pieces_of_a_continued_sample)
{
    open_setup(_i, "gpu.time,compute.invocations");
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording lists[] = {begin_primary(pass), begin_primary(pass), begin_primary(pass)};
        for (uint32_t i = 0; i < 3; i++) {
            if (i == 0)
                TEST_OK(gtally_session_begin_sample, session, lists[i].list, 9, NULL);
            else
                TEST_OK(gtally_session_continue_sample, session, lists[i].list, 9, NULL);
            work_vk_dispatch(host->vk, lists[i].commands, host->compute, 1 << i, 1);
            if (i == 0)
                submit_list(lists[0]);
        }
        TEST_OK(gtally_session_end_sample, session, lists[2].list);
        sample_dispatch(lists[2], 10, 16);
        submit_list(lists[1]);
        submit_list(lists[2]);
    }
    finish();
    ck_assert_double_eq(number_of(9, "compute.invocations"), 7 * WORK_VK_GROUP_SIZE);
    ck_assert_double_eq(number_of(10, "compute.invocations"), 16 * WORK_VK_GROUP_SIZE);
    const gtally_sample_span span = span_of(9);
    ck_assert_double_lt(number_of(9, "gpu.time"), (double)(span.end_ns - span.start_ns));
    ck_assert_uint_le(span.end_ns, span_of(10).start_ns);
}
END_TEST

START_TEST(counts_every_view_of_a_multiview_pass)
{
    open_setup(_i, "gpu.time,samples.passed");
    const work_vk_target *target =
        work_vk_create_target(host->vk, &(work_vk_target_options){.views = 3});
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    enum { SAMPLES = 100 }; /* more than a page of slots holds */
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording on = begin_primary(pass);
        work_vk_begin_pass(on.commands, target, 0);
        for (uint32_t id = 0; id < SAMPLES; id++)
            sample_draw(on, id, pipeline, 1 + id % 2, target->view_mask);
        work_vk_end_pass(on.commands, target);
        submit_list(on);
    }
    finish();
    for (uint32_t id = 0; id < SAMPLES; id++) {
        ck_assert_double_eq(number_of(id, "samples.passed"), 3 * (1 + id % 2) * PIXELS);
        ck_assert_double_gt(number_of(id, "gpu.time"), 0);
    }
}
END_TEST

START_TEST(grows_past_the_reserve_where_queries_can_be_reset)
{
    const reset_way way = open_setup_with(_i, "input.vertices,compute.invocations", 0);
    const work_vk_target *target =
        work_vk_create_target(host->vk, &(work_vk_target_options){.size = 1});
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    enum { DISPATCHES = 300, DRAWS = 600, RESERVED = 100, LAST = DISPATCHES + DRAWS };
    const gtally_list_params params = {.struct_size = sizeof params,
                                       .commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0),
                                       .reserved_samples = RESERVED};
    recording on = {params.commands, 0};
    TEST_OK(gtally_session_begin_list, session, &params, &on.list);
    for (uint32_t id = 0; id < DISPATCHES; id++)
        sample_dispatch(on, id, 1 + id % 3);
    work_vk_begin_pass(on.commands, target, 0);
    for (uint32_t id = DISPATCHES; id < LAST; id++)
        sample_draw(on, id, pipeline, 1 + id % 3, 0);
    work_vk_end_pass(on.commands, target);
    sample_dispatch(on, LAST, 5);
    submit_list(on);
    finish();

    for (uint32_t id = 0; id < DISPATCHES; id++)
        ck_assert_double_eq(number_of(id, "compute.invocations"),
                            (1 + id % 3) * WORK_VK_GROUP_SIZE);
    for (uint32_t id = DISPATCHES; id < (way == RESET_IN_LIST ? DISPATCHES + RESERVED : LAST); id++)
        ck_assert_double_eq(number_of(id, "input.vertices"), 3 * (1 + id % 3));
    ck_assert_double_eq(number_of(LAST, "compute.invocations"), 5 * WORK_VK_GROUP_SIZE);
    if (way == RESET_IN_LIST) {
        ck_assert_uint_eq(value_of(LAST - 1, "input.vertices").missing, GTALLY_MISSING_OVERFLOW);
        test_assert_contains(host->log, "enable hostQueryReset");
    }
}
END_TEST

enum { THREADS = 4, SAMPLES_PER_THREAD = 50 };

typedef struct worker {
    pthread_t thread;
    uint32_t index;
    VkCommandPool pool;
    recording on;
} worker;

static void *record_on_thread(void *argument)
{
    worker *self = argument;
    self->on = begin_list_on(work_vk_begin(host->vk, self->pool, 0), host->vk->family, 0, 0);
    for (uint32_t i = 0; i < SAMPLES_PER_THREAD; i++)
        sample_dispatch(self->on, self->index * SAMPLES_PER_THREAD + i, self->index + 1);
    end_list(self->on);
    return NULL;
}

START_TEST(records_lists_on_several_threads)
{
    open_setup(_i, "compute.invocations");
    worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.index = i, .pool = work_vk_create_pool(host->vk, host->vk->family)};
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, record_on_thread, &workers[i]),
                         0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (uint32_t i = 0; i < THREADS; i++)
        work_vk_submit(host->vk->queue, 1, &workers[i].on.commands);
    finish();
    for (uint32_t id = 0; id < THREADS * SAMPLES_PER_THREAD; id++) {
        const uint32_t groups = id / SAMPLES_PER_THREAD + 1;
        ck_assert_double_eq(number_of(id, "compute.invocations"), groups * WORK_VK_GROUP_SIZE);
    }
}
END_TEST

START_TEST(is_not_ready_until_the_work_has_run_each_time_it_is_reused)
{
    open_setup(_i, "compute.invocations");
    for (uint32_t round = 1; round <= 3; round++) {
        const recording on = begin_primary(0);
        sample_dispatch(on, 1, round);
        end_list(on);
        ck_assert_int_eq(gtally_session_poll_pass(session, 0, NULL), GTALLY_NOT_READY);
        VkSemaphore held = test_host_submit_held(host, on.commands);
        TEST_OK(gtally_session_end, session);

        gtally_value value;
        ck_assert_int_eq(gtally_session_poll(session, NULL), GTALLY_NOT_READY);
        ck_assert_int_eq(gtally_session_result(session, 1, &value, 1, NULL, NULL),
                         GTALLY_NOT_READY);
        TEST_FAILS(GTALLY_ERROR_TIMEOUT, "was submitted", gtally_session_wait, session,
                   2 * GTALLY_NS_PER_MS);
        test_host_release(host, held);
        TEST_OK(gtally_session_wait, session, WAIT_LIMIT_NS);
        TEST_OK(gtally_session_poll_pass, session, 0);
        ck_assert_double_eq(number_of(1, "compute.invocations"), round * WORK_VK_GROUP_SIZE);
        WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
        TEST_OK(gtally_session_reset, session);
    }
}
END_TEST

START_TEST(leaves_out_samplers_that_the_work_cannot_move)
{
    open_setup_with(0, "samples.passed,compute.invocations", 0);
    const gtally_sample_params dispatch = {.struct_size = sizeof dispatch,
                                           .work = GTALLY_WORK_DISPATCH};
    const recording on = begin_primary(0);
    TEST_OK(gtally_session_begin_sample, session, on.list, 1, &dispatch);
    work_vk_dispatch(host->vk, on.commands, host->compute, 2, 1);
    TEST_OK(gtally_session_end_sample, session, on.list);
    submit_list(on);
    finish();
    ck_assert_double_eq(number_of(1, "compute.invocations"), 2 * WORK_VK_GROUP_SIZE);
    ck_assert_uint_eq(value_of(1, "samples.passed").missing, GTALLY_MISSING_NOT_APPLICABLE);
    ck_assert_uint_eq(span_of(1).flags, 0);
}
END_TEST

void add_known_answer_tests(Suite *suite)
{
    TCase *known = add_session_case(suite, "known answers");
    const int setups = setup_count();
    tcase_add_loop_test(known, counts_dispatches_and_draws_in_every_pass, 0, setups);
    tcase_add_loop_test(known, places_samples_on_the_hosts_clock, 0, test_driver_count());
    tcase_add_loop_test(known, times_work_on_a_device_with_no_features, 0, test_driver_count());
    tcase_add_loop_test(known, adds_up_the_pieces_of_a_continued_sample, 0, setups);
    tcase_add_loop_test(known, counts_every_view_of_a_multiview_pass, 0, setups);
    tcase_add_loop_test(known, grows_past_the_reserve_where_queries_can_be_reset, 0, setups);
    tcase_add_loop_test(known, records_lists_on_several_threads, 0, setups);
    tcase_add_loop_test(known, is_not_ready_until_the_work_has_run_each_time_it_is_reused, 0,
                        setups);
    tcase_add_test(known, leaves_out_samplers_that_the_work_cannot_move);
}
