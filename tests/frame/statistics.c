/* Rolling statistics. The simulated driver's clock makes each time exact. */
#include "frame/frames.h"
#include "simulated/use.h"
#include "support/drivers.h"

#include <stdio.h>
#include <stdlib.h>

static gtally_statistics statistics_of(gtally_path path, uint32_t counter)
{
    gtally_statistics statistics = {.struct_size = sizeof statistics};
    TEST_OK(gtally_profiler_statistics, path, counter, &statistics);
    return statistics;
}

START_TEST(summarize_the_frames_of_the_window)
{
    enum { DISPATCH_NS = 1000, WINDOW = 20 };
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000", 1);
    test_use_simulated_driver(false);
    const test_host *host =
        test_host_create((test_host_options){.counters = "compute.invocations"});
    start_profiler_on(host, true, (gtally_profiler_params){.statistics_frames = WINDOW});
    /* The window's frames have 1 to 20 calls, in a shuffled order, ending with 4. */
    for (uint32_t frame = 0; frame < WINDOW + 10; frame++) {
        VkCommandBuffer commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
        const gtally_zone_list list = begin_zone_list(commands, 0);
        for (uint32_t call = 0; call < (frame < 10 ? 25 : frame * 7 % WINDOW + 1); call++) {
            GTALLY_GPU_ZONE(list, "blur");
            work_vk_dispatch(host->vk, commands, host->compute, 2, 0);
        }
        TEST_OK(gtally_zone_list_end, list);
        work_vk_run(host->vk, commands);
        turn_frame();
    }
    const gtally_path blur = gtally_zone_path(GTALLY_SIDE_GPU, "blur");
    const gtally_statistics time = statistics_of(blur, GTALLY_ZONE_TIME);
    ck_assert(time.frames == WINDOW && time.missing_frames == 0);
    ck_assert_double_eq(time.calls, 10.5);
    ck_assert_double_eq(time.last, 4 * DISPATCH_NS);
    ck_assert_double_eq(time.minimum, DISPATCH_NS);
    ck_assert_double_eq(time.mean, 10.5 * DISPATCH_NS);
    ck_assert_double_eq(time.median, 10.5 * DISPATCH_NS);
    ck_assert_double_eq(time.percentile_95, 19 * DISPATCH_NS);
    ck_assert_double_eq(time.maximum, 20 * DISPATCH_NS);
    ck_assert_double_eq(statistics_of(blur, 0).maximum, 20 * 2 * WORK_VK_GROUP_SIZE);
    ck_assert_double_eq_tol(statistics_of(GTALLY_SIDE_GPU, GTALLY_ZONE_TIME).last, 4 * DISPATCH_NS,
                            10);

    gtally_statistics none = {.struct_size = sizeof none};
    ck_assert_int_eq(gtally_profiler_statistics(blur + 1, GTALLY_ZONE_TIME, &none, NULL),
                     GTALLY_NOT_READY);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "no counter 1", gtally_profiler_statistics, blur, 1, &none);
}
END_TEST

START_TEST(make_room_when_names_keep_changing)
{
    start_profiler((gtally_profiler_params){.statistics_frames = 4});
    char name[32];
    for (int i = 0; i < 20000; i++) {
        snprintf(name, sizeof name, "job %d", i);
        gtally_cpu_zone_end(gtally_cpu_zone_begin(name, 0));
        if (i % 100 == 99)
            turn_frame();
    }
    ck_assert_uint_eq(
        statistics_of(gtally_zone_path(GTALLY_SIDE_CPU, name), GTALLY_ZONE_TIME).frames, 1);
}
END_TEST

void add_statistics_tests(Suite *suite)
{
    TCase *statistics = test_add_case(suite, "statistics");
    if (!test_on_gpu())
        tcase_add_test(statistics, summarize_the_frames_of_the_window);
    tcase_add_test(statistics, make_room_when_names_keep_changing);
}
