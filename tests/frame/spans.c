/* GPU zones that end in another command buffer, on the scripted clock. */
#include "frame/gpu_fixture.h"
#include "support/drivers.h"

static const gtally_frame *run_in_order(uint32_t count, const VkCommandBuffer *buffers)
{
    work_vk_submit(host->vk->queue, count, buffers);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
    turn_frame();
    return last_frame(GTALLY_SIDE_GPU);
}

/* The buffer in the middle is recorded last. */
START_TEST(times_a_zone_over_three_buffers_and_adopts_theirs)
{
    const bool names_list = _i % 2;
    const bool with_plan = _i / 2;
    use_scripted_clock();
    start_profiler_on(host, with_plan, (gtally_profiler_params){.run_path = "span.gtally"});
    VkCommandBuffer buffers[3];
    open_list(0);
    dispatch_in_zone("before", 1);
    const gtally_zone whole = gtally_gpu_zone_begin(list, "whole", 0);
    dispatch_in_zone("shadows", 1);
    close_list();
    buffers[0] = commands;

    open_list(0);
    dispatch_in_zone("post", 1);
    ck_assert_int_eq(names_list ? gtally_gpu_zone_end_on(list, whole) : gtally_gpu_zone_end(whole),
                     GTALLY_OK);
    dispatch_in_zone("after", 1);
    close_list();
    buffers[2] = commands;

    open_list(0);
    dispatch_in_zone("scene", 1);
    dispatch(1);
    close_list();
    buffers[1] = commands;

    for (int i = 0; i < 2; i++) {
        const gtally_frame *frame = run_in_order(3, buffers);
        ck_assert_str_eq(outline(frame), "before whole(shadows scene post) after");
        ck_assert_double_eq(zone_named(frame, "whole")->time_ns.number, 4 * DISPATCH_NS);
        if (!with_plan)
            continue;
        ck_assert_double_eq(number_of(frame, "whole", "gpu.time"), 4 * DISPATCH_NS);
        ck_assert_uint_eq(value_of(frame, "whole", "compute.invocations").missing,
                          GTALLY_MISSING_SCOPE);
    }
    ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
    test_assert_contains(test_run_ok("gputally report --zones --format csv span.gtally").out,
                         "whole/scene");
}
END_TEST

START_TEST(ends_a_zone_on_another_list_while_its_own_is_open)
{
    use_scripted_clock();
    start_profiler_on(host, false, DEFAULTS);
    open_list(0);
    VkCommandBuffer buffers[2] = {commands};
    const gtally_zone_list first = list;
    const gtally_zone whole = gtally_gpu_zone_begin(first, "whole", GTALLY_ZONE_STATIC_NAME);
    open_list(0);
    dispatch_in_zone("late", 1);
    ck_assert_int_eq(gtally_gpu_zone_end_on(list, whole), GTALLY_OK);
    close_list();
    buffers[1] = commands;
    commands = buffers[0];
    list = first;
    dispatch_in_zone("early", 1);
    close_list();
    const gtally_frame *frame = run_in_order(2, buffers);
    ck_assert_str_eq(outline(frame), "whole(early late)");
    ck_assert_double_eq(zone_named(frame, "whole")->time_ns.number, 2 * DISPATCH_NS);
    ck_assert_str_eq(host->log, "");
}
END_TEST

START_TEST(gives_no_time_to_a_zone_whose_end_runs_first)
{
    use_scripted_clock();
    start_profiler_on(host, false, DEFAULTS);
    VkCommandBuffer buffers[2];
    open_list(0);
    const gtally_zone whole = gtally_gpu_zone_begin(list, "whole", 0);
    close_list();
    buffers[1] = commands;
    open_list(0);
    ck_assert_int_eq(gtally_gpu_zone_end_on(list, whole), GTALLY_OK);
    dispatch(1);
    close_list();
    buffers[0] = commands;
    ck_assert_uint_eq(zone_named(run_in_order(2, buffers), "whole")->time_ns.missing,
                      GTALLY_MISSING_UNFINISHED);
    test_assert_contains(host->log, "unfinished");
}
END_TEST

void add_span_tests(Suite *suite)
{
    if (test_on_gpu())
        return;
    TCase *tests = add_gpu_case(suite, "spans");
    tcase_add_loop_test(tests, times_a_zone_over_three_buffers_and_adopts_theirs, 0, 4);
    tcase_add_test(tests, ends_a_zone_on_another_list_while_its_own_is_open);
    tcase_add_test(tests, gives_no_time_to_a_zone_whose_end_runs_first);
}
