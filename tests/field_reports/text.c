/* Labels and locales that have broken other tools' exports. */
#include "field_reports/harness.h"

#include <unistd.h>

/* https://github.com/lstalmir/VulkanProfiler/pull/117
 * On the simulated driver, as lavapipe 22.3 itself crashes on a label that spans two buffers. */
START_TEST(case_16_awkward_labels_reach_the_right_draws)
{
    test_simulate("");
    const measurement run = measure("-c gpu.time", "labels");
    const char *const labels[] = {"say \"hi\", \\ twice",
                                  "broken \uFFFD\uFFFD bytes",
                                  "spanning",
                                  "spanning",
                                  "",
                                  "left open"};
    size_t index;
    const json_t *row;
    json_array_foreach (events_of(&run, "draw", 6), index, row)
        ck_assert_str_eq(test_row_text(row, "label"), labels[index]);
}
END_TEST

START_TEST(case_16_awkward_labels_leave_exports_readable)
{
    test_simulate("");
    const test_output printed = test_run_ok(
        "gputally record --sample %s -c input.vertices -o run.gtally -- field-work labels",
        _i ? "label" : "event");
    test_assert_valid(printed.out);
    const json_t *rows =
        test_parse_rows(test_run_ok("gputally report run.gtally --by label --format json").out);
    ck_assert_double_eq(test_row_value(test_row_with(rows, "label", "spanning"), "input.vertices"),
                        3 * (3 + 4));
    ck_assert_double_eq(test_row_value(test_row_with(rows, "label", "left open"), "input.vertices"),
                        3 * 6);

    test_run_ok("gputally report run.gtally --by label --format csv -o labels.csv");
    test_run_ok("gputally report run.gtally --by label -o labels.txt");
    test_run_ok("iconv -f UTF-8 -t UTF-8 labels.csv labels.txt");
    test_assert_contains(test_read_file("labels.csv"), "\"say \"\"hi\"\", \\ twice\",");
}
END_TEST

/* A dispatch of one workgroup gives 1.5. */
static void prepare_german_run(void)
{
    test_run_ok("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    setenv("LOCPATH", get_current_dir_name(), 1);
    setenv("LC_ALL", "de_DE.UTF-8", 1);
    test_write_file("own.ini", "[counter scaled]\nformula = 1.5 * compute.invocations / 64\n");
}

/* https://github.com/tensorflow/tensorflow/issues/49307 */
START_TEST(case_18_a_german_locale_changes_no_number)
{
    prepare_german_run();
    /* A period that is not whole, for wherever the layer writes or reads one as text. */
    test_simulate("PERIOD_FS=1500000 TICKS_PER_DISPATCH=1000");
    const measurement run = measure("-f own.ini -c scaled,gpu.time", "german");
    test_assert_contains(run.printed.out, "one and a half is 1,5");
    const json_t *first = json_array_get(events_of(&run, "dispatch", 10), 0);
    ck_assert_double_eq(test_row_value(first, "scaled"), 1.5);
    ck_assert_double_eq(test_row_value(first, "gpu.time"), 1500);

    test_run_ok("gputally stat -f own.ini -c scaled --by total --format csv -o total.csv "
                "-- field-work german");
    test_assert_contains(test_read_file("total.csv"), "82.5,");

    /* With no command, the layer reads the INI file itself, inside the program. */
    test_run_ok("XDG_DATA_DIRS='%s/share':\"$XDG_DATA_DIRS\" GPUTALLY_ENABLE=1 "
                "GPUTALLY_OUTPUT=records GPUTALLY_FILES=own.ini GPUTALLY_COUNTERS=scaled "
                "field-work german && gputally import records -o run.gtally",
                test_build_dir());
    const json_t *rows =
        test_parse_rows(test_run_ok("gputally report run.gtally --by total --format json").out);
    ck_assert_double_eq(test_rows_sum(rows, "scaled"), 82.5);
}
END_TEST

void add_text_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "text");
    tcase_add_test(tests, case_16_awkward_labels_reach_the_right_draws);
    tcase_add_loop_test(tests, case_16_awkward_labels_leave_exports_readable, 0, 2);
    if (access("/usr/share/i18n/locales/de_DE", R_OK) == 0)
        tcase_add_test(tests, case_18_a_german_locale_changes_no_number);
    else
        test_skip("the German locale", "the package locales is not installed");
}
