/* What holds a program back, if the GPU does not. */
#ifndef GTALLY_RUN_SUMMARY_LIMIT_H
#define GTALLY_RUN_SUMMARY_LIMIT_H

#include "run/summary/activity.h"

/* Sets the summary's limit and working share. All of the GPU's work must have its time, and the
 * idle share must be set. */
void gtally_find_limit(const gtally_activity *activity, gtally_run_summary *summary);

#endif
