/* One repeat's rows in total, by label or by pipeline: work from anywhere in the scan, gathered. */
#ifndef GTALLY_RUN_AGGREGATE_GROUPS_H
#define GTALLY_RUN_AGGREGATE_GROUPS_H

#include "run/rows.h"
#include "run/store/map.h"

/* What tells one such row from another. What the grouping ignores is 0 or NULL. */
typedef struct gtally_group_id {
    uint32_t plan;
    uint32_t label;
    uint32_t pipeline;
    const char *kind;
} gtally_group_id;

static inline gtally_key gtally_group_key(gtally_group_id id)
{
    return (gtally_key){
        .numbers = {(uint64_t)id.plan << 32 | id.label, id.pipeline, (uintptr_t)id.kind}};
}

typedef struct gtally_gatherer gtally_gatherer;

/* Scans a repeat for the query's grouping, which is not the default. The query must outlive the
 * gatherer. Destroy that even if this fails. */
gtally_status gtally_gather_groups(gtally_run *run, const gtally_query *query, uint32_t repeat,
                                   gtally_gatherer **made, gtally_error *error);
void gtally_gatherer_destroy(gtally_gatherer *gather);

/* In no particular order. */
gtally_status gtally_visit_groups(gtally_gatherer *gather, gtally_row_visitor visit,
                                  void *user_data, gtally_error *error);

/* Visits one row, of the kind gtally_kind_rest, for these groups together. There is at least one,
 * and all are of one plan, though the repeat may lack any. Call it once for a plan. */
gtally_status gtally_visit_rest(gtally_gatherer *gather, const gtally_group_id *ids, size_t count,
                                gtally_row_visitor visit, void *user_data, gtally_error *error);

#endif
