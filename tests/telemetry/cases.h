/* The cases of the suites in this folder, a file each. */
#ifndef TESTS_TELEMETRY_CASES_H
#define TESTS_TELEMETRY_CASES_H

#include "support/suite.h"
#include "telemetry/cards.h"

void add_capture_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_busy_block_tests(Suite *suite);
void add_process_tests(Suite *suite);
void add_clock_tests(Suite *suite);
void add_recording_tests(Suite *suite);

void add_format_tests(Suite *suite);
void add_serving_tests(Suite *suite);

#define assert_value(row, counter, expected) \
    ck_assert_double_eq_tol(test_row_value((row), (counter)), (expected), 1e-9)
#define assert_missing(row, counter, reason) \
    ck_assert_str_eq(test_row_missing((row), (counter)), (reason))

#endif
