#include "amd/cases.h"

const char *last_errors;

void use_gpa(const char *generation)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
}

json_t *events_of(const char *options, const char *scenario)
{
    test_output printed;
    json_t *rows = test_stat_rows(&printed, "--by event %s -- known-work %s", options, scenario);
    test_assert_no_violation(printed.err);
    last_errors = printed.err;
    return rows;
}

void assert_value_list(const json_t *rows, const char *counter, const double *values, int count)
{
    ck_assert_int_eq(json_array_size(rows), count);
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(test_row_value(json_array_get(rows, i), counter), values[i], 1e-6);
}

void assert_all_missing(const json_t *rows, const char *counter, const char *reason)
{
    ck_assert_uint_gt(json_array_size(rows), 0);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        ck_assert_str_eq(test_row_missing(row, counter), reason);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("amd-routes");
    add_catalog_tests(suite);
    add_gpa_tests(suite);
    add_trace_tests(suite);
    add_rgp_tests(suite);
    add_capture_tests(suite);
    return suite;
}
