/* Reading the rows that `gputally stat` and `gputally report` print as JSON. A failure here fails
 * the test. */
#ifndef TESTS_SUPPORT_ROWS_H
#define TESTS_SUPPORT_ROWS_H

#include "support/shell.h"

/* The "rows" array of a JSON document. */
json_t *test_parse_rows(const char *text);

/* Runs `gputally stat --format json -o FILE` with these further arguments, and returns the rows.
 * It must exit 0, with no validation error. What it and the program printed goes to `output`,
 * unless that is NULL. */
json_t *test_stat_rows(test_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The rows of `gputally report --format json` with these further arguments. It must exit 0. */
json_t *test_report_rows(const char *arguments);

/* The rows whose `key` is this text, such as "kind" and "draw". */
json_t *test_rows_with(const json_t *rows, const char *key, const char *text);

/* The one row of which that is true. */
json_t *test_row_with(const json_t *rows, const char *key, const char *text);

/* A text field, or "" if it is null or absent. */
const char *test_row_text(const json_t *row, const char *key);

/* A counter's value, which must be a number. */
double test_row_value(const json_t *row, const char *counter);

/* Why a counter's value is null, or "" if it is a number. */
const char *test_row_missing(const json_t *row, const char *counter);

/* The sum over the rows where the counter has a value. */
double test_rows_sum(const json_t *rows, const char *counter);

#endif
