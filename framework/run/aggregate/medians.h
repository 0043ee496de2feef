/* Rows in total, by label or by pipeline: each repeat's, reduced to their medians and sorted. */
#ifndef GTALLY_RUN_AGGREGATE_MEDIANS_H
#define GTALLY_RUN_AGGREGATE_MEDIANS_H

#include "run/rows.h"

gtally_status gtally_visit_medians(gtally_run *run, const gtally_query *query,
                                   const uint32_t *repeats, uint32_t repeat_count,
                                   gtally_row_visitor visit, void *user_data, gtally_error *error);

#endif
