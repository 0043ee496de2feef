/* CPU zones, frames and switches, with no device. */
#include "frame/frames.h"

#include <gputally/abi/helpers.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULTS ((gtally_profiler_params){0})

static const gtally_frame *finish_frame(void)
{
    turn_frame();
    return last_frame(GTALLY_SIDE_CPU);
}

static void make_zones(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        GTALLY_CPU_ZONE("many");
    }
}

static void on_another_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, argument), 0);
    pthread_join(thread, NULL);
}

START_TEST(keeps_nesting_as_a_tree_on_the_monotonic_clock)
{
    enum { NAP_NS = 3000000, SLACK_NS = 200000 };
    start_profiler(DEFAULTS);
    gtally_frame *none = NULL;
    ck_assert_int_eq(gtally_profiler_read_frame(GTALLY_SIDE_CPU, &none, NULL), GTALLY_NOT_READY);
    const uint64_t before_ns = gtally_monotonic_ns();
    {
        GTALLY_CPU_ZONE("outer");
        {
            char name[] = "copied";
            GTALLY_CPU_ZONE_COPIED(name);
            name[0] = '!';
            GTALLY_CPU_ZONE("deep");
        }
        {
            GTALLY_CPU_ZONE("last");
        }
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
    const uint64_t after_ns = gtally_monotonic_ns();
    const gtally_frame *frame = finish_frame();
    ck_assert_str_eq(outline(frame), "outer(copied(deep) last)");

    const gtally_zone_info *outer = zone_named(frame, "outer");
    ck_assert_uint_ge(outer->start_ns, before_ns - SLACK_NS);
    ck_assert_uint_le(outer->end_ns, after_ns + SLACK_NS);
    ck_assert_double_ge(outer->time_ns.number, NAP_NS - SLACK_NS);
    ck_assert_uint_eq(outer->lane, (uint32_t)gettid());
    /* The total runs to the end of the outer zone, and not of the one that began last. */
    ck_assert_double_eq(gtally_frame_describe(frame)->total_ns.number, outer->time_ns.number);
    ck_assert_uint_eq(zone_named(frame, "last")->path,
                      gtally_zone_path(gtally_zone_path(GTALLY_SIDE_CPU, "outer"), "last"));

    frame = finish_frame();
    ck_assert_uint_eq(gtally_frame_describe(frame)->number, 1);
    ck_assert_uint_eq(gtally_frame_describe(frame)->total_ns.missing, GTALLY_MISSING_NOT_SAMPLED);
}
END_TEST

START_TEST(lists_zones_that_overlap_side_by_side)
{
    start_profiler(DEFAULTS);
    gtally_zone earlier = gtally_cpu_zone_begin("link", 0);
    for (int i = 0; i < 99; i++) {
        const gtally_zone later = gtally_cpu_zone_begin("link", 0);
        ck_assert_int_eq(gtally_cpu_zone_end(earlier), GTALLY_OK);
        earlier = later;
    }
    gtally_cpu_zone_end(earlier);
    const gtally_frame *frame = finish_frame();
    ck_assert_uint_eq(gtally_frame_describe(frame)->zone_count, 100);
    ck_assert_uint_eq(gtally_frame_zone(frame, 99)->depth, 0);
    ck_assert_uint_lt(gtally_frame_zone(frame, 99)->start_ns, gtally_frame_zone(frame, 98)->end_ns);
}
END_TEST

START_TEST(cuts_a_long_zone_at_each_frame)
{
    start_profiler(DEFAULTS);
    make_zones(1);
    turn_frame();
    make_zones(1);
    {
        GTALLY_CPU_ZONE("long");
        GTALLY_CPU_ZONE_COPIED("copied");
        ck_assert_str_eq(outline(finish_frame()), "many long>(copied>)");
        for (int i = 0; i < 20; i++) {
            make_zones(4000);
            const gtally_frame *frame = finish_frame();
            ck_assert_uint_eq(gtally_frame_describe(frame)->zone_count, 4002);
            ck_assert_uint_eq(gtally_frame_zone(frame, 4001)->parent, 1);
        }
        make_zones(1);
    }
    make_zones(1);
    ck_assert_str_eq(outline(finish_frame()), "<long(<copied(many)) many");
    ck_assert_str_eq(outline(finish_frame()), "");
}
END_TEST

START_TEST(counts_the_zones_past_the_limit)
{
    const uint32_t limits[] = {1, 256, 1000};
    start_profiler((gtally_profiler_params){.max_cpu_zones = limits[_i]});
    for (uint32_t extra = 0; extra < 200; extra += 37) {
        make_zones(limits[_i] + extra);
        const gtally_frame_info *info = gtally_frame_describe(finish_frame());
        ck_assert_uint_eq(info->zone_count, limits[_i]);
        ck_assert_uint_eq(info->dropped_zones, extra);
        ck_assert_uint_eq(info->total_ns.missing, extra ? GTALLY_MISSING_OVERFLOW : 0);
    }
}
END_TEST

static void recurse(uint32_t levels)
{
    GTALLY_CPU_ZONE("level");
    if (levels > 1)
        recurse(levels - 1);
}

START_TEST(counts_the_zones_that_are_too_deep)
{
    start_profiler(DEFAULTS);
    recurse(70);
    make_zones(1);
    const gtally_frame *frame = finish_frame();
    ck_assert_uint_eq(gtally_frame_describe(frame)->dropped_zones, 6);
    ck_assert_uint_eq(gtally_frame_zone(frame, 63)->depth, 63);
    ck_assert_uint_eq(zone_named(frame, "many")->depth, 0);
}
END_TEST

START_TEST(cuts_a_long_name_between_characters)
{
    char name[200] = "";
    for (size_t i = 0; i < 90; i++)
        memcpy(name + 2 * i, "\xc3\xa9", sizeof "\xc3\xa9");
    start_profiler(DEFAULTS);
    gtally_cpu_zone_end(gtally_cpu_zone_begin(name, _i ? GTALLY_ZONE_STATIC_NAME : 0));
    const gtally_zone_info *zone = gtally_frame_zone(finish_frame(), 0);
    ck_assert_uint_eq(strlen(zone->name), 126);
    ck_assert_uint_eq(zone->path, gtally_zone_path(GTALLY_SIDE_CPU, name));
}
END_TEST

static void *work_briefly(void *unused)
{
    pthread_setname_np(pthread_self(), "worker");
    make_zones(2);
    gtally_cpu_zone_begin("forgotten", 0);
    return unused;
}

START_TEST(keeps_the_zones_of_threads_that_come_and_go)
{
    start_profiler(DEFAULTS);
    for (int i = 0; i < 1100; i++) {
        on_another_thread(work_briefly, NULL);
        const gtally_frame *frame = finish_frame();
        if (strcmp(outline(frame), "many many forgotten>") != 0)
            ck_abort_msg("frame %d: %s", i, outline(frame));
    }
    ck_assert_str_eq(gtally_frame_zone(last_frame(GTALLY_SIDE_CPU), 0)->lane_name, "worker");
}
END_TEST

START_TEST(obeys_its_switch_from_the_next_zone)
{
    make_zones(1);
    ck_assert_uint_eq(gtally_profiler_switched_on(), 0);
    start_profiler((gtally_profiler_params){.switched_off = GTALLY_SIDE_CPU});
    make_zones(1);
    TEST_OK(gtally_profiler_switch, GTALLY_SIDE_CPU | GTALLY_SIDE_GPU, 1);
    ck_assert_uint_eq(gtally_profiler_switched_on(), GTALLY_SIDE_CPU);
    make_zones(1);
    {
        GTALLY_CPU_ZONE("on");
        TEST_OK(gtally_profiler_switch, GTALLY_SIDE_CPU, 0);
        make_zones(3);
    }
    const gtally_frame *frame = finish_frame();
    ck_assert_str_eq(outline(frame), "many on");
    ck_assert_uint_eq(gtally_frame_describe(frame)->dropped_zones, 0);
}
END_TEST

START_TEST(leaves_out_a_zone_that_outlives_its_profiler)
{
    start_profiler(DEFAULTS);
    make_zones(600);
    {
        GTALLY_CPU_ZONE("old");
        ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
        start_profiler((gtally_profiler_params){.max_cpu_zones = 2});
        make_zones(3);
    }
    const gtally_frame *frame = finish_frame();
    ck_assert_str_eq(outline(frame), "many many");
    ck_assert_uint_eq(gtally_frame_describe(frame)->dropped_zones, 1);
}
END_TEST

static void *end_foreign_zone(void *zone)
{
    make_zones(1);
    ck_assert_int_eq(gtally_cpu_zone_end(*(gtally_zone *)zone), GTALLY_ERROR_ARGUMENT);
    return NULL;
}

static void count_line(void *count, gtally_log_level level, const char *message)
{
    (void)message;
    *(int *)count += level == GTALLY_LOG_ERROR;
}

START_TEST(refuses_and_logs_what_is_out_of_order)
{
    int lines = 0;
    const gtally_context_params context = {
        .struct_size = sizeof context, .log = count_line, .log_user_data = &lines};
    gtally_profiler_params params = {.struct_size = sizeof params, .max_cpu_zones = 1U << 21};
    gtally_frame *frame = NULL;
    ck_assert_int_eq(gtally_profiler_end_frame(NULL), GTALLY_ERROR_STATE);
    ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_ERROR_STATE);
    TEST_OK(gtally_context_create, &context, &params.context);
    TEST_FAILS(GTALLY_ERROR_LIMIT, "at most", gtally_profiler_start, &params);
    start_profiler((gtally_profiler_params){.context = params.context});
    TEST_FAILS(GTALLY_ERROR_BUSY, "already", gtally_profiler_start, NULL);
    ck_assert_int_eq(gtally_profiler_begin_frame(NULL), GTALLY_ERROR_STATE);
    TEST_FAILS(GTALLY_ERROR_STATE, "no device", gtally_profiler_read_frame, GTALLY_SIDE_GPU,
               &frame);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "a place", gtally_profiler_read_frame, GTALLY_SIDE_CPU, NULL);
    ck_assert_int_eq(gtally_cpu_zone_begin(NULL, GTALLY_ZONE_STATIC_NAME), GTALLY_ERROR_ARGUMENT);

    gtally_zone zone = gtally_cpu_zone_begin("zone", 0);
    on_another_thread(end_foreign_zone, &zone);
    ck_assert_int_eq(gtally_gpu_zone_end(zone), GTALLY_ERROR_ARGUMENT);
    ck_assert_int_eq(gtally_cpu_zone_end(zone), GTALLY_OK);
    ck_assert_int_eq(gtally_cpu_zone_end(zone), GTALLY_ERROR_ARGUMENT);
    ck_assert_int_eq(lines, 9);
    ck_assert_str_eq(outline(finish_frame()), "zone many");
}
END_TEST

static void *make_zones_for_ever(void *unused)
{
    for (;;) {
        make_zones(10);
        usleep(100);
    }
    return unused;
}

START_TEST(goes_on_in_the_child_of_a_fork)
{
    start_profiler(DEFAULTS);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, make_zones_for_ever, NULL), 0);
    while (!gtally_frame_describe(finish_frame())->zone_count)
        usleep(1000);
    const pid_t child = fork();
    if (child == 0) {
        make_zones(2);
        _exit(strcmp(outline(finish_frame()), "many many") != 0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}
END_TEST

START_TEST(has_macros_that_work_in_cxx_and_compile_away)
{
    test_write_file("a.cpp", "#include <gputally/zones.h>\n"
                             "void work();\n"
                             "void draw(gtally_zone_list list, const char *name) {\n"
                             "    GTALLY_ZONE(list, \"secret\");\n"
                             "    GTALLY_ZONE_COPIED(list, name);\n"
                             "    work();\n"
                             "}\n");
    const char *const compile = "c++ -Wall -Wextra -Werror -I'" TEST_SOURCE_DIR
                                "/abi' -I'" TEST_SOURCE_DIR "/framework/include' -S -o - a.cpp";
    test_assert_contains(test_run_ok("%s", compile).out, "gtally_gpu_zone_end");
    const char *assembly = test_run_ok("%s -DGTALLY_NO_ZONES", compile).out;
    ck_assert(!strstr(assembly, "gtally") && !strstr(assembly, "secret"));
}
END_TEST

void add_cpu_tests(Suite *suite)
{
    TCase *cpu = test_add_case(suite, "cpu");
    tcase_add_test(cpu, keeps_nesting_as_a_tree_on_the_monotonic_clock);
    tcase_add_test(cpu, lists_zones_that_overlap_side_by_side);
    tcase_add_test(cpu, cuts_a_long_zone_at_each_frame);
    tcase_add_loop_test(cpu, counts_the_zones_past_the_limit, 0, 3);
    tcase_add_test(cpu, counts_the_zones_that_are_too_deep);
    tcase_add_loop_test(cpu, cuts_a_long_name_between_characters, 0, 2);
    tcase_add_test(cpu, keeps_the_zones_of_threads_that_come_and_go);
    tcase_add_test(cpu, obeys_its_switch_from_the_next_zone);
    tcase_add_test(cpu, leaves_out_a_zone_that_outlives_its_profiler);
    tcase_add_test(cpu, refuses_and_logs_what_is_out_of_order);
    tcase_add_test(cpu, goes_on_in_the_child_of_a_fork);
    tcase_add_test(cpu, has_macros_that_work_in_cxx_and_compile_away);
}
