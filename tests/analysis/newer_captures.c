/* What releases of GFXReconstruct after Debian 12's do: a stand-in plays their replayer, and their
 * blocks are put into a capture by hand, as framework/format/format.h lays them out. */
#include "analysis/support.h"
#include "support/drivers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define NEWER " --replayer newer-replayer "
#define COUNTS "--by event -c compute.invocations"

enum { FIRST_BLOCK = 24, BLOCK_HEADER = 12, GROUP_SIZE = 64 };

static void make_capture(void)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o plain.gfxr -- newer-replayer");
}

/* Writes added.gfxr: the capture, with these words after each submit. */
static void add_after_submits(const uint32_t *words, size_t bytes)
{
    struct stat facts;
    ck_assert_int_eq(stat("plain.gfxr", &facts), 0);
    const char *whole = test_read_file("plain.gfxr");
    FILE *added = fopen("added.gfxr", "w");
    fwrite(whole, 1, FIRST_BLOCK, added);
    for (size_t at = FIRST_BLOCK; at < (size_t)facts.st_size;) {
        uint32_t start[4];
        memcpy(start, whole + at, sizeof start);
        at += fwrite(whole + at, 1, BLOCK_HEADER + start[0], added);
        if (start[3] == CALL_SUBMIT)
            fwrite(words, 1, bytes, added);
    }
    ck_assert_int_eq(fclose(added), 0);
}

static json_int_t integer(const json_t *rows, size_t row, const char *key)
{
    return json_integer_value(json_object_get(json_array_get(rows, row), key));
}

START_TEST(the_replayers_own_work_is_left_out)
{
    make_capture();
    if (_i)
        setenv("NO_EVENT_PLUGINS", "1", 1);
    test_output printed;
    const json_t *rows = test_stat_rows(&printed, COUNTS NEWER "--portable plain.gfxr");
    ck_assert_uint_eq(json_array_size(rows), 3);
    for (int row = 0; row < 3; row++) {
        ck_assert_int_eq(integer(rows, row, "submit"), row);
        ck_assert_double_eq(test_row_value(json_array_get(rows, row), "compute.invocations"),
                            (row + 1) * GROUP_SIZE);
    }
    ck_assert_int_eq(strstr(printed.err, "from SDK 1.4.357") != NULL, _i);
}

START_TEST(the_inspector_leaves_it_out_too)
{
    make_capture();
    const json_t *shaders = test_parse_rows(
        test_run_ok("gputally blocks --by shader --format json" NEWER "plain.gfxr").out);
    ck_assert_uint_eq(json_array_size(shaders), 1);
    ck_assert_int_eq(integer(shaders, 0, "executions"), (json_int_t)(1 + 2 + 3) * GROUP_SIZE);
    shaders = test_parse_rows(
        test_run_ok("gputally blocks --event 1 --by shader --format json" NEWER "plain.gfxr").out);
    ck_assert_int_eq(integer(shaders, 0, "executions"), (json_int_t)2 * GROUP_SIZE);

    /* Both layers are loaded for these counters. */
    assert_same_events(test_stat_rows(NULL, "--by event -c spirv.blocks -- newer-replayer"),
                       test_stat_rows(NULL, "--by event -c spirv.blocks" NEWER "plain.gfxr"));
}

START_TEST(a_poll_waits_for_what_the_program_saw)
{
    static const char *const compressions[] = {"LZ4", "ZLIB", "NONE"};
    make_capture();
    test_run_ok("gfxrecon-compress plain.gfxr packed.gfxr %s", compressions[_i]);
    test_assert_contains(test_run_ok("gputally stat -s time" NEWER "packed.gfxr").err, "gave 7");
    test_assert_contains(test_run_ok("gputally resources" NEWER "packed.gfxr").err, "gave 7");
}

START_TEST(polls_that_cannot_be_read_are_named)
{
    make_capture();
    test_run_ok("gfxrecon-compress plain.gfxr packed.gfxr ZSTD");
    test_assert_contains(test_run_ok("gputally stat -s time" NEWER "packed.gfxr").err,
                         "gfxrecon-compress IN OUT LZ4");
}

START_TEST(frame_markers_end_frames)
{
    /* A marker, and then a present with its own marker, which ends the same frame. */
    static const uint32_t blocks[] = {12, 0, 1, 2, 0, 0, 4, 0, 4, 0x110ae, 12, 0, 1, 2, 0, 0};
    static const size_t parts[][2] = {{0, 6}, {6, 10}, {0, 16}};
    make_capture();
    add_after_submits(blocks + parts[_i][0], parts[_i][1] * sizeof *blocks);
    const json_t *rows = test_stat_rows(NULL, COUNTS NEWER "added.gfxr");
    ck_assert_uint_eq(json_array_size(rows), 3);
    for (int row = 0; row < 3; row++)
        ck_assert_int_eq(integer(rows, row, "frame"), row);
}

START_TEST(an_asset_file_must_be_there_and_whole)
{
    /* Execute one block from byte 1000 of the file "side". */
    static const uint32_t reference[] = {32, 0, 3, 0x10022, 0, 0, 1, 1000, 0, 4, 0x65646973};
    make_capture();
    add_after_submits(reference, sizeof reference);
    assert_refused("gputally stat added.gfxr", 2, "in side, which is missing");
    assert_refused("head -c -1 plain.gfxr > side; gputally stat added.gfxr", 2, "cut short");
    assert_refused("head -c 24 plain.gfxr > side; gputally stat added.gfxr", 2, "cut short");
    test_run_ok("cp plain.gfxr side; mkdir elsewhere; ln -s ../added.gfxr elsewhere; "
                "gputally stat -s time" NEWER "elsewhere/added.gfxr");
}

void add_newer_captures(Suite *suite)
{
    TCase *newer = test_add_case(suite, "newer releases");
    tcase_add_loop_test(newer, the_replayers_own_work_is_left_out, 0, 2);
    tcase_add_test(newer, the_inspector_leaves_it_out_too);
    tcase_add_loop_test(newer, a_poll_waits_for_what_the_program_saw, 0, 3);
    tcase_add_test(newer, polls_that_cannot_be_read_are_named);
    tcase_add_loop_test(newer, frame_markers_end_frames, 0, 3);
    tcase_add_test(newer, an_asset_file_must_be_there_and_whole);
}
