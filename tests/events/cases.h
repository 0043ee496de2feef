/* The suite of gtally.events/1. Its programs use the made-up API of mock.c. */
#ifndef TESTS_EVENTS_CASES_H
#define TESTS_EVENTS_CASES_H

#include "support/rows.h"
#include "support/suite.h"

/* A case whose commands see the mock plugins, and the metronome's device-wide sampler. */
TCase *add_mock_case(Suite *suite, const char *name);

/* One column of `stat`'s rows, joined by commas. It is a key, a counter, or "events". */
char *column_of(const json_t *rows, const char *name);

#define assert_column(rows, name, expected) ck_assert_str_eq(column_of((rows), (name)), (expected))

void add_reporting_tests(Suite *suite);
void add_window_tests(Suite *suite);
void add_ending_tests(Suite *suite);
void add_plan_tests(Suite *suite);
void add_device_wide_tests(Suite *suite);
void add_name_tests(Suite *suite);
void add_conformance_tests(Suite *suite);

#endif
