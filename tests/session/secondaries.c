/* Secondary lists, and the copies of their samples. */
#include "session/recording.h"

static const VkCommandBufferUsageFlags simultaneous = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;

static recording begin_secondary(uint32_t pass, const work_vk_target *target, uint32_t flags)
{
    return begin_list_on(work_vk_begin_secondary(host->vk, VK_NULL_HANDLE, simultaneous, target, 0),
                         host->vk->family, pass,
                         GTALLY_LIST_SECONDARY | (target ? GTALLY_LIST_IN_RENDER_PASS : 0) | flags);
}

static void execute(recording primary, recording secondary, uint64_t first_id)
{
    const uint64_t ids[] = {first_id, first_id + 1};
    vkCmdExecuteCommands(primary.commands, 1, &secondary.commands);
    TEST_OK(gtally_session_copy_secondary, session, primary.list, secondary.list, ids, 2);
}

static void set_groups(VkCommandBuffer commands, const work_vk_buffer *arguments, uint32_t groups)
{
    const VkDispatchIndirectCommand size = {groups, 1, 1};
    work_vk_barrier(commands);
    vkCmdUpdateBuffer(commands, arguments->handle, 0, sizeof size, &size);
    work_vk_barrier(commands);
}

/* The dispatch is indirect, so that each execution has an answer of its own. */
START_TEST(keeps_each_execution_apart)
{
    open_setup(_i, "gpu.time,compute.invocations");
    const work_vk_buffer *arguments = work_vk_create_buffer(host->vk, 16);
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording secondary = begin_secondary(pass, NULL, GTALLY_LIST_REUSABLE);
        sample_dispatch(secondary, 1, 9);
        TEST_OK(gtally_session_begin_sample, session, secondary.list, 2, NULL);
        vkCmdDispatchIndirect(secondary.commands, arguments->handle, 0);
        TEST_OK(gtally_session_end_sample, session, secondary.list);
        end_list(secondary);

        recording primary = begin_primary(pass);
        for (uint32_t run = 1; run <= 3; run++) {
            if (run == 3) {
                submit_list(primary);
                /* The validation layer deadlocks on queries in a secondary that is pending twice.
                 */
                WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
                primary = begin_primary(pass);
            }
            set_groups(primary.commands, arguments, run);
            execute(primary, secondary, UINT64_C(10) * run);
        }
        submit_list(primary);
    }
    finish();

    for (uint64_t run = 1; run <= 3; run++) {
        ck_assert_double_eq(number_of(10 * run, "compute.invocations"), 9 * WORK_VK_GROUP_SIZE);
        ck_assert_double_eq(number_of(10 * run + 1, "compute.invocations"),
                            run * WORK_VK_GROUP_SIZE);
    }
    ck_assert_uint_le(span_of(11).end_ns, span_of(20).start_ns);
    ck_assert_uint_le(span_of(21).end_ns, span_of(30).start_ns);
    gtally_pass_progress progress = {.struct_size = sizeof progress};
    TEST_OK(gtally_session_pass_progress, session, 0, &progress);
    ck_assert_uint_eq(progress.sample_count, 6);
    ck_assert_uint_eq(progress.secondary_sample_count, 2);
    gtally_value values[2];
    TEST_FAILS(GTALLY_ERROR_UNSUPPORTED, "secondary", gtally_session_result, session, 1, values, 2,
               NULL);
}
END_TEST

static recording record_draws(uint32_t pass, const work_vk_target *target, uint32_t flags)
{
    VkPipeline pipeline = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    const recording secondary = begin_secondary(pass, target, flags);
    sample_draw(secondary, 1, pipeline, 2, 0);
    sample_draw(secondary, 2, pipeline, 3, 0);
    end_list(secondary);
    return secondary;
}

static void execute_in_pass(recording primary, recording secondary, const work_vk_target *target,
                            uint64_t first_id)
{
    work_vk_begin_pass(primary.commands, target,
                       VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    execute(primary, secondary, first_id);
    work_vk_end_pass(primary.commands, target);
}

START_TEST(measures_a_secondary_in_a_render_pass_if_it_can_be_reset)
{
    const reset_way way = open_setup(_i, "samples.passed");
    const work_vk_target *target = work_vk_create_target(host->vk, &(work_vk_target_options){0});
    const recording secondary = record_draws(0, target, 0);
    const recording primary = begin_primary(0);
    execute_in_pass(primary, secondary, target, 10);
    const uint64_t more[] = {20, 21};
    TEST_FAILS(GTALLY_ERROR_STATE, "gtally_session_prepare_secondary",
               gtally_session_copy_secondary, session, primary.list, secondary.list, more, 2);
    submit_list(primary);
    finish();
    if (way == RESET_IN_LIST) {
        ck_assert_uint_eq(value_of(10, "samples.passed").missing, GTALLY_MISSING_SCOPE);
        test_assert_contains(host->log, "enable hostQueryReset");
    } else {
        ck_assert_double_eq(number_of(10, "samples.passed"), 2 * PIXELS);
        ck_assert_double_eq(number_of(11, "samples.passed"), 3 * PIXELS);
    }
}
END_TEST

START_TEST(reuses_a_prepared_secondary_in_several_render_passes)
{
    open_setup(_i, "gpu.time,samples.passed");
    const work_vk_target *target = work_vk_create_target(host->vk, &(work_vk_target_options){0});
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording secondary = record_draws(pass, target, GTALLY_LIST_REUSABLE);
        const recording primary = begin_primary(pass);
        for (uint64_t id = 10; id <= 30; id += 10) {
            TEST_OK(gtally_session_prepare_secondary, session, primary.list, secondary.list);
            execute_in_pass(primary, secondary, target, id);
        }
        submit_list(primary);
    }
    finish();
    for (uint64_t id = 10; id <= 30; id += 10) {
        ck_assert_double_eq(number_of(id, "samples.passed"), 2 * PIXELS);
        ck_assert_double_eq(number_of(id + 1, "samples.passed"), 3 * PIXELS);
    }
    ck_assert_uint_le(span_of(11).end_ns, span_of(20).start_ns);
    ck_assert_uint_le(span_of(21).end_ns, span_of(30).start_ns);
}
END_TEST

START_TEST(refuses_a_bad_copy_and_keeps_nothing_of_it)
{
    open_setup(0, "compute.invocations");
    const recording secondary = begin_secondary(0, NULL, 0);
    const recording primary = begin_primary(0);
    const uint64_t ids[] = {10, 11};
#define COPY_FAILS(status, text, ...) \
    TEST_FAILS(status, text, gtally_session_copy_secondary, session, __VA_ARGS__)
    sample_dispatch(secondary, 1, 1);
    TEST_OK(gtally_session_begin_sample, session, secondary.list, 2, NULL);
    TEST_FAILS(GTALLY_ERROR_STATE, "sample 2 is open", gtally_session_end_list, session,
               secondary.list);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "primary", gtally_session_continue_sample, session,
               primary.list, 2, NULL);
    TEST_OK(gtally_session_end_sample, session, secondary.list);
    COPY_FAILS(GTALLY_ERROR_STATE, "not ended", primary.list, secondary.list, ids, 2);
    COPY_FAILS(GTALLY_ERROR_ARGUMENT, "primary list first", secondary.list, primary.list, ids, 2);
    end_list(secondary);

    COPY_FAILS(GTALLY_ERROR_ARGUMENT, "has 2 samples", primary.list, secondary.list, ids, 1);
    COPY_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", primary.list, secondary.list, NULL, 2);
    const uint64_t twice[] = {10, 10};
    COPY_FAILS(GTALLY_ERROR_ARGUMENT, "a sample 10", primary.list, secondary.list, twice, 2);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "GTALLY_LIST_REUSABLE", gtally_session_prepare_secondary,
               session, primary.list, secondary.list);
    TEST_OK(gtally_session_begin_sample, session, primary.list, 3, NULL);
    COPY_FAILS(GTALLY_ERROR_STATE, "sample 3 is open", primary.list, secondary.list, ids, 2);
    TEST_OK(gtally_session_end_sample, session, primary.list);

    execute(primary, secondary, 10);
    submit_list(primary);
    finish();
    ck_assert_double_eq(number_of(10, "compute.invocations"), WORK_VK_GROUP_SIZE);
}
END_TEST

void add_secondary_tests(Suite *suite)
{
    TCase *secondaries = add_session_case(suite, "secondaries");
    const int setups = setup_count();
    tcase_add_loop_test(secondaries, keeps_each_execution_apart, 0, setups);
    tcase_add_loop_test(secondaries, measures_a_secondary_in_a_render_pass_if_it_can_be_reset, 0,
                        setups);
    tcase_add_loop_test(secondaries, reuses_a_prepared_secondary_in_several_render_passes, 0,
                        setups);
    tcase_add_test(secondaries, refuses_a_bad_copy_and_keeps_nothing_of_it);
}
