/* The parts of the suite for AMD's plugins, and what they share. */
#ifndef TESTS_AMD_CASES_H
#define TESTS_AMD_CASES_H

#include "amd/reference.h"
#include "simulated/use.h"

#include <stdlib.h>

void add_catalog_tests(Suite *suite);
void add_gpa_tests(Suite *suite);
void add_trace_tests(Suite *suite);
void add_rgp_tests(Suite *suite);
void add_capture_tests(Suite *suite);

/* The simulated driver, as AMD's on a card of this generation. */
void use_gpa(const char *generation);

/* The rows of `gputally stat --by event OPTIONS -- known-work SCENARIO`, with no violation. What
 * was printed goes to `last_errors`. */
json_t *events_of(const char *options, const char *scenario);
extern const char *last_errors;

/* `counter` must have these values in the rows. */
#define assert_values(rows, counter, ...) \
    assert_value_list(rows, counter, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))
void assert_value_list(const json_t *rows, const char *counter, const double *values, int count);
void assert_all_missing(const json_t *rows, const char *counter, const char *reason);

#endif
