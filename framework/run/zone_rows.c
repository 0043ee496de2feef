#include "run/zone_rows.h"

#include "run/read/contents.h"
#include "run/zones.h"
#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <gputally/profiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

typedef struct zone_group {
    struct zone_group *children;
    struct zone_group *next;
    struct zone_group *prev;
    gtally_zone_row row;
    bool has_time;
    bool has_counters;
    uint32_t last_source;
    uint64_t last_frame;
    double frame_ns; /* of that frame */
    double first_frame_ns;
    double longest_later_ns;
    gtally_sum sums[];
} zone_group;

typedef struct zone_gatherer {
    gtally_run *run;
    const gtally_zone_query *query;
    gtally_map groups;
    GTALLY_ARRAY(char) label;
    gtally_zone_row_visitor visit;
    void *user_data;
} zone_gatherer;

static gtally_calculator *calculator_of(const zone_gatherer *gather, uint32_t plan)
{
    gtally_zone_plan *plans = gather->run->zone_plans.items;
    return plan == GTALLY_NO_ZONE_PLAN || plans[plan].is_left_out ? NULL : &plans[plan].calculator;
}

static zone_group *obtain_group(zone_gatherer *gather, const gtally_run_zone *zone, uint32_t path)
{
    const uint32_t plan =
        zone->gpu ? gather->run->zone_sources.items[zone->source].plan : GTALLY_NO_ZONE_PLAN;
    const uint32_t pid = gather->query->by_process ? zone->pid : 0;
    const gtally_calculator *calculator = calculator_of(gather, plan);
    zone_group *group = gtally_map_obtain(
        &gather->groups, (gtally_key){.numbers = {(uint64_t)pid << 32 | plan, zone->gpu, path}},
        sizeof *group + (calculator ? calculator->column_count : 0) * sizeof *group->sums);
    if (group && !group->row.name)
        group->row = (gtally_zone_row){zone->gpu, plan, pid, path, .name = path ? NULL : ""};
    return group;
}

static void add_to_group(const zone_gatherer *gather, zone_group *group,
                         const gtally_run_zone *zone)
{
    gtally_zone_row *row = &group->row;
    if (!row->frames || zone->frame != group->last_frame || zone->source != group->last_source) {
        row->frames++;
        group->last_frame = zone->frame;
        group->last_source = zone->source;
        group->frame_ns = 0;
    }
    row->calls += !(zone->flags & GTALLY_ZONE_FROM_EARLIER_FRAME);
    group->has_time |= !zone->time_ns.missing;
    group->frame_ns += zone->time_ns.number;
    row->longest_frame_ns = MAX(row->longest_frame_ns, group->frame_ns);
    if (row->frames == 1)
        group->first_frame_ns = group->frame_ns;
    else
        group->longest_later_ns = MAX(group->longest_later_ns, group->frame_ns);
    row->time_ns.number += zone->time_ns.number;
    row->time_ns.quality |= zone->time_ns.quality;
    if (zone->time_ns.missing)
        row->time_ns.missing = zone->time_ns.missing;
    const gtally_calculator *calculator = calculator_of(gather, row->plan);
    if (calculator && zone->sums) {
        gtally_sums_merge(calculator, group->sums, NULL, zone->sums);
        group->has_counters = true;
    }
}

static gtally_status add_zone(void *user_data, const gtally_run_zone *zone, gtally_error *error)
{
    zone_gatherer *gather = user_data;
    if (!gtally_has_frame(gather->query->frames.sides[zone->gpu], zone->frame))
        return GTALLY_OK;
    zone_group *parent = obtain_group(gather, zone, zone->parent_path);
    zone_group *group = obtain_group(gather, zone, zone->path);
    if (!parent || !group)
        return GTALLY_FAIL_MEMORY(error);
    if (!group->row.name) {
        if (parent->row.depth == GTALLY_MAX_LABEL_DEPTH || !parent->row.name)
            return gtally_run_damaged(gather->run, "its zones form no tree", error);
        group->row.name = zone->name;
        group->row.parent_path = zone->parent_path;
        group->row.depth = parent->row.depth + 1;
        DL_APPEND(parent->children, group);
    }
    add_to_group(gather, group, zone);
    if (!zone->parent_path)
        add_to_group(gather, parent, zone);
    return GTALLY_OK;
}

/* By the rule that finds a pipeline's compiling among events. */
static double first_use_of(const zone_group *group)
{
    const gtally_zone_row *row = &group->row;
    if (row->frames < 2)
        return 0;
    const double usual_ns =
        (row->time_ns.number - group->first_frame_ns) / (double)(row->frames - 1);
    const double excess_ns = group->first_frame_ns - usual_ns;
    return group->first_frame_ns > group->longest_later_ns + usual_ns / 4 &&
                   excess_ns >= GTALLY_NS_PER_MS
               ? excess_ns
               : 0;
}

static gtally_status visit_tree(zone_gatherer *gather, const zone_group *group, gtally_error *error)
{
    gtally_zone_row row = group->row;
    const size_t parent_bytes = gather->label.count;
    if (!GTALLY_RESERVE(&gather->label, strlen(row.name) + 2))
        return GTALLY_FAIL_MEMORY(error);
    gather->label.count += (size_t)sprintf(gather->label.items + parent_bytes, "%s%s",
                                           row.depth > 1 ? "/" : "", row.name);
    row.first_use_ns = first_use_of(group);
    row.label = gather->label.items;
    row.time_ns.quality |= row.time_ns.missing && group->has_time ? GTALLY_PARTIAL : 0;
    if (group->has_counters)
        row.values = gtally_sums_evaluate(calculator_of(gather, row.plan), group->sums);
    gtally_status status = gather->visit(gather->user_data, &row, error);
    for (const zone_group *child = group->children; status == GTALLY_OK && child;
         child = child->next)
        status = visit_tree(gather, child, error);
    gather->label.count = parent_bytes;
    return status;
}

gtally_status gtally_run_zone_rows(gtally_run *run, const gtally_zone_query *query,
                                   gtally_zone_row_visitor visit, void *user_data,
                                   gtally_error *error)
{
    zone_gatherer gather = {run, query, .visit = visit, .user_data = user_data};
    gtally_status status = gtally_run_zones(run, query->repeat, add_zone, &gather, error);
    for (const zone_group *group = NULL;
         status == GTALLY_OK && (group = gtally_map_next(&gather.groups, group));) {
        if (!group->row.path)
            status = visit_tree(&gather, group, error);
    }
    gtally_map_clear(&gather.groups);
    free(gather.label.items);
    return status;
}
