/* What `gputally resources` lists, against what the programs are known to bind. */
#include "inspection/support.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(follows_writes_copies_templates_and_pushes)
{
    use_checked_driver(_i);
    const json_t *rows = rows_of("resources", "--event 6 -- known-contents bindings");
    ck_assert_str_eq(summary_of(rows, 6),
                     "0.0 settings read shader;0.1 input read shader;0.2 output write shader;"
                     "0.4 picture read shader;0.5 canvas write shader;0.6 rows read binding;"
                     "0.6.1 rows read binding;1.0 tally read+write shader;1.1 twin read shader;");
    ck_assert_int_eq(number_of(test_row_with(rows, "binding", "0.0"), "view_offset"), 256);
    ck_assert_int_eq(number_of(test_row_with(rows, "binding", "0.0"), "bytes"), 768);
    ck_assert_int_eq(number_of(test_row_with(rows, "binding", "0.6"), "view_offset"), 256);
    ck_assert_int_eq(number_of(test_row_with(rows, "binding", "0.6.1"), "view_offset"), 768);

    const json_t *image = test_row_with(rows, "binding", "0.4");
    ck_assert_str_eq(test_row_text(image, "format"), "R8G8B8A8_UNORM");
    ck_assert_int_eq(number_of(image, "bytes"), (32 + 8 + 2) * 4 * 2);
    ck_assert_int_eq(number_of(image, "view_first_mip"), 1);
    ck_assert_int_eq(number_of(image, "view_mips"), 2);
    ck_assert_int_eq(number_of(image, "view_first_layer"), 1);

    const json_t *later = rows_of("resources", "--unused --event 7-8 -- known-contents bindings");
    test_assert_contains(summary_of(later, 7), "0.3 idle none shader;");
    test_assert_contains(summary_of(later, 7), "1.0 tally read+write shader;1.1 twin read shader;");
    ck_assert_int_eq(number_of(test_row_with(later, "binding", "1.1"), "resource"),
                     number_of(test_row_with(rows, "binding", "1.1"), "resource") + 1);
    ck_assert_str_eq(summary_of(later, 8),
                     "source output read command;destination copy write command;");
    ck_assert_int_eq(number_of(test_row_with(later, "binding", "destination"), "view_offset"), 8);
}
END_TEST

START_TEST(follows_attachments_and_streams)
{
    use_checked_driver(_i);
    const json_t *rows = rows_of("resources", "-- known-contents mesh");
    ck_assert_str_eq(summary_of(rows, 0), "color0  write command;depth depths write command;");
    ck_assert_str_eq(summary_of(rows, 1), "vertex1 corners read binding;index indices read command;"
                                          "color0  write binding;depth depths read+write binding;");
    ck_assert_str_eq(summary_of(rows, 2),
                     "indirect arguments read command;vertex1 corners read binding;"
                     "color0  write binding;depth depths read+write binding;");
    ck_assert_int_eq(number_of(test_row_with(rows, "binding", "indirect"), "view_bytes"), 16);
}
END_TEST

START_TEST(gives_a_secondary_its_primarys_attachments)
{
    use_checked_driver(0);
    const json_t *rows = rows_of("resources", "--event 3 -- known-contents draws secondary");
    ck_assert_str_eq(summary_of(rows, 3), "color0  write binding;");
}
END_TEST

static const char *const workloads[] = {
    "known-contents dispatches twice",
    "known-contents draws subpasses",
    "known-contents draws suspended",
    "known-contents draws secondary",
    "sh -c 'known-contents mesh; known-contents dispatches'",
};

START_TEST(numbers_events_as_stat_does)
{
    test_use_driver(0);
    const json_t *measured = test_stat_rows(NULL, "-c gpu.time --by event -- %s", workloads[_i]);
    const json_t *rows = rows_of("resources", "-- %s", workloads[_i]), *row;
    size_t i;
    json_array_foreach (rows, i, row) {
        const json_t *event = json_array_get(measured, (size_t)number_of(row, "event"));
        ck_assert_str_eq(test_row_text(row, "command"), test_row_text(event, "command"));
        ck_assert_str_eq(test_row_text(row, "label"), test_row_text(event, "label"));
    }
    ck_assert_int_eq(number_of(json_array_get(rows, i - 1), "event") + 1,
                     json_array_size(measured));
}
END_TEST

START_TEST(ends_an_endless_program_after_the_range)
{
    test_use_driver(0);
    const json_t *rows = rows_of("resources", "--event 10-11 -- known-contents dispatches forever");
    ck_assert_int_eq(json_array_size(rows), 2);
    ck_assert_str_eq(test_row_text(json_array_get(rows, 0), "label"), "Sum/second");
}
END_TEST

START_TEST(cuts_long_arrays_and_still_dumps_any_element)
{
    test_use_driver(1);
    const json_t *rows = rows_of("resources", "--unused --event 6 -- known-contents bindings long");
    ck_assert_int_eq(json_array_size(test_rows_with(rows, "name", "rows")), 2 + 256);
    const dumped last = dump_of("--event 6 --binding 0.7.299 -- known-contents bindings long");
    ck_assert_uint_eq(*(const uint32_t *)last.data, 10 + 299);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("resources");
    TCase *tests = test_add_case(suite, "resources");
    tcase_add_loop_test(tests, follows_writes_copies_templates_and_pushes, 0, test_driver_count());
    tcase_add_loop_test(tests, follows_attachments_and_streams, 0, test_driver_count());
    tcase_add_test(tests, gives_a_secondary_its_primarys_attachments);
    tcase_add_loop_test(tests, numbers_events_as_stat_does, 0, COUNT_OF(workloads));
    tcase_add_test(tests, ends_an_endless_program_after_the_range);
    if (test_driver_count() > 1) /* the older lavapipe allows too few descriptors */
        tcase_add_test(tests, cuts_long_arrays_and_still_dumps_any_element);
    return suite;
}
