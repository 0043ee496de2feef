/* A run's rows and facts, as `stat` and `report` print them. docs/commands.md describes them. */
#ifndef GTALLY_REPORT_REPORT_H
#define GTALLY_REPORT_REPORT_H

#include "print/printer.h"
#include "run/rows.h"

gtally_status gtally_report_print(gtally_run *run, const gtally_query *query, gtally_format format,
                                  FILE *out, gtally_error *error);

#endif
