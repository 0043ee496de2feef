#include "field_reports/harness.h"

void use_lavapipe(void)
{
    test_use_driver(0);
    test_use_validation();
}

static void assert_same_checksum(const char *measured, const char *scenario)
{
    const test_output alone =
        test_run_ok("env -u GTALLY_SIM_LOG timeout 60 field-work %s", scenario);
    const char *expected = strstr(alone.out, "checksum ");
    ck_assert_ptr_nonnull(expected);
    test_assert_contains(measured, "checksum ");
    for (const char *found = measured; (found = strstr(found, "checksum ")); found++)
        ck_assert_mem_eq(found, expected, strcspn(expected, "\n"));
}

measurement measure(const char *options, const char *scenario)
{
    measurement run;
    run.rows = test_stat_rows(&run.printed, "--by event %s -- timeout 60 field-work %s", options,
                              scenario);
    test_assert_no_violation(run.printed.err);
    assert_same_checksum(run.printed.out, scenario);
    return run;
}

json_t *events_of(const measurement *run, const char *kind, size_t count)
{
    json_t *rows = test_rows_with(run->rows, "kind", kind);
    ck_assert_msg(json_array_size(rows) == count, "%zu events of kind %s, not %zu; stderr: %.2000s",
                  json_array_size(rows), kind, count, run->printed.err);
    return rows;
}

json_int_t row_integer(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);
    ck_assert_msg(json_is_integer(value), "no %s in: %.2000s", key, json_dumps(row, 0));
    return json_integer_value(value);
}

bool has_quality(const json_t *row, const char *counter, const char *quality)
{
    size_t index;
    const json_t *name;
    json_array_foreach (json_object_get(json_object_get(row, "quality"), counter), index, name)
        if (strcmp(json_string_value(name), quality) == 0)
            return true;
    return false;
}

void assert_dispatch_sizes(const json_t *rows, size_t cycle)
{
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        ck_assert_double_eq(test_row_value(row, "compute.invocations"),
                            GROUP_SIZE * (index % cycle + 1));
}

void assert_timed(const json_t *rows)
{
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        ck_assert_double_gt(test_row_value(row, "gpu.time"), 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("field reports");
    add_clock_tests(suite);
    add_reuse_tests(suite);
    add_rendering_tests(suite);
    add_device_tests(suite);
    add_counter_tests(suite);
    add_text_tests(suite);
    add_performance_query_tests(suite);
    return suite;
}
