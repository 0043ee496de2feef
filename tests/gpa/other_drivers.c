/* Drivers without VK_AMD_gpa_interface. */
#include "gpa/cases.h"
#include "session/host.h"
#include "simulated/use.h"
#include "support/drivers.h"

#include <math.h>
#include <stdlib.h>

enum { PIXELS = 64 * 64, MOST_COUNTERS = 1024 };

static test_host *host;

/* With all that the documentation asks a program to enable. */
static void create_device(const char *counters)
{
    host = test_host_create((test_host_options){.counters = counters});
    client.vk = host->vk;
}

static void use_real_driver(int driver)
{
    test_use_driver(driver);
    if (!test_on_gpu())
        test_use_validation();
    create_device("gpu.time,compute.invocations,samples.passed");
}

static int index_of(const char *name)
{
    uint32_t index;
    return GPA(GetCounterIndex, client_owner(), name, &index) == 0 ? (int)index : -1;
}

static double value_of(uint32_t id, const char *name)
{
    static double values[MOST_COUNTERS];
    GPA_OK(GetSampleResult, client.session, id, sizeof values, values);
    ck_assert_msg(index_of(name) >= 0, "%s is not listed", name);
    return values[index_of(name)];
}

static void sample_dispatch(client_list list, uint32_t id, uint32_t groups)
{
    GPA_OK(BeginSample, id, list.id);
    work_vk_dispatch(client.vk, list.commands, host->compute, groups, 1);
    GPA_OK(EndSample, list.id);
}

/* Like RenderDoc, it begins the list inside a render pass. */
START_TEST(delivers_every_counter_that_it_lists)
{
    use_real_driver(_i / 2);
    client_start(3 + _i % 2, 0x02);
    const uint32_t views = 1 + _i % 2;
    const work_vk_target *target =
        work_vk_create_target(client.vk, &(work_vk_target_options){.views = views});
    VkPipeline pipeline = work_vk_graphics_pipeline(client.vk, NULL, 0, target, 0);
    GPA_OK(EnableAllCounters, client.session);
    GPA_OK(BeginSession, client.session);
    for (uint32_t pass = 0; pass < client_pass_count(); pass++) {
        client_list list = {.commands = work_vk_begin(client.vk, VK_NULL_HANDLE, 0)};
        work_vk_begin_pass(list.commands, target, 0);
        GPA_OK(BeginCommandList, client.session, pass, list.commands, PRIMARY, &list.id);
        for (uint32_t id = 0; id < 2; id++) {
            GPA_OK(BeginSample, id, list.id);
            work_vk_draw(client.vk, list.commands, pipeline, 2 + id, 1);
            GPA_OK(EndSample, list.id);
        }
        work_vk_end_pass(list.commands, target);
        sample_dispatch(list, 2, 3);
        client_run_list(list);
        GPA_OK(IsPassComplete, client.session, pass);
    }
    GPA_OK(EndSession, client.session);

    ck_assert_double_eq(value_of(0, "samples.passed"), 2 * PIXELS * views);
    ck_assert_double_eq(value_of(1, "samples.passed"), 3 * PIXELS * views);
    ck_assert_double_eq(value_of(1, "PostZSamplesPassing"), 3 * PIXELS * views);
    static const struct {
        const char *name;
        double count;
    } of_three_triangles[] = {{"PrimitivesIn", 3},      {"VSVerticesIn", 9},
                              {"VsGsVerticesIn", 9},    {"VsGsPrimsIn", 3},
                              {"PreTessVerticesIn", 0}, {"PostTessPrimsOut", 0},
                              {"HSPatches", 0},         {"DSVerticesIn", 0}};
    for (int i = 0; views == 1 && i < COUNT_OF(of_three_triangles); i++)
        ck_assert_double_eq(value_of(1, of_three_triangles[i].name), of_three_triangles[i].count);
    ck_assert_double_eq_tol(value_of(1, "PSPixelsOut"), 3 * PIXELS * views, PIXELS);
    ck_assert_double_eq(value_of(2, "CSThreads"), 3 * WORK_VK_GROUP_SIZE);
    /* A double keeps a clock that counts from 1970 to the nearest 256 ns. */
    ck_assert_double_eq_tol(value_of(2, "ExecutionEnd") - value_of(2, "ExecutionStart"),
                            value_of(2, "ExecutionDuration"), 1024);
    ck_assert_double_ge(value_of(2, "ExecutionEnd"), value_of(0, "ExecutionEnd"));
    ck_assert_double_eq(value_of(2, "CSThreadsLaunched"), 3 * WORK_VK_GROUP_SIZE);
    ck_assert_double_gt(value_of(2, "GPUTime"), 0);
    ck_assert_double_gt(value_of(2, "ExecutionDuration"), 0);
    ck_assert_uint_eq(client.log_count, 0);
}
END_TEST

START_TEST(uses_amds_names_and_uuids_where_the_meaning_is_the_same)
{
    use_real_driver(0);
    client_start(3, 0);
    const json_t *amds = read_table(TEST_SOURCE_DIR "/plugins/amd/gfx11/counters.tsv");
    const char *const names[] = {"GPUTime",           "ExecutionDuration", "PrimitivesIn",
                                 "CSThreadsLaunched", "ExecutionStart",    "ExecutionEnd",
                                 "VsGsVerticesIn",    "VsGsPrimsIn",       "PreTessVerticesIn",
                                 "PostTessPrimsOut",  "PSPixelsOut",       "PostZSamplesPassing"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        ck_assert_str_eq(client_counter_name(i), names[i]);
        ck_assert_str_eq(client_counter_uuid(i),
                         test_row_text(test_row_with(amds, "name", names[i]), "uuid"));
    }
    ck_assert_int_eq(index_of("gpu.time"), 0);
    ck_assert(index_of("FetchSize") < 0 && index_of("gpu.power") < 0 &&
              index_of("mesh.invocations") < 0);
    for (uint32_t i = 1; i < client_counter_count(); i++)
        ck_assert_str_ne(client_counter_uuid(i), client_counter_uuid(i - 1));
}
END_TEST

START_TEST(takes_the_clients_own_way_into_vulkan)
{
    use_real_driver(0);
    client_load(4);
    GPA_OK(Initialize, 0);
    void *info[] = {client.vk->instance, client.vk->physical, client.vk->device,
                    (void *)vkGetInstanceProcAddr, NULL};
    ck_assert_int_eq(GPA(OpenContext, info, 0x10000000, &client.context), -1);
    info[4] = (void *)vkGetDeviceProcAddr;
    GPA_OK(OpenContext, info, 0x10000000, &client.context);
    const char *name;
    GPA_OK(GetDeviceName, client.context, &name);
    ck_assert_str_eq(name, client.vk->properties.deviceName);
    uint32_t slots;
    ck_assert_int_eq(GPA(GetDeviceMaxWaveSlots, client.context, &slots), -24);
}
END_TEST

START_TEST(runs_a_secondary_once_and_refuses_to_guess_after_that)
{
    const uint32_t executions = (uint32_t)_i;
    use_real_driver(0);
    client_start(4, 0);
    GPA_OK(EnableCounterByName, client.session, "CSThreadsLaunched");
    GPA_OK(BeginSession, client.session);
    const client_list secondary = client_begin_list(0, SECONDARY);
    sample_dispatch(secondary, 0, 5);
    client_end_list(secondary);
    const client_list primary = client_begin_list(0, PRIMARY);
    vkCmdExecuteCommands(primary.commands, 1, &secondary.commands);
    for (uint32_t id = 1; id <= executions; id++)
        ck_assert_int_eq(GPA(CopySecondarySamples, secondary.id, primary.id, 1, &id),
                         id == 1 ? 0 : -23);
    client_run_list(primary);
    GPA_OK(EndSession, client.session);
    double value;
    ck_assert_int_eq(GPA(GetSampleResult, client.session, 1, sizeof value, &value),
                     executions == 1 ? 0 : -21);
    ck_assert(executions == 1 ? value == 5 * WORK_VK_GROUP_SIZE : isnan(value));
}
END_TEST

START_TEST(lets_the_gpu_finish_a_session_that_was_deleted)
{
    use_real_driver(0);
    client_start(3, 0);
    GPA_OK(EnableCounterByName, client.session, "CSThreadsLaunched");
    GPA_OK(BeginSession, client.session);
    const client_list list = client_begin_list(0, PRIMARY);
    sample_dispatch(list, 0, 1);
    client_end_list(list);
    VkSemaphore held = test_host_submit_held(host, list.commands);
    GPA_OK(DeleteSession, client.session);
    ck_assert_int_eq(GPA(EndCommandList, list.id), -20);
    test_host_release(host, held);
    WORK_VK_OK(vkDeviceWaitIdle(client.vk->device));
}
END_TEST

START_TEST(says_what_a_device_lacks)
{
    test_use_driver(0);
    client.vk = work_vk_create(&(work_vk_options){.api_version = VK_API_VERSION_1_1, .bare = true});
    client_load(3);
    GPA_OK(Initialize, 0);
    ck_assert_int_eq(client_open_context(0), -25);
    test_assert_contains(client.last_log, "enable hostQueryReset");
}
END_TEST

START_TEST(lists_a_drivers_performance_counters_only_with_their_extension)
{
    const bool enabled = _i;
    test_use_simulated_driver(true);
    setenv("GTALLY_SIM_PERFORMANCE_SLOTS", "2", 1);
    setenv("GTALLY_SIM_VENDOR_ID", "0x8086", 1);
    create_device(enabled ? "all" : "gpu.time,compute.invocations,samples.passed");
    client_start(4, 0);
    uint32_t generation;
    GPA_OK(GetDeviceGeneration, client.context, &generation);
    ck_assert_uint_eq(generation, 2);
    ck_assert_int_eq(index_of("perf.workgroups") >= 0, enabled);
    if (!enabled)
        return;
    GPA_OK(EnableAllCounters, client.session);
    GPA_OK(BeginSession, client.session);
    for (uint32_t pass = 0; pass < client_pass_count(); pass++) {
        const client_list list = client_begin_list(pass, PRIMARY);
        sample_dispatch(list, 0, 3);
        client_run_list(list);
    }
    GPA_OK(EndSession, client.session);
    ck_assert_double_eq(value_of(0, "perf.bytes_moved"), 3 * 5e9);
}
END_TEST

void add_other_driver_tests(Suite *suite)
{
    TCase *others = add_client_case(suite, "other drivers");
    tcase_add_loop_test(others, delivers_every_counter_that_it_lists, 0, 2 * test_driver_count());
    tcase_add_test(others, uses_amds_names_and_uuids_where_the_meaning_is_the_same);
    tcase_add_test(others, takes_the_clients_own_way_into_vulkan);
    tcase_add_loop_test(others, runs_a_secondary_once_and_refuses_to_guess_after_that, 1, 3);
    tcase_add_test(others, lets_the_gpu_finish_a_session_that_was_deleted);
    if (test_on_gpu())
        return;
    tcase_add_test(others, says_what_a_device_lacks);
    tcase_add_loop_test(others, lists_a_drivers_performance_counters_only_with_their_extension, 0,
                        2);
}
