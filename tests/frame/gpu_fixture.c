#include "frame/gpu_fixture.h"

#include "simulated/use.h"
#include "support/drivers.h"

#include <stdlib.h>

test_host *host;
VkCommandBuffer commands;
gtally_zone_list list;

static void stop_and_check(void)
{
    (void)vkDeviceWaitIdle(host->vk->device);
    gtally_profiler_stop(NULL);
    test_host_destroy(host);
    test_assert_valid(test_captured_output());
    test_assert_no_violation(test_captured_output());
}

TCase *add_gpu_case(Suite *suite, const char *name)
{
    TCase *tests = test_add_case(suite, name);
    tcase_add_checked_fixture(tests, test_capture_output, stop_and_check);
    return tests;
}

void create_host(test_host_options options)
{
    options.counters = options.counters ? options.counters : COUNTERS;
    options.plan_flags = GTALLY_PLAN_ALLOW_INFLATED;
    host = test_host_create(options);
}

void use_driver(int driver, test_enabling enabling)
{
    test_use_driver(driver);
    if (!test_on_gpu())
        test_use_validation();
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
    create_host((test_host_options){.enabling = enabling});
}

void use_scripted_clock(void)
{
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000", 1);
    test_use_simulated_driver(true);
    create_host((test_host_options){0});
}

void open_list(uint32_t flags)
{
    commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
    list = begin_zone_list(commands, flags);
}

void reopen_list(uint32_t flags)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    WORK_VK_OK(vkBeginCommandBuffer(commands, &begin));
    list = begin_zone_list(commands, flags);
}

void close_list(void)
{
    TEST_OK(gtally_zone_list_end, list);
    work_vk_end(commands);
}

/* The barrier is for the buffer that every dispatch adds to. */
void dispatch(uint32_t groups)
{
    work_vk_barrier(commands);
    work_vk_dispatch(host->vk, commands, host->compute, groups, 1);
}

void dispatch_in_zone(const char *name, uint32_t groups)
{
    GTALLY_GPU_ZONE(list, name);
    dispatch(groups);
}

void run_again(VkCommandBuffer ended)
{
    work_vk_submit(host->vk->queue, 1, &ended);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
}

const gtally_frame *run_frame(void)
{
    close_list();
    run_again(commands);
    turn_frame();
    return last_frame(GTALLY_SIDE_GPU);
}

const gtally_frame *next_frame(void)
{
    static gtally_frame *frame;
    const gtally_status status = gtally_profiler_next_gpu_frame(&frame, NULL);
    ck_assert_int_ge(status, GTALLY_OK);
    return status == GTALLY_OK ? frame : NULL;
}

gtally_value value_of(const gtally_frame *frame, const char *zone, const char *counter)
{
    return zone_named(frame, zone)->values[test_host_counter(host, counter)];
}

double number_of(const gtally_frame *frame, const char *zone, const char *counter)
{
    const gtally_value value = value_of(frame, zone, counter);
    ck_assert_msg(!value.missing, "%s of %s: %s", counter, zone,
                  gtally_missing_name(value.missing));
    return value.number;
}
