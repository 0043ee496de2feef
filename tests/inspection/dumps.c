/* Dumped bytes, against contents that are worked out here. */
#include "inspection/support.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { VALUES = 64, SIZE = 16, PIXELS = SIZE * SIZE };

static void assert_values(dumped dump, uint32_t events)
{
    ck_assert_uint_eq(dump.bytes, VALUES * sizeof(uint32_t));
    for (uint32_t i = 0; i < VALUES; i++)
        ck_assert_uint_eq(((const uint32_t *)dump.data)[i], value_after(events, i));
}

START_TEST(has_the_buffer_after_each_dispatch)
{
    use_checked_driver(_i);
    for (uint32_t event = 0; event < 6; event += event < 2 ? 1 : 2)
        assert_values(dump_of("--event %u --binding 0.0 -- known-contents dispatches", event),
                      event + 1);
    assert_values(dump_of("--event 0 --before --resource values -- known-contents dispatches"), 0);
    assert_values(dump_of("--event 3 --before -- known-contents dispatches"), 3);
}
END_TEST

START_TEST(dumps_awkward_programs)
{
    test_use_driver(0);
    assert_values(dump_of("--event 1 -- known-contents dispatches waiting"), 2);
    assert_values(dump_of("--event 20 -- known-contents dispatches forever"), 21);
    assert_values(dump_of("--event 5 -- known-contents dispatches untidy"), 6);
    assert_values(dump_of("--event 5 -- known-contents dispatches twice"), 6);
    assert_values(dump_of("--event 5 -- sh -c 'known-contents mesh; known-contents dispatches'"),
                  2);
}
END_TEST

static void assert_pixels(dumped dump, uint32_t amount, uint32_t layers)
{
    ck_assert_uint_eq(dump.bytes, layers * PIXELS * sizeof(float));
    /* Lavapipe 22 draws both views into the first layer, with gputally or without. */
    const float *pixels = dump.data;
    for (uint32_t i = 0; i < PIXELS; i++)
        ck_assert_float_eq(pixels[i] + (layers > 1 ? pixels[PIXELS + i] : 0),
                           i % SIZE ? (float)(layers * amount * i) : 0);
}

static const struct {
    const char *words;
    uint32_t events_between; /* from one draw to the next */
    uint32_t layers;
} passes[] = {
    {"plain", 1, 1},        {"dynamic", 1, 1},   {"secondary", 1, 1}, {"secondary,dynamic", 1, 1},
    {"subpasses", 2, 1},    {"suspended", 1, 1}, {"query", 1, 1},     {"multiview", 1, 2},
    {"multisampled", 1, 1},
};

START_TEST(has_the_target_after_each_draw_of_a_pass)
{
    const int kind = _i % COUNT_OF(passes);
    use_checked_driver(_i / COUNT_OF(passes));
    for (uint32_t draw = 0; draw < 3; draw++)
        assert_pixels(dump_of("--event %u --binding color0 -- known-contents draws %s",
                              1 + draw * passes[kind].events_between, passes[kind].words),
                      (2U << draw) - 1, passes[kind].layers);
}
END_TEST

/* The submit before the one that is dumped runs the same commands, and must come out whole. */
START_TEST(leaves_earlier_submits_as_they_were)
{
    use_checked_driver(0);
    const dumped dump = dump_of("--event 7 -- known-contents draws %s",
                                (const char *[]){"plain", "dynamic", "secondary", "query"}[_i]);
    assert_pixels(dump, 1, 1);
    int whole = 0;
    for (const char *at = dump.printed; (at = strstr(at, "second pixel 7\n")); at++)
        whole++;
    ck_assert_int_ge(whole, 2);
    ck_assert_ptr_null(strstr(dump.printed, "second pixel 1\nsecond pixel 1\n"));
}
END_TEST

START_TEST(has_the_target_at_a_passs_edges)
{
    use_checked_driver(_i);
    assert_pixels(dump_of("--event 0 -- known-contents draws"), 0, 1);
    assert_pixels(dump_of("--event 2 --before -- known-contents draws secondary"), 1, 1);
    assert_pixels(dump_of("--event 4 --before -- known-contents draws"), 7, 1);
    assert_pixels(dump_of("--event 4 -- known-contents draws"), 7, 1);
    assert_pixels(dump_of("--event 2 -- known-contents draws subpasses"), 1, 1);
}
END_TEST

START_TEST(has_depth_and_stencil_that_the_pass_would_drop)
{
    use_checked_driver(_i);
    const dumped both = dump_of("--event 1 --binding depth -- known-contents mesh");
    ck_assert_uint_eq(both.bytes, PIXELS * (sizeof(float) + 1));
    for (uint32_t i = 0; i < PIXELS; i++) {
        ck_assert_float_eq(((const float *)both.data)[i], i % SIZE ? 0.25F : 1);
        ck_assert_uint_eq(((const uint8_t *)both.data)[PIXELS * sizeof(float) + i], 77);
    }
    test_run_ok("gputally dump --event 3 --resource depths --aspect stencil -o stencil.png -- "
                "known-contents mesh");
    ck_assert_uint_eq(read_picture("stencil.png").levels[0], 77 * 257);
    const dumped indices = dump_of("--event 1 --binding index -- known-contents mesh");
    ck_assert_uint_eq(indices.bytes, 12);
    ck_assert_mem_eq(indices.data, ((const uint32_t[]){2, 0, 1}), indices.bytes);
}
END_TEST

/* Runs of equal bytes, as "count x value". */
static const char *runs_of(dumped dump)
{
    static char text[256];
    const uint8_t *bytes = dump.data;
    int length = 0;
    for (size_t first = 0, end; first < dump.bytes && length < 200; first = end) {
        for (end = first; end < dump.bytes && bytes[end] == bytes[first];)
            end++;
        length += sprintf(text + length, "%zux%u ", end - first, bytes[first]);
    }
    return text;
}

START_TEST(chooses_by_view_mip_and_layer)
{
    use_checked_driver(_i);
#define OF_BINDINGS(options) runs_of(dump_of("--event 6 " options " -- known-contents bindings"))
    ck_assert_str_eq(OF_BINDINGS("--resource picture"), "128x1 128x2 32x11 32x12 8x21 8x22 ");
    ck_assert_str_eq(OF_BINDINGS("--binding 0.4"), "32x12 8x22 ");
    ck_assert_str_eq(OF_BINDINGS("--resource picture --mip 1"), "32x11 32x12 ");
    ck_assert_str_eq(OF_BINDINGS("--resource picture --mip 2 --layer 0"), "8x21 ");
    ck_assert_str_eq(OF_BINDINGS("--binding 0.5"), "4x12 ");
    ck_assert_str_eq(OF_BINDINGS("--binding 0.0"), "1x3 3x0 ");
    ck_assert_str_eq(OF_BINDINGS("--binding 0.3"), "1x55 3x0 ");
    const dumped output = dump_of("--event 7 --binding 0.2 -- known-contents bindings");
    ck_assert_uint_eq(*(const uint32_t *)output.data, 100 * 3 + 11 + 13 + 2000);
}
END_TEST

static const struct {
    double levels[4], step;
} colours[] = {
    {{0.25, 0.5, 1, 0.75}, 1.0 / 255},     {{0.25, 0.25, 0.25, 1}, 1.0 / 255},
    {{0.25, 0.5, 0, 1}, 1.0 / 65535},      {{0.25, 0.5, 1, 1}, 1.0 / 31},
    {{0.25, 0.5, 1, 2.0 / 3}, 1.0 / 1023}, {{0.625, 0.75, 1, 0.875}, 1.5 / 255},
    {{0.25, 0.5, 1, 0.75}, 1.0 / 65535},   {{0.25, 0.5, 1, 0.75}, 1.0 / 65535},
    {{0.25, 0.5, 1, 1}, 1.0 / 65535},
};

START_TEST(makes_a_picture_of_each_kind_of_format)
{
    test_use_driver(0);
    test_run_ok("gputally dump --event %d -o out.PNG -- known-contents formats", _i);
    const picture made = read_picture("out.PNG");
    ck_assert(made.width == 4 && made.height == 4);
    for (int i = 0; i < 4 * 4 * 4; i++)
        ck_assert_double_eq_tol(made.levels[i] / 65535.0, colours[_i].levels[i % 4],
                                colours[_i].step);
}
END_TEST

START_TEST(keeps_the_bytes_of_a_format_that_makes_no_picture)
{
    test_use_driver(0);
    assert_refused("gputally dump --event 9 -o block.png -- known-contents formats", 2,
                   "BC1_RGB_UNORM_BLOCK cannot be made a PNG; its raw bytes are in block.png.raw");
    ck_assert_str_eq(runs_of(read_bytes("block.png.raw")), "1x1 1x2 1x3 1x4 1x5 1x6 1x7 1x8 ");
    ck_assert_int_ne(access("block.png", F_OK), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dumps");
    const int drivers = test_driver_count();
    TCase *buffers = test_add_case(suite, "buffers");
    tcase_add_loop_test(buffers, has_the_buffer_after_each_dispatch, 0, drivers);
    tcase_add_loop_test(test_add_case(suite, "draws"), has_the_target_after_each_draw_of_a_pass, 0,
                        drivers * COUNT_OF(passes));
    TCase *tests = test_add_case(suite, "others");
    tcase_add_test(tests, dumps_awkward_programs);
    tcase_add_loop_test(tests, leaves_earlier_submits_as_they_were, 0, 4);
    tcase_add_loop_test(tests, has_the_target_at_a_passs_edges, 0, drivers);
    tcase_add_loop_test(tests, has_depth_and_stencil_that_the_pass_would_drop, 0, drivers);
    tcase_add_loop_test(tests, chooses_by_view_mip_and_layer, 0, drivers);
    tcase_add_loop_test(tests, makes_a_picture_of_each_kind_of_format, 0, COUNT_OF(colours));
    tcase_add_test(tests, keeps_the_bytes_of_a_format_that_makes_no_picture);
    return suite;
}
