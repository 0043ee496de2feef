/* Raw counter values that were collected elsewhere, as CSV: block,instance,event,value. */
#ifndef GTALLY_DERIVE_RAW_CSV_H
#define GTALLY_DERIVE_RAW_CSV_H

#include <gputally/plan.h>
#include <stdio.h>

/* Fills `row`, which has a place for each column of the plan. A column with no value in the file is
 * missing as not sampled. Every line must name a raw counter of the catalog, once; an error gives
 * `file_name` and the line. */
gtally_status gtally_read_raw_csv(FILE *file, const char *file_name, gtally_catalog *catalog,
                                  const gtally_plan *plan, double *row, gtally_error *error);

#endif
