/* What the gathering of groups shares with the making of their rows. */
#ifndef GTALLY_RUN_AGGREGATE_GATHERER_H
#define GTALLY_RUN_AGGREGATE_GATHERER_H

#include "run/aggregate/group_time.h"
#include "run/aggregate/groups.h"
#include "run/aggregate/histogram.h"
#include "run/read/contents.h"
#include "run/series/blur.h"

typedef struct gtally_work_group {
    gtally_group_id id;
    uint64_t events;
    uint64_t calls;
    gtally_group_time timing;
    gtally_sum sums[]; /* one for each column; then, for a stratum, the events that each pass saw */
} gtally_work_group;

/* The times of a pipeline's events. */
typedef struct gtally_event_times {
    gtally_histogram histogram;
    bool any_divided;
} gtally_event_times;

struct gtally_gatherer {
    gtally_run *run;
    gtally_grouping by; /* the default: by both label and pipeline, and without compiling */
    const gtally_label_folding *folding;
    gtally_frame_range frames;
    gtally_map strata; /* like work, when rotating */
    gtally_map groups;
    gtally_map wholes;  /* by plan: what a share of time is a share of */
    gtally_map spreads; /* by pipeline: each group's gtally_event_times */
    gtally_blur blur;
    GTALLY_ARRAY(gtally_sum) scratch;
};

static inline gtally_calculator *gtally_group_calculator(const gtally_gatherer *gather,
                                                         const gtally_work_group *group)
{
    return &gather->run->plans.items[group->id.plan];
}

/* Room for two sets of sums: a copy of `sums`, and a zeroed one. NULL when memory runs out. */
gtally_sum *gtally_scratch_sums(gtally_gatherer *gather, const gtally_calculator *calculator,
                                const gtally_sum *sums);

/* Makes the group's row, once all are complete. */
gtally_status gtally_visit_group(gtally_gatherer *gather, const gtally_work_group *group,
                                 gtally_row_visitor visit, void *user_data, gtally_error *error);

#endif
