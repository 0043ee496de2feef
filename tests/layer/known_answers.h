/* Measuring a scenario of `known-work`, and comparing the rows with what it is known to do. */
#ifndef TESTS_LAYER_KNOWN_ANSWERS_H
#define TESTS_LAYER_KNOWN_ANSWERS_H

#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#define COUNTS "input.vertices,input.primitives,compute.invocations,samples.passed"
#define TIME_AND_COUNTS "gpu.time," COUNTS

enum { GROUP_INVOCATIONS = 64, TARGET_PIXELS = 64 * 64 };

/* Adds a case that runs `test` once on each driver, or on each driver for each of `variants`. */
void add_on_each_driver(Suite *suite, const char *name, const TTest *test, int variants);

/* Such a test begins with this. It chooses the driver, puts the validation layer beneath ours, and
 * returns the variant. */
int start_variant(int loop_index, int variants);

/* The rows of `gputally stat OPTIONS -- known-work SCENARIO`. Every run of the program must print
 * what it prints without gputally. */
json_t *measure(const char *options, const char *scenario);

/* Checks rows by event that have COUNTS. `events` has a word for each, in order:
 *     dispatch:GROUPS   draw:TRIANGLES   or any other kind, such as copy
 * A triangle covers `pixels` samples. */
void assert_events(const json_t *rows, const char *events, int pixels);

/* The same for one row and one word. */
void assert_event(const json_t *row, const char *event, int pixels);

void assert_value(const json_t *row, const char *counter, double expected);
void assert_missing(const json_t *row, const char *counter, const char *reason);
void assert_row_count(const json_t *rows, size_t expected);

json_int_t row_integer(const json_t *row, const char *key);

#endif
