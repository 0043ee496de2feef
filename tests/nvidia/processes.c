/* monitor's rows for processes. stand_in/nvml.c has three of them. */
#include "nvidia/cases.h"

static test_output printed;

static const json_t *process_rows(const char *options)
{
    setenv("STAND_IN_PROCESSES", "1", 1);
    printed = test_run_ok("gputally monitor --by process -n 1 -i 50ms --format json %s", options);
    return test_parse_rows(printed.out);
}

START_TEST(each_process_has_one_row_and_the_busiest_comes_first)
{
    static const struct {
        int id;
        double busy, video_busy;
    } expected[] = {{5000001, 50, 7}, {5000002, 10, 0}, {1, 0, 0}};
    const json_t *rows = process_rows("");
    ck_assert_uint_eq(json_array_size(rows), COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const json_t *row = json_array_get(rows, i);
        ck_assert_int_eq(json_integer_value(json_object_get(row, "pid")), expected[i].id);
        ck_assert_double_eq(test_row_value(row, "process.busy"), expected[i].busy);
        ck_assert_double_eq(test_row_value(row, "process.video_busy"), expected[i].video_busy);
        ck_assert_str_eq(test_row_missing(row, "process.system_memory"), "unsupported");
    }
    ck_assert_double_eq(test_row_value(json_array_get(rows, 0), "process.memory"), 2 << 20);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 1), "process.memory"), "unsupported");
    ck_assert_uint_eq(json_array_size(process_rows("--pid 1")), 1);
}

/* The stand-in's GPU is busy. */
START_TEST(a_share_that_nvml_lacks_is_no_zero)
{
    setenv("STAND_IN_FAULT", _i ? "no-process-load" : "no-process-samples", 1);
    const json_t *row = json_array_get(process_rows(""), 0);
    ck_assert_str_eq(test_row_missing(row, "process.busy"), _i ? "unsupported" : "not_sampled");
    ck_assert_double_eq(test_row_value(row, "process.memory"), 2 << 20);
}

START_TEST(a_list_that_cannot_be_had_is_explained)
{
    setenv("STAND_IN_FAULT", "no-processes", 1);
    ck_assert_uint_eq(json_array_size(process_rows("")), 0);
    test_assert_contains(printed.err, "NVML cannot list the processes");
}

void add_process_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "processes");
    tcase_add_checked_fixture(tests, use_stand_ins, NULL);
    tcase_add_test(tests, each_process_has_one_row_and_the_busiest_comes_first);
    tcase_add_loop_test(tests, a_share_that_nvml_lacks_is_no_zero, 0, 2);
    tcase_add_test(tests, a_list_that_cannot_be_had_is_explained);
}
