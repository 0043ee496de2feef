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

/* In no particular order. */
gtally_status gtally_visit_groups(gtally_run *run, gtally_grouping by, uint32_t repeat,
                                  gtally_row_visitor visit, void *user_data, gtally_error *error);

#endif
