/* The cases of the suite for `trend`, a file each, and what they share. */
#ifndef TESTS_TREND_CASES_H
#define TESTS_TREND_CASES_H

#include "support/rows.h"
#include "support/suite.h"
#include "trend/made_history.h"

/* The JSON of `gputally trend ARGUMENTS`, which must exit 0. */
json_t *trend_document(const char *arguments);

/* Its changes of a counter, as "KIND RUN LABEL:PIPELINE" on a line each, but for inherited ones. */
const char *trend_changes(const json_t *document, const char *counter);

/* Its notes, on a line each. */
const char *trend_notes(const json_t *document);

void trend_add_statistics(Suite *suite);
void trend_add_histories(Suite *suite);
void trend_add_inputs(Suite *suite);
void trend_add_services(Suite *suite);

#endif
