#include "events/cases.h"
#include "support/drivers.h"

#include <stdio.h>
#include <stdlib.h>

static void use_mocks(void)
{
    char path[8192];
    snprintf(path, sizeof path, "%s/tests/mock-plugins:%s/tests/metronome-plugin", test_build_dir(),
             test_build_dir());
    setenv("GPUTALLY_PLUGIN_PATH", path, 1);
    test_use_driver(0);
}

TCase *add_mock_case(Suite *suite, const char *name)
{
    TCase *tests = test_add_case(suite, name);
    tcase_add_checked_fixture(tests, use_mocks, NULL);
    return tests;
}

char *column_of(const json_t *rows, const char *name)
{
    char *text = NULL;
    size_t bytes = 0, i;
    FILE *out = open_memstream(&text, &bytes);
    const json_t *row;
    json_array_foreach (rows, i, row) {
        const json_t *cell = json_object_get(row, name);
        cell = cell ? cell : json_object_get(json_object_get(row, "values"), name);
        fputs(i ? "," : "", out);
        if (json_is_number(cell))
            fprintf(out, "%.15g", json_number_value(cell));
        else if (json_is_string(cell))
            fputs(json_string_value(cell), out);
    }
    fclose(out);
    return text;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("events");
    add_reporting_tests(suite);
    add_window_tests(suite);
    add_ending_tests(suite);
    add_plan_tests(suite);
    add_device_wide_tests(suite);
    add_name_tests(suite);
    add_conformance_tests(suite);
    return suite;
}
