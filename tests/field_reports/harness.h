/* Running `field-work` under the command. Each test's comment links to the public report of another
 * tool's fault that it stands for. */
#ifndef TESTS_FIELD_REPORTS_HARNESS_H
#define TESTS_FIELD_REPORTS_HARNESS_H

#include "simulated/use.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>

enum { GROUP_SIZE = 64, TARGET_PIXELS = 64 * 64 };

typedef struct measurement {
    test_output printed;
    json_t *rows;
} measurement;

/* With the validation layer beneath ours. */
void use_lavapipe(void);

/* `gputally stat --by event OPTIONS -- field-work SCENARIO`. It must succeed with no complaint from
 * validation or the simulated driver, and the program must compute what it does without us. */
measurement measure(const char *options, const char *scenario);

/* The rows of one kind of event, of which there must be `count`. */
json_t *events_of(const measurement *run, const char *kind, size_t count);

json_int_t row_integer(const json_t *row, const char *key);
bool has_quality(const json_t *row, const char *counter, const char *quality);

/* The rows are dispatches of 1 to `cycle` workgroups, over and over. */
void assert_dispatch_sizes(const json_t *rows, size_t cycle);

/* Every row has a gpu.time above zero. */
void assert_timed(const json_t *rows);

void add_clock_tests(Suite *suite);
void add_reuse_tests(Suite *suite);
void add_rendering_tests(Suite *suite);
void add_device_tests(Suite *suite);
void add_counter_tests(Suite *suite);
void add_text_tests(Suite *suite);
void add_performance_query_tests(Suite *suite);

#endif
