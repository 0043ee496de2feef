/* Starting with one call, several devices, and devices that are lost or made again. */
#include "frame/gpu_fixture.h"
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/rows.h"

#include <stdlib.h>

static gtally_attach_params params_for(test_host *owner)
{
    return (gtally_attach_params){.struct_size = sizeof(gtally_attach_params),
                                  .instance = owner->vk->instance,
                                  .physical_device = owner->vk->physical,
                                  .device = owner->vk->device,
                                  .get_instance_proc_addr = vkGetInstanceProcAddr,
                                  .device_info = &owner->device_info};
}

static void run_zone_on(test_host *owner, const char *name, uint32_t groups)
{
    test_host *const usual = host;
    host = owner;
    open_list(0);
    dispatch_in_zone(name, groups);
    close_list();
    run_again(commands);
    host = usual;
}

static json_int_t gpu_calls(const char *run, const char *zone)
{
    const json_t *rows = test_rows_with(
        test_parse_rows(test_run_ok("gputally report --zones --format json %s", run).out), "zone",
        zone);
    json_int_t calls = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        calls += json_integer_value(json_object_get(json_array_get(rows, i), "calls"));
    return calls;
}

START_TEST(starts_with_one_call_and_goes_on_with_one_a_frame)
{
    static const test_enabling enablings[] = {TEST_ENABLE_NOTHING, TEST_ENABLE_REQUIREMENTS};
    use_driver(0, enablings[_i]);
    GTALLY_ATTACH(host->vk->instance, host->vk->physical, host->vk->device,
                  _i ? &host->device_info : NULL);
    for (uint64_t number = 0; number < 3; number++) {
        commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
        {
            GTALLY_ZONE_LIST(zones, commands, 0);
            GTALLY_ZONE(zones, "work");
            dispatch(1);
        }
        work_vk_run(host->vk, commands);
        GTALLY_FRAME_MARK();
        const gtally_frame *frame = next_frame();
        ck_assert_uint_eq(gtally_frame_describe(frame)->number, number);
        ck_assert_double_gt(zone_named(frame, "work")->time_ns.number, 0);
        ck_assert_uint_eq(zone_named(frame, "work")->flags, _i ? 0 : GTALLY_ZONE_UNALIGNED);
        ck_assert_str_eq(outline(last_frame(GTALLY_SIDE_CPU)), "work");
    }
    ck_assert_ptr_null(strstr(test_captured_output(), "gputally:"));
    GTALLY_ATTACH(host->vk->instance, host->vk->physical, host->vk->device, NULL);
    test_assert_contains(test_captured_output(), "gputally: gtally_profiler_attach: the device is");
}
END_TEST

START_TEST(stays_stopped_if_it_cannot_attach)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    gtally_attach_params params = params_for(host);
    params.counters = "gpu.tmie";
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "gpu.tmie", gtally_profiler_attach, &params);
    params.counters = NULL;
    params.instance = VK_NULL_HANDLE;
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "an instance", gtally_profiler_attach, &params);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", gtally_profiler_attach, NULL);
    ck_assert_uint_eq(gtally_profiler_switched_on(), 0);
}
END_TEST

START_TEST(gives_a_profiler_of_the_cpu_a_device_later)
{
    use_driver(0, TEST_ENABLE_REQUIREMENTS);
    start_profiler((gtally_profiler_params){.statistics_frames = 4});
    turn_frame();
    const gtally_attach_params params = params_for(host);
    TEST_OK(gtally_profiler_attach, &params);
    run_zone_on(host, "late", 1);
    turn_frame();
    const gtally_frame *frame = next_frame();
    ck_assert_uint_eq(gtally_frame_describe(frame)->number, 1);
    ck_assert_str_eq(outline(frame), "late");
    TEST_OK(gtally_profiler_detach, host->vk->device);
    ck_assert_uint_eq(gtally_profiler_switched_on(), GTALLY_SIDE_CPU);
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "not attached", gtally_profiler_detach, host->vk->device);
}
END_TEST

START_TEST(measures_two_devices_in_one_frame)
{
    use_driver(_i, TEST_ENABLE_REQUIREMENTS);
    test_host *other = test_host_create(host->options);
    start_profiler_on(host, true, DEFAULTS);
    const gtally_zone_list_params early = {.struct_size = sizeof early,
                                           .commands = work_vk_begin(other->vk, VK_NULL_HANDLE, 0)};
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "gtally_profiler_attach", gtally_zone_list_begin, &early,
               &list);
    const gtally_attach_params params = params_for(other);
    TEST_OK(gtally_profiler_attach, &params);
    run_zone_on(other, "second", 2);
    run_zone_on(host, "first", 1);
    TEST_OK(gtally_profiler_detach, other->vk->device);
    test_host_destroy(other);
    turn_frame();
    const gtally_frame *frame = next_frame();
    ck_assert_double_eq(number_of(frame, "first", "compute.invocations"), GROUP);
    ck_assert_double_eq(number_of(frame, "second", "compute.invocations"), 2 * GROUP);
    ck_assert_str_eq(zone_named(frame, "first")->lane_name, "queue 0.0");
    ck_assert_str_eq(zone_named(frame, "second")->lane_name, "device 1, queue 0.0");
}
END_TEST

START_TEST(times_but_does_not_count_on_another_kind_of_gpu)
{
    setenv("GTALLY_SIM_DEVICE_ID", "0x1234", 1);
    test_use_simulated_driver(true);
    create_host((test_host_options){0});
    start_profiler_on(host, true, DEFAULTS);
    test_use_driver(0);
    unsetenv("VK_INSTANCE_LAYERS");
    test_host *other = test_host_create(host->options);
    const gtally_attach_params params = params_for(other);
    TEST_OK(gtally_profiler_attach, &params);
    run_zone_on(other, "second", 2);
    turn_frame();
    const gtally_frame *frame = next_frame();
    ck_assert_double_gt(zone_named(frame, "second")->time_ns.number, 0);
    ck_assert_uint_eq(value_of(frame, "second", "compute.invocations").missing,
                      GTALLY_MISSING_UNSUPPORTED);
    test_assert_contains(host->log, "no counters");
    TEST_OK(gtally_profiler_detach, other->vk->device);
    test_host_destroy(other);
}
END_TEST

START_TEST(keeps_the_zones_of_each_device_in_the_run)
{
    static const char *const names[] = {"one", "two", "three"};
    const bool restarts = _i;
    const gtally_profiler_params settings = {.struct_size = sizeof settings,
                                             .run_path = "again.gtally"};
    for (int device = 0; device < COUNT_OF(names); device++) {
        if (device > 0)
            test_host_destroy(host);
        use_driver(0, TEST_ENABLE_REQUIREMENTS);
        gtally_attach_params params = params_for(host);
        params.counters = "compute.invocations";
        params.profiler = &settings;
        TEST_OK(gtally_profiler_attach, &params);
        for (int frame = 0; frame <= device; frame++) {
            GTALLY_FRAME_MARK();
            run_zone_on(host, names[device], 1);
        }
        ck_assert_int_eq(restarts ? gtally_profiler_stop(NULL)
                                  : gtally_profiler_detach(host->vk->device, NULL),
                         GTALLY_OK);
    }
    GTALLY_STOP();
    for (int device = 0; device < COUNT_OF(names); device++)
        ck_assert_int_eq(gpu_calls("again.gtally", names[device]), device + 1);

    test_run_ok("mv again.gtally moved.gtally");
    start_profiler_on(host, false, settings);
    run_zone_on(host, "four", 1);
    GTALLY_STOP();
    ck_assert(gpu_calls("again.gtally", "four") == 1 && gpu_calls("again.gtally", "one") == 0);
}
END_TEST

START_TEST(says_that_the_device_was_lost)
{
    setenv("GTALLY_SIM_LOSE_AT_SUBMIT", "1", 1);
    setenv("GTALLY_SIM_LOSE_SILENTLY", "1", 1);
    test_use_simulated_driver(false);
    create_host((test_host_options){0});
    start_profiler_on(host, false, DEFAULTS);
    open_list(0);
    dispatch_in_zone("lost", 1);
    close_list();
    work_vk_submit(host->vk->queue, 1, &commands);
    turn_frame();
    ck_assert_uint_eq(zone_named(next_frame(), "lost")->time_ns.missing,
                      GTALLY_MISSING_DEVICE_LOST);
    test_assert_contains(host->log, "the device was lost");
}
END_TEST

void add_device_tests(Suite *suite)
{
    TCase *tests = add_gpu_case(suite, "devices");
    tcase_add_loop_test(tests, starts_with_one_call_and_goes_on_with_one_a_frame, 0, 2);
    tcase_add_test(tests, stays_stopped_if_it_cannot_attach);
    tcase_add_test(tests, gives_a_profiler_of_the_cpu_a_device_later);
    tcase_add_loop_test(tests, measures_two_devices_in_one_frame, 0, test_driver_count());
    tcase_add_loop_test(tests, keeps_the_zones_of_each_device_in_the_run, 0, 2);
    if (test_on_gpu())
        return;
    tcase_add_test(tests, times_but_does_not_count_on_another_kind_of_gpu);
    tcase_add_test(tests, says_that_the_device_was_lost);
}
