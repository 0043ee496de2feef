/* A run's summary, in words and as JSON. Each gives NULL when memory runs out. */
#ifndef GTALLY_COMPARE_SUMMARY_H
#define GTALLY_COMPARE_SUMMARY_H

#include "run/summary/summary.h"

#include <jansson.h>

json_t *gtally_summary_json(const gtally_run *run, const gtally_run_summary *summary);

/* An object of lines by their one-word headings, in order. With its heading each fits 100 columns,
 * and is safe for a terminal. What the run does not tell has no line. */
json_t *gtally_summary_lines(const gtally_run *run, const gtally_run_summary *summary);

/* The line that says how much measuring added. */
#define GTALLY_SUMMARY_ADDED "added"

#endif
