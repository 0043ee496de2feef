/* The counts that come from commands' arguments. Texels' sizes are those of the Vulkan
 * specification's chapters on formats and on copies. */
#include "layer/known_answers.h"

#define TWICE(bytes) bytes, bytes
#define FOUR_TIMES(bytes) TWICE(bytes), TWICE(bytes)

static const struct {
    const char *mode;
    int bytes[32]; /* of each transfer in turn, and then 0 */
} transfers[] = {
    {"buffers", {40, 900 /* the whole words of 903 bytes */, 12, TWICE(7 + 500)}},
    {"images",
     {FOUR_TIMES(5 * 3 * 2 * 4) /* two layers */, FOUR_TIMES(2 * 2 * 3 * 4) /* three slices */,
      FOUR_TIMES(3 * 2 * 8) /* blocks of 4 by 4 */, FOUR_TIMES(8 * 2) /* stencil alone */,
      TWICE(4 * 4 * 3 * 4) /* layers to slices */, TWICE(2 * 8) /* blocks to texels */,
      TWICE(5 * 3 * 8) /* a blit's destination */, TWICE(10 * 3 * 4) /* one sample each */}},
    {"clears", {(8 * 2 + 2 * (4 + 2 + 1)) * 4, 64 * 4, 64, 64 * 5}},
    /* 25 pixels of 4 bytes, with four samples and with two views by turns. */
    {"attachments", {400, 200, 400, 200, 400, 200, 400, 200}},
};

START_TEST(each_transfer_has_its_bytes)
{
    const int variant = start_variant(_i, COUNT_OF(transfers));
    const int *expected = transfers[variant].bytes;
    const json_t *rows = test_stat_rows(NULL, "--by event -c direct.bytes -- transfers-work %s",
                                        transfers[variant].mode);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (strstr("load store", test_row_text(row, "kind")))
            assert_missing(row, "direct.bytes", "not_applicable");
        else
            assert_value(row, "direct.bytes", *expected++);
    }
    ck_assert_int_eq(*expected, 0);
}

START_TEST(a_run_has_them_by_default_and_in_the_set_work)
{
    static const char *const options[] = {"", "-s work", "-s work --sample submit"};
    test_use_driver(0);
    test_run_ok("gputally record %s -o run.gtally -- transfers-work buffers", options[_i]);
    const json_t *total = json_array_get(test_report_rows("--by total run.gtally"), 0);
    assert_value(total, "direct.bytes", 40 + 900 + 12 + 2 * 507);
    assert_missing(total, "direct.rays", "not_applicable");
}

START_TEST(they_hold_inside_the_programs_own_queries)
{
    test_use_driver(0);
    const json_t *rows = measure("--by event -s work", "own-statistics");
    assert_missing(json_array_get(rows, 1), "compute.invocations", "conflict");
    for (int i = 0; i < 4; i++)
        assert_value(json_array_get(rows, i), "direct.groups", i + 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-direct-counts");
    add_on_each_driver(suite, "bytes", each_transfer_has_its_bytes, COUNT_OF(transfers));
    TCase *tests = test_add_case(suite, "sets");
    tcase_add_loop_test(tests, a_run_has_them_by_default_and_in_the_set_work, 0, 3);
    tcase_add_test(tests, they_hold_inside_the_programs_own_queries);
    return suite;
}
