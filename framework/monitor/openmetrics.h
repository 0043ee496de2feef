/* The watches' last period in the OpenMetrics text format. */
#ifndef GTALLY_MONITOR_OPENMETRICS_H
#define GTALLY_MONITOR_OPENMETRICS_H

#include "monitor/watch.h"

#include <stddef.h>

/* The text is valid in Prometheus's older format too. The caller frees it; NULL when memory runs
 * out. It writes numbers in the calling thread's locale, which must be "C" for them. */
char *gtally_openmetrics_text(const gtally_watch *watches, size_t watch_count);

#endif
