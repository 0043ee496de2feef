/* Rows by frame, submit or event. Each is one stretch of a scan, so only one is held at a time. */
#ifndef GTALLY_RUN_AGGREGATE_STRETCHES_H
#define GTALLY_RUN_AGGREGATE_STRETCHES_H

#include "run/rows.h"

gtally_status gtally_visit_stretches(gtally_run *run, gtally_grouping by, uint32_t repeat,
                                     gtally_row_visitor visit, void *user_data,
                                     gtally_error *error);

#endif
