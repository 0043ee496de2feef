#include "support/rows.h"

#include "support/drivers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

json_t *test_parse_rows(const char *text)
{
    json_t *rows = json_object_get(test_parse_json(text), "rows");
    ck_assert_msg(json_is_array(rows), "no rows in: %.3000s", text);
    return rows;
}

json_t *test_stat_rows(test_output *output, const char *format, ...)
{
    char *rest;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&rest, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);

    const test_output printed = test_run_ok("gputally stat --format json -o rows.json %s", rest);
    free(rest);
    test_assert_valid(printed.out);
    test_assert_valid(printed.err);
    if (output)
        *output = printed;
    return test_parse_rows(test_read_file("rows.json"));
}

json_t *test_report_rows(const char *arguments)
{
    return test_parse_rows(test_run_ok("gputally report --format json %s", arguments).out);
}

const char *test_row_text(const json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

json_t *test_rows_with(const json_t *rows, const char *key, const char *text)
{
    json_t *found = json_array();
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row)
        if (strcmp(test_row_text(row, key), text) == 0)
            json_array_append(found, row);
    return found;
}

json_t *test_row_with(const json_t *rows, const char *key, const char *text)
{
    const json_t *found = test_rows_with(rows, key, text);
    ck_assert_msg(json_array_size(found) == 1, "%zu rows have %s \"%s\" in: %.3000s",
                  json_array_size(found), key, text, json_dumps(rows, 0));
    return json_array_get(found, 0);
}

static const json_t *find_value(const json_t *row, const char *counter)
{
    ck_assert_msg(row, "there is no such row to read %s from", counter);
    const json_t *value = json_object_get(json_object_get(row, "values"), counter);
    ck_assert_msg(value, "no %s in: %.3000s", counter, json_dumps(row, 0));
    return value;
}

double test_row_value(const json_t *row, const char *counter)
{
    const json_t *value = find_value(row, counter);
    ck_assert_msg(json_is_number(value), "%s is missing in: %.3000s", counter, json_dumps(row, 0));
    return json_number_value(value);
}

const char *test_row_missing(const json_t *row, const char *counter)
{
    if (json_is_number(find_value(row, counter)))
        return "";
    const char *reason = test_row_text(json_object_get(row, "missing"), counter);
    ck_assert_msg(*reason, "%s is null with no reason in: %.3000s", counter, json_dumps(row, 0));
    return reason;
}

double test_rows_sum(const json_t *rows, const char *counter)
{
    double sum = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        sum += json_number_value(find_value(row, counter));
    return sum;
}
