/* Programs that nobody here wrote, and captures. */
#include "inspection/support.h"
#include "programs/display.h"

#include <inttypes.h>
#include <stdlib.h>

#define PLACEBO \
    "ffmpeg -nostdin -v warning -init_hw_device " \
    "vulkan=vk:0,instance_extensions=VK_EXT_debug_utils " \
    "-filter_hw_device vk -f lavfi -i testsrc2=s=64x48:r=10:d=0.2 " \
    "-vf format=yuv420p,hwupload,libplacebo=w=96:h=72,hwdownload,format=yuv420p -f md5 -"

static uint32_t word_at(dumped file, size_t offset)
{
    uint32_t word;
    memcpy(&word, (const char *)file.data + offset, sizeof word);
    return word;
}

/* The replayer writes a BMP of 32 bits a pixel, from the bottom row up. */
static void assert_same_picture(picture ours, dumped screenshot)
{
    enum { PIXELS_AT = 10, WIDTH_AT = 18, HEIGHT_AT = 22 };
    ck_assert_uint_eq(word_at(screenshot, WIDTH_AT), ours.width);
    ck_assert_uint_eq(word_at(screenshot, HEIGHT_AT), ours.height);
    const uint8_t *pixels = (const uint8_t *)screenshot.data + word_at(screenshot, PIXELS_AT);
    size_t differences = 0, unlike_corner = 0;
    for (size_t i = 0; i < (size_t)ours.width * ours.height; i++) {
        const uint8_t *theirs =
            pixels + 4 * ((ours.height - 1 - i / ours.width) * ours.width + i % ours.width);
        for (size_t c = 0; c < 3; c++)
            differences += ours.levels[4 * i + c] != theirs[2 - c] * 257;
        unlike_corner += ours.levels[4 * i] != ours.levels[0];
    }
    ck_assert_uint_eq(differences, 0);
    ck_assert_uint_gt(unlike_corner, ours.width * ours.height / 10);
}

START_TEST(vkcubes_final_image_is_the_replayers_screenshot)
{
    test_use_driver(0);
    start_display();
    test_run_ok("gputally capture -o cube.gfxr -- vkcube --c 5 && gfxrecon-replay --screenshots 5 "
                "--screenshot-prefix shot cube.gfxr");
    const json_t *stores =
        test_rows_with(test_stat_rows(NULL, "-c gpu.time --by event cube.gfxr"), "kind", "store");
    ck_assert_int_eq(json_array_size(stores), 5);
    const int64_t last = number_of(json_array_get(stores, 4), "event");
    test_use_validation();
    test_assert_valid(
        test_run_ok("gputally dump --event %" PRId64 " -o live.png -- vkcube --c 5", last).out);
    assert_same_picture(read_picture("live.png"), read_bytes("shot_frame_5.bmp"));
    unsetenv("DISPLAY");
    test_run_ok("gputally dump --event %" PRId64 " -o replayed.png cube.gfxr", last);
    assert_same_picture(read_picture("replayed.png"), read_bytes("shot_frame_5.bmp"));

    const json_t *draw = rows_of("resources", "--event %" PRId64 " cube.gfxr", last - 1);
    ck_assert_str_eq(test_row_text(test_row_with(draw, "binding", "0.1"), "role"), "sampled");
    const json_t *shaders = rows_of("blocks", "--by shader cube.gfxr");
    ck_assert_int_eq(number_of(test_row_with(shaders, "stage", "vertex"), "executions"), 5 * 36);
}
END_TEST

START_TEST(a_trimmed_capture_is_numbered_without_its_set_up)
{
    test_use_driver(0);
    start_display();
    test_run_ok("gputally capture --frames 3 -o cube.gfxr -- vkcube --c 5");
    const json_t *rows = rows_of("resources", "cube.gfxr");
    ck_assert_str_eq(test_row_text(json_array_get(rows, 0), "kind"), "load");
    ck_assert_int_eq(number_of(json_array_get(rows, json_array_size(rows) - 1), "event"), 2);
    const dumped replayed = dump_of("--event 1 cube.gfxr");
    const dumped live = dump_of("--event 10 -- vkcube --c 5");
    ck_assert(replayed.bytes == live.bytes && memcmp(replayed.data, live.data, live.bytes) == 0);
}
END_TEST

START_TEST(counting_leaves_libplacebos_output_alone)
{
    use_checked_driver(0);
    test_output counted;
    const json_t *total = test_stat_rows(&counted, "-c spirv.instructions --by total -- " PLACEBO);
    ck_assert_str_eq(counted.out, test_run_ok(PLACEBO).out);
    const json_t *shaders = rows_of("blocks", "--by shader -- " PLACEBO);
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(shaders); i++)
        sum += number_of(json_array_get(shaders, i), "executed_instructions");
    ck_assert_int_gt(sum, 96 * 72);
    ck_assert_double_eq(test_rows_sum(total, "spirv.instructions"), (double)sum);
}
END_TEST

void add_programs(Suite *suite)
{
    TCase *tests = test_add_case(suite, "programs");
    tcase_add_test(tests, counting_leaves_libplacebos_output_alone);
    if (can_capture("looking inside captures")) {
        tcase_add_test(tests, vkcubes_final_image_is_the_replayers_screenshot);
        tcase_add_test(tests, a_trimmed_capture_is_numbered_without_its_set_up);
    }
}
