/* A run's zones, added up by their paths, as `report --zones` prints them. */
#ifndef GTALLY_REPORT_ZONES_H
#define GTALLY_REPORT_ZONES_H

#include "print/printer.h"
#include "run/rows.h"
#include "run/zones.h"

/* Memory grows with the number of paths, never with the number of zones. */
gtally_status gtally_report_zones(gtally_run *run, const gtally_query *query, gtally_format format,
                                  FILE *out, gtally_error *error);

#endif
