/* Many threads at once, under ThreadSanitizer, which fails the test on any race in our code. */
#include "frame/frames.h"
#include "support/drivers.h"

#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4 };

GTALLY_EXPORT const char *sanitizer_options(void) __asm__("__tsan_default_options");

/* The driver is not instrumented, so its own ways of synchronizing cannot be seen. */
const char *sanitizer_options(void)
{
    return "halt_on_error=1:"
           "suppressions='" TEST_SOURCE_DIR "/tests/support/sanitizers/races.supp'";
}

static atomic_int working;
static test_host *host;
static gtally_session *session;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

static void run_beside(void *(*work)(void *), void (*meanwhile)(void))
{
    pthread_t threads[THREADS];
    working = THREADS;
    for (uintptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, (void *)i), 0);
    while (atomic_load_explicit(&working, memory_order_relaxed)) {
        meanwhile();
        usleep(200);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static uint64_t zones_seen;

static void count_frame(gtally_side side)
{
    const gtally_frame *frame = last_frame(side);
    const gtally_zone_info *zone;
    zones_seen += gtally_frame_describe(frame)->dropped_zones;
    for (uint32_t i = 0; (zone = gtally_frame_zone(frame, i)); i++) {
        zones_seen += !(zone->flags & GTALLY_ZONE_FROM_EARLIER_FRAME);
        if (zone->depth != (strcmp(zone->name, "inner") == 0) || zone->end_ns < zone->start_ns)
            ck_abort_msg("%s is %u deep, or ends before it starts", zone->name, zone->depth);
    }
}

enum { CPU_ROUNDS = 20000 };

static void *make_cpu_zones(void *unused)
{
    for (int i = 0; i < CPU_ROUNDS; i++) {
        GTALLY_CPU_ZONE("outer");
        const gtally_zone inner = gtally_cpu_zone_begin("inner", 0);
        if (i % 200 == 0)
            usleep(100);
        gtally_cpu_zone_end(inner);
    }
    working--;
    return unused;
}

static void read_cpu_frame(void)
{
    turn_frame();
    count_frame(GTALLY_SIDE_CPU);
}

START_TEST(loses_no_cpu_zone_while_frames_turn)
{
    start_profiler(
        (gtally_profiler_params){.max_cpu_zones = 2 * CPU_ROUNDS, .statistics_frames = 4});
    run_beside(make_cpu_zones, read_cpu_frame);
    read_cpu_frame();
    ck_assert_uint_eq(zones_seen, THREADS * CPU_ROUNDS * 2);
}
END_TEST

static void restart(void)
{
    TEST_OK(gtally_profiler_switch, GTALLY_SIDE_CPU, false);
    TEST_OK(gtally_profiler_switch, GTALLY_SIDE_CPU, true);
    turn_frame();
    ck_assert_uint_le(gtally_frame_describe(last_frame(GTALLY_SIDE_CPU))->zone_count,
                      THREADS * (300 + 3));
    ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
    start_profiler((gtally_profiler_params){.max_cpu_zones = 300});
}

START_TEST(stops_and_starts_under_working_threads)
{
    start_profiler((gtally_profiler_params){.max_cpu_zones = 300});
    run_beside(make_cpu_zones, restart);
}
END_TEST

enum { LISTS = 10 };

static VkCommandPool pools[THREADS];

static void create_host(void)
{
    test_use_driver(0);
    host = test_host_create((test_host_options){.counters = "compute.invocations"});
    for (int i = 0; i < THREADS; i++)
        pools[i] = work_vk_create_pool(host->vk, 0);
}

static void submit(VkCommandBuffer commands)
{
    work_vk_end(commands);
    pthread_mutex_lock(&queue_lock);
    work_vk_submit(host->vk->queue, 1, &commands);
    pthread_mutex_unlock(&queue_lock);
}

static void *make_gpu_zones(void *thread)
{
    for (int i = 0; i < LISTS; i++) {
        VkCommandBuffer commands = work_vk_begin(host->vk, pools[(uintptr_t)thread], 0);
        const gtally_zone_list list = begin_zone_list(commands, GTALLY_ZONE_LIST_NESTED_COUNTERS);
        {
            GTALLY_ZONE(list, "outer");
            GTALLY_ZONE_COPIED(list, "inner");
            work_vk_dispatch(host->vk, commands, host->compute, 1, 1);
        }
        TEST_OK(gtally_zone_list_end, list);
        submit(commands);
        usleep(1000);
    }
    working--;
    return NULL;
}

START_TEST(loses_no_gpu_zone_while_frames_turn)
{
    enum { WINDOW = 4096 };
    create_host();
    start_profiler_on(
        host, _i,
        (gtally_profiler_params){.max_frames_behind = WINDOW, .statistics_frames = WINDOW});
    run_beside(make_gpu_zones, turn_frame);
    WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    turn_frame();
    gtally_statistics outer = {.struct_size = sizeof outer};
    TEST_OK(gtally_profiler_statistics, gtally_zone_path(GTALLY_SIDE_GPU, "outer"),
            GTALLY_ZONE_TIME, &outer);
    ck_assert_double_eq_tol(outer.calls * outer.frames, THREADS * LISTS, 0.01);
}
END_TEST

static void *make_samples(void *thread)
{
    for (uint64_t i = 0; i < LISTS; i++) {
        const gtally_list_params params = {
            .struct_size = sizeof params,
            .commands = work_vk_begin(host->vk, pools[(uintptr_t)thread], 0)};
        gtally_list list;
        TEST_OK(gtally_session_begin_list, session, &params, &list);
        TEST_OK(gtally_session_begin_sample, session, list, (uintptr_t)thread * LISTS + i, NULL);
        work_vk_dispatch(host->vk, params.commands, host->compute, 1, 1);
        TEST_OK(gtally_session_end_sample, session, list);
        TEST_OK(gtally_session_end_list, session, list);
        submit(params.commands);
    }
    working--;
    return NULL;
}

static void poll_session(void)
{
    gtally_session_poll_pass(session, 0, NULL);
}

START_TEST(shares_a_session_between_threads)
{
    create_host();
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = host->adapter,
                                          .plan = host->plan,
                                          .device = host->vk->device,
                                          .device_info = &host->device_info};
    TEST_OK(gtally_session_create, &params, &session);
    run_beside(make_samples, poll_session);
    WORK_VK_OK(vkDeviceWaitIdle(host->vk->device));
    TEST_OK(gtally_session_end, session);
    for (uint64_t id = 0; id < THREADS * LISTS; id++) {
        gtally_value value;
        TEST_OK(gtally_session_result, session, id, &value, 1, NULL);
        ck_assert_double_eq(value.number, WORK_VK_GROUP_SIZE);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame-races");
    TCase *races = test_add_case(suite, "races");
    tcase_add_test(races, loses_no_cpu_zone_while_frames_turn);
    tcase_add_test(races, stops_and_starts_under_working_threads);
    tcase_add_loop_test(races, loses_no_gpu_zone_while_frames_turn, 0, 2);
    tcase_add_test(races, shares_a_session_between_threads);
    return suite;
}
