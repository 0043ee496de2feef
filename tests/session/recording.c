#include "session/recording.h"

#include "simulated/use.h"

test_host *host;
gtally_session *session;

static void destroy_and_check(void)
{
    (void)vkDeviceWaitIdle(host->vk->device);
    gtally_session_destroy(session);
    test_host_destroy(host);
    const char *output = test_captured_output();
    test_assert_valid(output);
    test_assert_no_violation(output);
}

TCase *add_session_case(Suite *suite, const char *name)
{
    TCase *test_case = test_add_case(suite, name);
    tcase_add_checked_fixture(test_case, test_capture_output, destroy_and_check);
    return test_case;
}

void open_session(test_host_options options, bool lend_queue)
{
    host = test_host_create(options);
    const gtally_session_params params = {
        .struct_size = sizeof params,
        .adapter = host->adapter,
        .plan = host->plan,
        .device = host->vk->device,
        .device_info = options.enabling == TEST_ENABLE_NOTHING ? NULL : &host->device_info,
        .queue = lend_queue ? host->vk->queue : VK_NULL_HANDLE,
        .queue_family = host->vk->family,
    };
    TEST_OK(gtally_session_create, &params, &session);
}

int setup_count(void)
{
    return test_driver_count() * RESET_WAYS;
}

reset_way open_setup_with(int setup, const char *counters, uint32_t max_raw_per_pass)
{
    const reset_way way = (reset_way)(setup % RESET_WAYS);
    test_use_driver(setup / RESET_WAYS);
    if (!test_on_gpu())
        test_use_validation();
    open_session((test_host_options){.counters = counters,
                                     .max_raw_per_pass = max_raw_per_pass,
                                     .enabling = way == RESET_ON_HOST ? TEST_ENABLE_REQUIREMENTS
                                                                      : TEST_ENABLE_QUERIES},
                 way == RESET_ON_LENT_QUEUE);
    return way;
}

reset_way open_setup(int setup, const char *counters)
{
    return open_setup_with(setup, counters, 1);
}

uint32_t pass_count(void)
{
    return gtally_plan_pass_count(host->plan);
}

recording begin_list_on(VkCommandBuffer commands, uint32_t family, uint32_t pass, uint32_t flags)
{
    const gtally_list_params params = {.struct_size = sizeof params,
                                       .flags = flags,
                                       .commands = commands,
                                       .queue_family = family,
                                       .pass = pass};
    recording on = {commands, 0};
    TEST_OK(gtally_session_begin_list, session, &params, &on.list);
    return on;
}

recording begin_primary(uint32_t pass)
{
    return begin_list_on(work_vk_begin(host->vk, VK_NULL_HANDLE, 0), host->vk->family, pass, 0);
}

void end_list(recording on)
{
    TEST_OK(gtally_session_end_list, session, on.list);
    work_vk_end(on.commands);
}

void submit_list(recording on)
{
    end_list(on);
    work_vk_submit(host->vk->queue, 1, &on.commands);
}

void sample_dispatch(recording on, uint64_t id, uint32_t groups)
{
    static const gtally_sample_params outside = {.struct_size = sizeof outside,
                                                 .flags = GTALLY_SAMPLE_OUTSIDE_RENDER_PASS};
    TEST_OK(gtally_session_begin_sample, session, on.list, id, &outside);
    work_vk_dispatch(host->vk, on.commands, host->compute, groups, 1);
    TEST_OK(gtally_session_end_sample, session, on.list);
}

void sample_draw(recording on, uint64_t id, VkPipeline pipeline, uint32_t triangles,
                 uint32_t view_mask)
{
    const gtally_sample_params params = {.struct_size = sizeof params, .view_mask = view_mask};
    TEST_OK(gtally_session_begin_sample, session, on.list, id, &params);
    work_vk_draw(host->vk, on.commands, pipeline, triangles, 1);
    TEST_OK(gtally_session_end_sample, session, on.list);
}

void finish(void)
{
    TEST_OK(gtally_session_end, session);
    TEST_OK(gtally_session_wait, session, WAIT_LIMIT_NS);
}

gtally_value value_of(uint64_t id, const char *counter)
{
    gtally_value values[MAX_COUNTERS];
    TEST_OK(gtally_session_result, session, id, values, MAX_COUNTERS, NULL);
    return values[test_host_counter(host, counter)];
}

double number_of(uint64_t id, const char *counter)
{
    const gtally_value value = value_of(id, counter);
    if (value.missing)
        ck_abort_msg("%s of sample %llu is missing: %s", counter, (unsigned long long)id,
                     gtally_missing_name(value.missing));
    return value.number;
}

gtally_sample_span span_of(uint64_t id)
{
    gtally_value values[MAX_COUNTERS];
    gtally_sample_span span = {.struct_size = sizeof span};
    TEST_OK(gtally_session_result, session, id, values, MAX_COUNTERS, &span);
    return span;
}
