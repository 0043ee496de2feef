/* The cases of the core's suite, a file each, and what they share. */
#ifndef TESTS_CORE_CASES_H
#define TESTS_CORE_CASES_H

#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"

#include <gputally/gputally.h>

void add_plugin_tests(Suite *suite);
void add_adapter_tests(Suite *suite);
void add_catalog_tests(Suite *suite);
void add_formula_tests(Suite *suite);
void add_ini_tests(Suite *suite);
void add_shipped_set_tests(Suite *suite);
void add_text_tests(Suite *suite);

#define ADD_TABLE_TEST(tests, test, table) \
    tcase_add_loop_test((tests), test, 0, (int)GTALLY_COUNT_OF(table))

/* The folder that holds toy.so, made from toy_plugin.c. */
const char *toy_folder(void);

/* A context with the toy before the shipped plugins. Its warnings gather in `toy_log`. */
gtally_context *toy_context(void);
extern char toy_log[1 << 14];

/* A plan for the toy chip. `ini` is the text of own.ini, or NULL. A failure at any step gives NULL
 * and its message. */
gtally_plan *toy_try_plan(const char *ini, const char *counters, const char *sets,
                          gtally_error *error);

/* The message of such a plan, which must fail. */
const char *toy_refusal(const char *ini, const char *counters, const char *sets);

/* The names of such a plan's counters, joined by spaces. */
const char *toy_selection(const char *ini, const char *counters, const char *sets);

/* One counter's value when event e of instance i reads 10 * (e + 1) + i. */
gtally_value toy_value(const char *ini, const char *counter);

#endif
