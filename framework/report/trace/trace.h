/* A run as Chrome's trace JSON, which Perfetto opens. docs/reports.md describes it. */
#ifndef GTALLY_REPORT_TRACE_TRACE_H
#define GTALLY_REPORT_TRACE_TRACE_H

#include "run/rows.h"

#include <stdio.h>

/* Of `query`, only the choice of repeat counts. The caller checks `out` for failed writes. */
gtally_status gtally_report_trace(gtally_run *run, const gtally_query *query, FILE *out,
                                  gtally_error *error);

#endif
