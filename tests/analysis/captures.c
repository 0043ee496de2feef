/* A capture gives what the live program gives. */
#include "analysis/support.h"
#include "programs/display.h"
#include "support/drivers.h"

#include <stdlib.h>

#define COUNTS "--by event -s work "

#define FFMPEG \
    "ffmpeg -nostdin -v warning -init_hw_device vulkan=vk:0 -filter_hw_device vk " \
    "-f lavfi -i testsrc2=s=320x240:r=10:d=1 -vf " \
    "format=yuv420p,hwupload,avgblur_vulkan,hflip_vulkan,hwdownload,format=yuv420p -f md5 -"

enum { NEW_LAVAPIPE = 1 };

START_TEST(known_work)
{
    static const char *const scenarios[] = {"draws", "labels", "submit-calls"};
    test_use_driver(0);
    test_run_ok("gputally capture -o 'a b.gfxr' -- known-work %s", scenarios[_i]);
    assert_same_events(test_stat_rows(NULL, COUNTS "-- known-work %s", scenarios[_i]),
                       test_stat_rows(NULL, COUNTS "'a b.gfxr'"));
}

START_TEST(vkcube_with_and_without_a_display)
{
    test_use_driver(_i);
    start_display();
    const json_t *live = test_stat_rows(NULL, COUNTS "-- vkcube --c 10");
    ck_assert_uint_eq(json_array_size(test_rows_with(live, "kind", "draw")), 10);
    test_assert_contains(test_run_ok("gputally capture -o cube.gfxr -- vkcube --c 10").err,
                         "10 frames");
    assert_same_events(live, test_stat_rows(NULL, COUNTS "--wsi xcb cube.gfxr"));
    unsetenv("DISPLAY");
    /* With no display, a second libxcb crashes the replayer as it exits. */
    test_drop_driver_libraries();
    assert_same_events(live, test_stat_rows(NULL, COUNTS "cube.gfxr"));
    assert_same_events(test_stat_rows(NULL, COUNTS "--adapter 0 --portable cube.gfxr"), live);
}

/* The replayer first uploads the saved state, with submits of its own. */
START_TEST(some_frames_leave_out_the_replayers_work)
{
    test_use_driver(_i);
    start_display();
    json_t *live = test_stat_rows(NULL, COUNTS "--frames 5-7 -- vkcube --c 10");
    size_t index;
    json_t *row;
    json_array_foreach (live, index, row) {
        json_t *frame = json_object_get(row, "frame");
        json_integer_set(frame, json_integer_value(frame) - 5);
    }
    test_run_ok("gputally capture --frames 5-7 --exit-after-window -o some.gfxr -- vkcube");
    const json_t *replayed = test_stat_rows(NULL, COUNTS "some.gfxr");
    assert_same_events(live, replayed);
    ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(replayed, 0), "submit")), 0);

    const json_t *all =
        test_stat_rows(NULL, COUNTS "-- gfxrecon-replay --surface-index 9 some.gfxr");
    ck_assert_uint_gt(json_array_size(all), json_array_size(live));
}

/* Debian's ffmpeg runs only on Debian's lavapipe, and its capture replays only on the newer one. */
START_TEST(ffmpeg)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o ffmpeg.gfxr -- " FFMPEG);
    const json_t *live = test_stat_rows(NULL, COUNTS "-- " FFMPEG);
    ck_assert_uint_eq(json_array_size(test_rows_with(live, "kind", "dispatch")), 30);
    test_use_driver(NEW_LAVAPIPE);
    assert_same_events(live, test_stat_rows(NULL, COUNTS "ffmpeg.gfxr"));
}

START_TEST(passes_are_replays)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o draws.gfxr -- known-work draws");
    test_assert_contains(
        test_run_ok("gputally record draws.gfxr -s work --pass-size 2 -o run.gtally").err,
        "pass 5 of 5");
    assert_same_events(
        test_stat_rows(NULL, COUNTS "-- known-work draws"),
        test_parse_rows(test_run_ok("gputally report --by event --format json run.gtally").out));
}

START_TEST(both_ends_of_the_pipe_are_timed)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o renamed.bin -- known-work dispatches");
    const json_t *rows = test_parse_rows(
        test_run_ok("gputally stat -s timing --by event --format json renamed.bin").out);
    ck_assert_uint_gt(json_array_size(rows), 0);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        ck_assert_double_gt(test_row_value(row, "gpu.time"), 0);
        ck_assert_double_gt(test_row_value(row, "gpu.time_top_to_bottom"), 0);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("captures");
    if (!can_capture("captures"))
        return suite;
    TCase *own = test_add_case(suite, "known work");
    tcase_add_loop_test(own, known_work, 0, 3);
    tcase_add_test(own, passes_are_replays);
    tcase_add_test(own, both_ends_of_the_pipe_are_timed);
    add_bad_captures(suite);
    add_newer_captures(suite);

    if (test_has_program("vkcube") && test_has_program("Xvfb")) {
        TCase *cube = test_add_case(suite, "vkcube");
        tcase_add_loop_test(cube, vkcube_with_and_without_a_display, 0, test_driver_count());
        tcase_add_loop_test(cube, some_frames_leave_out_the_replayers_work, 0, test_driver_count());
    } else {
        test_skip("vkcube", "vkcube or Xvfb is not installed");
    }
    if (!test_has_program("ffmpeg"))
        test_skip("ffmpeg", "it is not installed");
    else if (test_driver_count() > NEW_LAVAPIPE)
        tcase_add_test(test_add_case(suite, "ffmpeg"), ffmpeg);
    return suite;
}
