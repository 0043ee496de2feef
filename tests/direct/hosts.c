/* Sessions and the drop-in by the direct route. This runs within with-radv, as a Navi31. */
#include "direct/use.h"
#include "gpa/client.h"
#include "session/recording.h"

#include <stdlib.h>

static const radv_chip *chip;

static void open_direct(const char *counters)
{
    chip = use_direct(NAVI31);
    open_session((test_host_options){.counters = counters}, false);
}

/* No compute pipeline has been bound when the draw's sample begins. */
START_TEST(a_session_counts_draws_and_dispatches_in_several_passes)
{
    open_direct("GL2C.200,SQWGP_CS.200,SQWGP.200");
    ck_assert_uint_eq(pass_count(), 2);
    work_vk_target *target = work_vk_create_target(host->vk, &(work_vk_target_options){0});
    VkPipeline paint = work_vk_graphics_pipeline(host->vk, NULL, 0, target, 0);
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        const recording on = begin_primary(pass);
        work_vk_begin_pass(on.commands, target, 0);
        sample_draw(on, 1, paint, 2, 0);
        work_vk_end_pass(on.commands, target);
        sample_dispatch(on, 2, 5);
        submit_list(on);
    }
    finish();
    ck_assert_double_eq(number_of(1, "GL2C.200"), 6 * known_sum(chip, "GL2C", 200));
    ck_assert_double_eq(number_of(1, "SQWGP.200"), 6 * known_sum(chip, "SQWGP", 200));
    ck_assert_double_eq(number_of(1, "SQWGP_CS.200"), 0);
    ck_assert_double_eq(number_of(2, "SQWGP_CS.200"), 5 * known_sum(chip, "SQWGP", 200));
}
END_TEST

/* The program binds its pipeline, descriptors and constants once in each command buffer. Only the
 * second has samples, the first of them before any dispatch has sent that state to the GPU. */
START_TEST(a_sample_leaves_the_programs_compute_state_as_it_was)
{
    setenv("GTALLY_STAND_IN_SHADERS", "1", 1);
    open_direct("GL2C.200");
    VkCommandBuffer plain = work_vk_begin(host->vk, NULL, 0);
    work_vk_dispatch(host->vk, plain, host->compute, 7, 0xabcd);
    work_vk_run(host->vk, plain);

    const recording on = begin_primary(0);
    work_vk_bind_compute(host->vk, on.commands, host->compute, 0xabcd);
    for (uint64_t id = 1; id <= 2; id++) {
        TEST_OK(gtally_session_begin_sample, session, on.list, id, NULL);
        vkCmdDispatch(on.commands, 7, 1, 1);
        TEST_OK(gtally_session_end_sample, session, on.list);
        vkCmdDispatch(on.commands, 7, 1, 1);
    }
    submit_list(on);
    finish();
    ck_assert_int_eq(printed_number("grep -c '^shader 7 .* abcd' log"), 5);
    ck_assert_int_eq(printed_number("grep '^shader 7 ' log | sort -u | wc -l"), 1);
}
END_TEST

/* Within a secondary, our packets would be a call too deep for the GPU. */
START_TEST(a_secondary_is_measured_only_as_a_whole)
{
    open_direct("GL2C.200");
    const recording inner = begin_list_on(work_vk_begin_secondary(host->vk, NULL, 0, NULL, 0),
                                          host->vk->family, 0, GTALLY_LIST_SECONDARY);
    sample_dispatch(inner, 7, 3);
    end_list(inner);
    const recording on = begin_primary(0);
    TEST_OK(gtally_session_begin_sample, session, on.list, 1, NULL);
    vkCmdExecuteCommands(on.commands, 1, &inner.commands);
    TEST_OK(gtally_session_end_sample, session, on.list);
    TEST_OK(gtally_session_copy_secondary, session, on.list, inner.list, &(uint64_t){2}, 1);
    submit_list(on);
    finish();
    ck_assert_double_eq(number_of(1, "GL2C.200"), 3 * known_sum(chip, "GL2C", 200));
    ck_assert_int_eq(value_of(2, "GL2C.200").missing, GTALLY_MISSING_SCOPE);
}
END_TEST

/* As when two queues overlap: the inner sample resets the counters under the outer one. */
START_TEST(a_sample_that_another_disturbed_is_missing)
{
    open_direct("GL2C.200");
    gtally_session *outer = session, *inner;
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = host->adapter,
                                          .plan = host->plan,
                                          .device = host->vk->device,
                                          .device_info = &host->device_info};
    TEST_OK(gtally_session_create, &params, &inner);
    const recording on = begin_primary(0);
    TEST_OK(gtally_session_begin_sample, outer, on.list, 1, NULL);
    session = inner;
    const recording within = begin_list_on(on.commands, host->vk->family, 0, 0);
    sample_dispatch(within, 1, 3);
    TEST_OK(gtally_session_end_list, inner, within.list);
    session = outer;
    TEST_OK(gtally_session_end_sample, outer, on.list);
    submit_list(on);
    finish();
    ck_assert_int_eq(value_of(1, "GL2C.200").missing, GTALLY_MISSING_CONFLICT);
    session = inner;
    finish();
    ck_assert_double_eq(number_of(1, "GL2C.200"), 3 * known_sum(chip, "GL2C", 200));
}
END_TEST

/* There is room for four samples at a time, and the session reads none before its end. */
START_TEST(a_list_that_has_run_gives_its_time_back)
{
    setenv("GPUTALLY_AMD_SUBMIT_MS", "1", 1);
    open_direct("TA.200");
    for (uint64_t id = 1; id <= 12; id++) {
        const recording on = begin_primary(0);
        sample_dispatch(on, id, 1);
        submit_list(on);
    }
    finish();
    ck_assert_double_eq(number_of(12, "TA.200"), known_sum(chip, "TA", 200));
}
END_TEST

static void enable_generated_commands(void *user, const work_vk *vk, VkDeviceCreateInfo *info)
{
    (void)user, (void)vk;
    static const char *const extensions[] = {"VK_EXT_device_generated_commands",
                                             "VK_KHR_maintenance5",
                                             VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME};
    static struct {
        VkStructureType type;
        void *next;
        VkBool32 has_generated_commands, has_dynamic_layout;
    } generated = {(VkStructureType)1000572000, NULL, VK_TRUE, VK_FALSE};
    static const VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        .pNext = &generated,
        .bufferDeviceAddress = VK_TRUE};
    info->pNext = &addresses;
    info->enabledExtensionCount = COUNT_OF(extensions);
    info->ppEnabledExtensionNames = extensions;
}

/* These are CSWavefrontsLaunched's one event, and the 64-byte writes of a copy of 8 MiB. */
START_TEST(the_drop_in_gives_amds_counters)
{
    use_direct(NAVI31);
    use_counts("dispatch 9 4096\nSPI 42 * 600\nGL2C 83 * 131072\nGL2C 85 * 131072\n");
    client.vk = work_vk_create(&(work_vk_options){.amend = enable_generated_commands});
    client_start(3 + (uint32_t)_i, 0);
    ck_assert_uint_eq(client_counter_count(), 118);
    GPA_OK(EnableCounterByName, client.session, _i ? "WriteSize" : "CSWavefrontsLaunched");
    GPA_OK(BeginSession, client.session);
    const client_list list = client_begin_list(0, PRIMARY);
    GPA_OK(BeginSample, 0, list.id);
    work_vk_dispatch(client.vk, list.commands, work_vk_compute_pipeline(client.vk, NULL, 0), 9, 1);
    GPA_OK(EndSample, list.id);
    client_run_list(list);
    GPA_OK(EndSession, client.session);
    ck_assert_double_eq(client_result(0), _i ? 8 << 20 : 600);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("direct-hosts");
    TCase *tests = test_add_case(suite, "hosts");
    tcase_add_test(tests, a_session_counts_draws_and_dispatches_in_several_passes);
    tcase_add_test(tests, a_sample_leaves_the_programs_compute_state_as_it_was);
    tcase_add_test(tests, a_secondary_is_measured_only_as_a_whole);
    tcase_add_test(tests, a_sample_that_another_disturbed_is_missing);
    tcase_add_test(tests, a_list_that_has_run_gives_its_time_back);
    tcase_add_loop_test(tests, the_drop_in_gives_amds_counters, 0, 2);
    return suite;
}
