/* The cases of the suite for `diff` and `check`, a file each, and what they share. */
#ifndef TESTS_CHECK_CASES_H
#define TESTS_CHECK_CASES_H

#include "run/made_run.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"

#define FRAGMENTS "fragment.invocations"

/* Exit statuses. */
enum { PASSED = 0, FAILED = 1, INCONCLUSIVE = 3 };

/* Makes the files "base" and "new" with default options. */
void check_make_pair(uint32_t repeats, double noise, const made_event *base,
                     const made_event *changed);

/* The JSON of `gputally ARGUMENTS base new`, which must exit with `status`. */
json_t *check_compare(int status, const char *arguments);

/* The rows of a check that have this verdict, as "LABEL:PIPELINE COUNTER" on a line each. */
const char *check_findings(const json_t *document, const char *verdict);

/* A member of the document, as compact JSON. */
const char *check_member(const json_t *document, const char *key);

void check_add_statistics(Suite *suite);
void check_add_matching(Suite *suite);
void check_add_verdicts(Suite *suite);
void check_add_limits(Suite *suite);
void check_add_recorded(Suite *suite);
void check_add_coverage(Suite *suite);
void check_add_stutter(Suite *suite);
void check_add_planted(Suite *suite);
void check_add_zones(Suite *suite);

#endif
