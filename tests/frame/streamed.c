/* Streamed counters on zones and on a session's samples. series/metronome.c says what they read. */
#include "frame/gpu_fixture.h"
#include "simulated/use.h"
#include "support/drivers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BEATS "beat.elapsed,beat.rows,beat.level"

/* The long work lasts ten rows, and the short next to no time. */
enum { ROW_NS = 100000, LONG_NS = 10 * ROW_NS, LEVEL = 42 };

static void use_metronome(const char *counters)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/metronome-plugin", test_build_dir());
    setenv("GPUTALLY_PLUGIN_PATH", path, 1);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000000", 1);
    test_use_simulated_driver(false);
    /* With no calibration, the scripted times are put where the host saw the work run. */
    create_host((test_host_options){.counters = counters, .enabling = TEST_ENABLE_QUERIES});
}

/* The scripted work takes more of its own time than of the host's. */
static void run_for_long(void)
{
    run_again(commands);
    usleep(2 * LONG_NS / 1000);
}

static void assert_long_and_short(const gtally_value *lasting, const gtally_value *brief)
{
    const uint32_t elapsed = test_host_counter(host, "beat.elapsed");
    const uint32_t rows = test_host_counter(host, "beat.rows");
    const uint32_t level = test_host_counter(host, "beat.level");
    ck_assert_uint_eq(lasting[level].missing, GTALLY_PRESENT);
    ck_assert_double_eq(lasting[level].number, LEVEL);
    ck_assert_uint_eq(lasting[level].quality, GTALLY_ESTIMATED);
    ck_assert_double_eq_tol(lasting[elapsed].number, LONG_NS, 2);
    ck_assert_double_eq_tol(lasting[rows].number, 10, 0.001);
    ck_assert_double_eq(brief[level].number, LEVEL);
    ck_assert_uint_eq(brief[rows].missing, GTALLY_MISSING_TOO_SHORT);
}

static const gtally_frame *run_zones(void)
{
    start_profiler_on(host, true, (gtally_profiler_params){.statistics_frames = 4});
    open_list(0);
    dispatch_in_zone("long", 1);
    {
        GTALLY_GPU_ZONE(list, "short");
    }
    close_list();
    run_for_long();
    turn_frame();
    const gtally_frame *frame;
    while (!(frame = next_frame()))
        usleep(100);
    return frame;
}

static const char *const plans[] = {BEATS, "gpu.time," BEATS};

START_TEST(gives_each_zone_its_part_of_the_rows)
{
    use_metronome(plans[_i]);
    const gtally_frame *frame = run_zones();
    assert_long_and_short(zone_named(frame, "long")->values, zone_named(frame, "short")->values);
    gtally_statistics level = {.struct_size = sizeof level};
    TEST_OK(gtally_profiler_statistics, zone_named(frame, "long")->path,
            test_host_counter(host, "beat.level"), &level);
    ck_assert(level.mean == LEVEL && level.quality == GTALLY_ESTIMATED);
}
END_TEST

START_TEST(says_why_a_sampler_gave_a_zone_nothing)
{
    setenv("METRONOME", _i ? "gaps" : "busy", 1);
    use_metronome(BEATS);
    ck_assert_uint_eq(value_of(run_zones(), "long", "beat.level").missing,
                      _i ? GTALLY_MISSING_OVERFLOW : GTALLY_MISSING_CONFLICT);
    test_assert_contains(host->log, _i ? "dropped rows" : "somebody else is beating");
}
END_TEST

START_TEST(gives_each_sample_its_part_of_the_rows)
{
    use_metronome(plans[_i]);
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = host->adapter,
                                          .plan = host->plan,
                                          .device = host->vk->device,
                                          .device_info = &host->device_info};
    gtally_session *session;
    TEST_OK(gtally_session_create, &params, &session);
    commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0);
    const gtally_list_params list_params = {.struct_size = sizeof list_params,
                                            .commands = commands};
    gtally_list samples;
    TEST_OK(gtally_session_begin_list, session, &list_params, &samples);
    for (uint64_t id = 0; id < 2; id++) {
        TEST_OK(gtally_session_begin_sample, session, samples, id, NULL);
        if (id == 0)
            dispatch(1);
        TEST_OK(gtally_session_end_sample, session, samples);
    }
    TEST_OK(gtally_session_end_list, session, samples);
    work_vk_end(commands);
    run_for_long();
    TEST_OK(gtally_session_end, session);
    TEST_OK(gtally_session_wait, session, UINT64_MAX);
    gtally_value values[2][4];
    for (uint64_t id = 0; id < 2; id++)
        TEST_OK(gtally_session_result, session, id, values[id], COUNT_OF(values[id]), NULL);
    assert_long_and_short(values[0], values[1]);
    gtally_session_destroy(session);
}
END_TEST

void add_streamed_tests(Suite *suite)
{
    if (test_on_gpu())
        return;
    TCase *tests = add_gpu_case(suite, "streamed");
    tcase_add_loop_test(tests, gives_each_zone_its_part_of_the_rows, 0, COUNT_OF(plans));
    tcase_add_loop_test(tests, says_why_a_sampler_gave_a_zone_nothing, 0, 2);
    tcase_add_loop_test(tests, gives_each_sample_its_part_of_the_rows, 0, COUNT_OF(plans));
}
