/* Lets limits name counters that a run did not record, but has the inputs of. */
#ifndef GTALLY_COMPARE_CHECK_FORMULAS_H
#define GTALLY_COMPARE_CHECK_FORMULAS_H

#include "compare/check/limits.h"
#include "run/run.h"

/* Adds to the run each such counter that `definitions` has a formula for. */
gtally_status gtally_add_limited_counters(gtally_run *run, const gtally_limits *limits,
                                          const gtally_definitions *definitions,
                                          gtally_error *error);

#endif
