/* Other suites trust the simulated driver's answers and its silence, so both are tested here. */
#include "simulated/use.h"
#include "support/shell.h"
#include "support/suite.h"
#include "workloads/work_vulkan.h"

#include <stdio.h>
#include <stdlib.h>

#define DEVICE_FUNCTION(vk, name) ((PFN_##name)vkGetDeviceProcAddr((vk)->device, #name))

static work_vk *start(const work_vk_options *options)
{
    test_use_simulated_driver(false);
    ck_assert_ptr_nonnull(freopen("errors", "w", stderr));
    return work_vk_create(options);
}

static const char *complaints(void)
{
    fflush(stderr);
    return test_read_file("errors");
}

static void dispatch(work_vk *vk, VkCommandBuffer commands, uint32_t groups)
{
    work_vk_dispatch(vk, commands, work_vk_compute_pipeline(vk, NULL, 0), groups, 1);
}

START_TEST(two_adapters_lie_beneath_validation)
{
    test_use_simulated_driver(true);
    test_use_second_adapter();
    setenv("GTALLY_SIM_DEVICE_ID", "0x73bf", 1);
    ck_assert_ptr_nonnull(freopen("errors", "w", stderr));
    uint32_t buses[2];
    for (uint32_t i = 0; i < 2; i++) {
        work_vk *vk = work_vk_create(&(work_vk_options){.adapter = i});
        VkPhysicalDevicePCIBusInfoPropertiesEXT place = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &place};
        vkGetPhysicalDeviceProperties2(vk->physical, &head);
        ck_assert_uint_eq(vk->properties.deviceID, 0x73bf);
        buses[i] = place.pciBus;
        work_vk_destroy(vk);
    }
    ck_assert_uint_ne(buses[0], buses[1]);
    test_assert_no_violation(complaints());
}
END_TEST

START_TEST(scripted_clock_wraps_in_copies_and_host_reads)
{
    setenv("GTALLY_SIM_TIMESTAMP_BITS", "32", 1);
    setenv("GTALLY_SIM_START_TICKS", "0xfffffff6", 1);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "15", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "1", 1);
    work_vk *vk = start(NULL);
    VkQueryPool pool = work_vk_create_queries(vk, VK_QUERY_TYPE_TIMESTAMP, 2, 0);
    const work_vk_buffer *buffer = work_vk_create_buffer(vk, 16);
    const VkQueryResultFlags flags = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT;
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 2);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    dispatch(vk, commands, 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool, 1);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 2, buffer->handle, 0, 8, flags);
    work_vk_run(vk, commands);

    const uint64_t expected[2] = {0xfffffff6, 5};
    uint64_t read[2];
    WORK_VK_OK(vkGetQueryPoolResults(vk->device, pool, 0, 2, sizeof read, read, 8, flags));
    ck_assert_mem_eq(read, expected, sizeof expected);
    ck_assert_mem_eq(buffer->data, expected, sizeof expected);
    work_vk_destroy(vk);
    test_assert_no_violation(complaints());
}
END_TEST

START_TEST(misused_queues_and_queries_are_reported)
{
    setenv("GTALLY_SIM_FAMILIES", "1", 1);
    setenv("GTALLY_SIM_TIMESTAMP_BITS", "0", 1);
    work_vk *vk = start(&(work_vk_options){.every_family = true});
    VkQueryPool times = work_vk_create_queries(vk, VK_QUERY_TYPE_TIMESTAMP, 1, 0);
    VkQueryPool samples = work_vk_create_queries(vk, VK_QUERY_TYPE_OCCLUSION, 1, 0);
    vkCmdResetQueryPool(work_vk_begin(vk, work_vk_create_pool(vk, 2), 0), times, 0, 1);
    vkCmdBeginQuery(work_vk_begin(vk, work_vk_create_pool(vk, 1), 0), samples, 0, 0);
    VkCommandBuffer commands = work_vk_begin(vk, work_vk_create_pool(vk, 1), 0);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, times, 0);
    work_vk_run(vk, commands);
    test_assert_contains(complaints(), "vkCmdResetQueryPool is not allowed on family 2");
    test_assert_contains(complaints(), "graphics work is not allowed on family 1");
    test_assert_contains(complaints(), "no valid timestamp bits");
    test_assert_contains(complaints(), "of family 1 was submitted to family 0");
    test_assert_contains(complaints(), "query 0 was used without a reset");
    work_vk_destroy(vk);
}
END_TEST

static work_vk *start_with_counters(VkBool32 enabled, VkQueryPool *pool)
{
    setenv("GTALLY_SIM_PERFORMANCE_SLOTS", "1", 1);
    const VkPhysicalDevicePerformanceQueryFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
        .performanceCounterQueryPools = enabled,
    };
    const char *const extensions[] = {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, NULL};
    work_vk *vk = start(&(work_vk_options){.device_extensions = extensions, .features = &features});
    const VkQueryPoolPerformanceCreateInfoKHR counters = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
        .counterIndexCount = 2,
        .pCounterIndices = (const uint32_t[]){0, 3},
    };
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .pNext = &counters,
        .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR,
        .queryCount = 1,
    };
    WORK_VK_OK(vkCreateQueryPool(vk->device, &info, NULL, pool));
    work_vk_own(vk, VK_OBJECT_TYPE_QUERY_POOL, *pool);
    return vk;
}

static void count_dispatch(work_vk *vk, VkCommandBuffer commands, VkQueryPool pool)
{
    vkCmdBeginQuery(commands, pool, 0, 0);
    dispatch(vk, commands, 7);
    vkCmdEndQuery(commands, pool, 0);
}

START_TEST(performance_counters_arrive_after_every_pass)
{
    VkQueryPool pool;
    work_vk *vk = start_with_counters(VK_TRUE, &pool);
    const VkAcquireProfilingLockInfoKHR lock = {
        .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    WORK_VK_OK(DEVICE_FUNCTION(vk, vkAcquireProfilingLockKHR)(vk->device, &lock));
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    work_vk_run(vk, commands);
    commands = work_vk_begin(vk, NULL, 0);
    count_dispatch(vk, commands, pool);
    work_vk_end(commands);

    VkPerformanceCounterResultKHR results[2];
    for (uint32_t pass = 0; pass < 2; pass++) {
        const VkPerformanceQuerySubmitInfoKHR which = {
            VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR, NULL, pass};
        const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .pNext = &which,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &commands};
        WORK_VK_OK(vkQueueSubmit(vk->queue, 1, &submit, VK_NULL_HANDLE));
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
        const VkResult result = vkGetQueryPoolResults(vk->device, pool, 0, 1, sizeof results,
                                                      results, sizeof results, 0);
        ck_assert_int_eq(result, pass ? VK_SUCCESS : VK_NOT_READY);
    }
    ck_assert_uint_eq(results[0].uint32, 7);
    ck_assert_double_eq(results[1].float64, 1.75);
    work_vk_destroy(vk);
    test_assert_no_violation(complaints());
}
END_TEST

START_TEST(misused_performance_queries_are_reported)
{
    VkQueryPool pool;
    work_vk *vk = start_with_counters(VK_FALSE, &pool);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    count_dispatch(vk, commands, pool);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 1, vk->sums->handle, 0, 16, 0);
    work_vk_run(vk, commands);
    test_assert_contains(complaints(), "performanceCounterQueryPools is not enabled");
    test_assert_contains(complaints(), "the profiling lock was not held");
    test_assert_contains(complaints(), "reset in the command buffer that begins it");
    test_assert_contains(complaints(), "cannot be copied");
    work_vk_destroy(vk);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("simulated");
    TCase *tests = test_add_case(suite, "driver");
    tcase_add_test(tests, two_adapters_lie_beneath_validation);
    tcase_add_test(tests, scripted_clock_wraps_in_copies_and_host_reads);
    tcase_add_test(tests, misused_queues_and_queries_are_reported);
    tcase_add_test(tests, performance_counters_arrive_after_every_pass);
    tcase_add_test(tests, misused_performance_queries_are_reported);
    return suite;
}
