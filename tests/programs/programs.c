/* Real programs, unmodified, with the validation layer beneath ours. */
#include "programs/display.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

/* One pass, since these programs need not submit the same work twice. */
#define STAT_OPTIONS \
    "--by event --allow-inflated " \
    "-c gpu.time,input.vertices,input.primitives,compute.invocations,samples.passed"

enum { CLIP_FRAMES = 10, CLIP_PIXELS = 320 * 240 };

/* The names of the errors that the validation layer logged, each once. It must have made a log.
 * On a busy machine it can take a semaphore for one still in use; ours never touches any. */
static const char *take_validation_errors(void)
{
    return test_run_ok("grep -o 'Validation Error: \\[ [^ ]*' validation.txt | grep -v "
                       "vkDestroySemaphore | sort -u; rm validation.txt")
        .out;
}

/* Newer validation layers name their log on stdout for each instance, and the command makes one.
 * Newer mpv has a line that depends on the timing of its own threads. */
static const char *steady_lines(const char *output)
{
    test_write_file("printed", output);
    return test_run_ok(
               "sed '/^Validation Layer Info - Logging/d; /^client removed during/d' printed")
        .out;
}

/* Both runs must print the same, and that must hold `proof`. */
static json_t *measure_unchanged(const char *command, const char *proof, bool validated)
{
    if (validated)
        test_use_validation();
    test_write_file("vk_layer_settings.txt", "khronos_validation.log_filename = validation.txt\n");
    const char *alone = test_run_ok("%s", command).out;
    test_assert_contains(alone, proof);
    const char *own_errors = validated ? take_validation_errors() : "";

    test_output output;
    json_t *rows = test_stat_rows(&output, STAT_OPTIONS " -- %s", command);
    ck_assert_str_eq(steady_lines(output.out), steady_lines(alone));
    /* Some of these programs break Vulkan's rules by themselves. We must add nothing. */
    if (validated)
        ck_assert_str_eq(take_validation_errors(), own_errors);
    return rows;
}

static json_t *measure_ffmpeg(int driver, const char *filters)
{
    test_use_driver(driver);
    char command[4096];
    snprintf(
        command, sizeof command,
        "'%s' -nostdin -v error -init_hw_device vulkan=vk:0,instance_extensions=VK_EXT_debug_utils "
        "-filter_hw_device vk -f lavfi -i testsrc2=s=320x240:r=10:d=1 "
        "-vf format=yuv420p,hwupload,%s,hwdownload,format=yuv420p -f md5 -",
        test_ffmpeg(driver), filters);
    /* The newer ffmpeg crashes Debian's validation layer, with ours or without. */
    return measure_unchanged(command, "MD5=", driver == 0);
}

static size_t count_with_value(const json_t *rows, const char *counter, double value)
{
    size_t count = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        count += test_row_value(row, counter) == value;
    return count;
}

static void assert_all_timed(const json_t *rows)
{
    ck_assert_uint_gt(json_array_size(rows), 0);
    ck_assert_uint_eq(count_with_value(rows, "gpu.time", 0), 0);
}

START_TEST(vkcube)
{
    test_use_driver(_i);
    start_display();
    const json_t *draws =
        test_rows_with(measure_unchanged("vkcube --c 10", "", true), "kind", "draw");
    ck_assert_uint_eq(json_array_size(draws), 10);
    ck_assert_uint_eq(count_with_value(draws, "input.vertices", 36), 10);
    ck_assert_uint_eq(count_with_value(draws, "input.primitives", 12), 10);
    for (size_t frame = 0; frame < 10; frame++) {
        const json_t *draw = json_array_get(draws, frame);
        ck_assert_uint_eq(json_integer_value(json_object_get(draw, "frame")), frame);
        ck_assert_double_gt(test_row_value(draw, "samples.passed"), 0);
        ck_assert_double_lt(test_row_value(draw, "samples.passed"), 500 * 500);
    }
    assert_all_timed(draws);
}

START_TEST(ffmpeg_compute_filters)
{
    const json_t *rows = measure_ffmpeg(_i, "avgblur_vulkan,hflip_vulkan");
    const json_t *dispatches = test_rows_with(rows, "kind", "dispatch");
    assert_all_timed(dispatches);
    const long release =
        strtol(test_run_ok("'%s' -version | grep -om1 '[0-9]\\+'", test_ffmpeg(_i)).out, NULL, 10);
    if (release >= 9) {
        /* In ffmpeg 9 each filter has an invocation for each pixel of each of three planes. */
        ck_assert_uint_eq(json_array_size(dispatches), 2 * CLIP_FRAMES);
        ck_assert_uint_eq(count_with_value(dispatches, "compute.invocations", 3 * CLIP_PIXELS),
                          2 * CLIP_FRAMES);
        return;
    }
    /* Before that it is one for each pixel, in rows of 32. ffmpeg 5 blurs each axis by itself. */
    const size_t passes = release == 5 ? 3 : 2;
    ck_assert_uint_eq(json_array_size(dispatches), passes * CLIP_FRAMES);
    ck_assert_uint_eq(count_with_value(dispatches, "compute.invocations", CLIP_PIXELS),
                      (passes - 1) * CLIP_FRAMES);
    ck_assert_uint_eq(count_with_value(dispatches, "compute.invocations", 320 * 256), CLIP_FRAMES);
}

START_TEST(ffmpeg_libplacebo)
{
    const json_t *rows = measure_ffmpeg(_i, "libplacebo=w=640:h=480");
    const json_t *draws = test_rows_with(rows, "kind", "draw");
    ck_assert_uint_eq(json_array_size(draws), 10 * CLIP_FRAMES);
    ck_assert_uint_eq(count_with_value(draws, "input.primitives", 2), json_array_size(draws));
    ck_assert_uint_ge(count_with_value(draws, "samples.passed", 640 * 480), CLIP_FRAMES);
    ck_assert_uint_eq(json_array_size(test_rows_with(draws, "label", "")), 0);
    assert_all_timed(draws);
}

/* mpv passes over software devices unless it is given the name. */
static const char *first_device_name(void)
{
    return test_run_ok("vulkaninfo --summary | sed -n 's/.*deviceName *= //p' | head -n 1 | "
                       "tr -d '\\n'")
        .out;
}

START_TEST(mpv)
{
    enum { FRAMES = 20 };
    test_use_driver(_i);
    start_display();
    char command[1024];
    snprintf(command, sizeof command,
             "mpv --no-config --load-scripts=no --ytdl=no --ao=null --vo=gpu --gpu-api=vulkan "
             "--gpu-context=x11vk --vulkan-device='%s' --gpu-sw --untimed --frames=%d --quiet "
             "av://lavfi:testsrc2=s=320x240:r=10",
             first_device_name(), FRAMES);
    const json_t *draws =
        test_rows_with(measure_unchanged(command, "End of file", true), "kind", "draw");
    /* It may draw a frame again when its window appears. */
    const size_t whole = count_with_value(draws, "samples.passed", CLIP_PIXELS);
    ck_assert_uint_ge(whole, FRAMES);
    /* Newer releases also draw the chroma planes, and double them along one axis at a time. */
    ck_assert_uint_eq(whole + count_with_value(draws, "samples.passed", CLIP_PIXELS / 4.0) +
                          count_with_value(draws, "samples.passed", CLIP_PIXELS / 2.0),
                      json_array_size(draws));
    assert_all_timed(draws);
}

START_TEST(glmark2_on_zink)
{
    test_use_driver(_i);
    start_display();
    setenv("MESA_LOADER_DRIVER_OVERRIDE", "zink", 1);
    setenv("GALLIUM_DRIVER", "zink", 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    const json_t *rows = measure_unchanged("glmark2 --validate -b build -b texture -b shading",
                                           "Validation: Success", true);
    const json_t *draws = test_rows_with(rows, "kind", "draw");
    /* Each scene is one draw, and "texture" a cube. Zink may draw the pixel that is read back. */
    ck_assert_uint_eq(json_array_size(draws) - count_with_value(draws, "samples.passed", 1), 3);
    ck_assert_uint_eq(count_with_value(draws, "input.primitives", 12), 1);
    ck_assert_uint_eq(count_with_value(draws, "samples.passed", 0), 0);
    assert_all_timed(draws);
}

static void add_windowed(Suite *suite, const TTest *test, const char *program)
{
    if (!test_has_program(program) || !test_has_program("Xvfb"))
        test_skip(test->name, "the program or Xvfb is not installed");
    else
        tcase_add_loop_test(test_add_case(suite, test->name), test, 0, test_driver_count());
}

static void add_ffmpeg(Suite *suite, const TTest *test)
{
    TCase *tests = test_add_case(suite, test->name);
    for (int driver = 0; driver < test_driver_count(); driver++) {
        if (test_ffmpeg(driver))
            tcase_add_loop_test(tests, test, driver, driver + 1);
        else
            test_skip(test->name, driver ? "GTALLY_TEST_NEW_FFMPEG is not set" : "no ffmpeg");
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("programs");
    add_windowed(suite, vkcube, "vkcube");
    add_ffmpeg(suite, ffmpeg_compute_filters);
    add_ffmpeg(suite, ffmpeg_libplacebo);
    add_windowed(suite, mpv, "mpv");
    add_windowed(suite, glmark2_on_zink, "glmark2");
    return suite;
}
