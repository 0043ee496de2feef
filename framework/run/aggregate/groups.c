#include "run/aggregate/groups.h"

#include "run/aggregate/first_use.h"
#include "run/read/contents.h"
#include "util/error.h"

#include <strings.h>

typedef struct work_group {
    gtally_group_id id;
    uint64_t events;
    double time_ns;
    gtally_sum sums[]; /* one for each column; then, for a stratum, the events that each pass saw */
} work_group;

typedef struct gatherer {
    gtally_run *run;
    gtally_grouping by; /* the default: by both label and pipeline */
    gtally_map strata;  /* like work, when rotating */
    gtally_map groups;
    gtally_map wholes; /* by plan: what a share of time is a share of */
} gatherer;

static gtally_calculator *calculator_of(const gatherer *gather, const work_group *group)
{
    return &gather->run->plans.items[group->id.plan];
}

static uint64_t *events_by_pass(const gatherer *gather, work_group *stratum)
{
    return (uint64_t *)&stratum->sums[calculator_of(gather, stratum)->column_count];
}

static work_group *obtain(gatherer *gather, gtally_map *map, gtally_group_id id)
{
    const gtally_calculator *calculator = &gather->run->plans.items[id.plan];
    const size_t passes = map == &gather->strata ? calculator->pass_count : 0;
    work_group *group = gtally_map_obtain(map, gtally_group_key(id),
                                          sizeof *group + passes * sizeof(uint64_t) +
                                              calculator->column_count * sizeof(gtally_sum));
    if (group)
        group->id = id;
    return group;
}

static gtally_group_id row_id(gtally_grouping by, gtally_group_id id)
{
    const bool by_label = by == GTALLY_BY_LABEL || by == GTALLY_BY_DEFAULT;
    const bool by_pipeline = by == GTALLY_BY_PIPELINE || by == GTALLY_BY_DEFAULT;
    return (gtally_group_id){id.plan, by_label ? id.label : 0, by_pipeline ? id.pipeline : 0,
                             by_pipeline && !id.pipeline ? id.kind : NULL};
}

static gtally_status add_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    gatherer *gather = user_data;
    const gtally_run_facts *facts = &gather->run->facts;
    const gtally_work *work = &piece->work;
    gtally_group_id id = {work->plan, work->label, work->pipeline, work->kind};
    /* A run of events has a pipeline and a kind only by chance, where its pass happened to cut. */
    if (!gtally_tells_pipelines_apart(facts->sampling))
        id = row_id(GTALLY_BY_LABEL, id);
    work_group *group = facts->rotating ? obtain(gather, &gather->strata, id)
                                        : obtain(gather, &gather->groups, row_id(gather->by, id));
    if (!group)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_calculator *calculator = calculator_of(gather, group);
    group->events += work->events;
    group->time_ns += (double)piece->time_ns;
    if (!facts->rotating) {
        gtally_sums_merge(calculator, group->sums, NULL, piece->sums);
    } else if (piece->pass < calculator->pass_count) {
        gtally_sums_merge(calculator, group->sums, gtally_plan_pass(calculator->plan, piece->pass),
                          piece->sums);
        events_by_pass(gather, group)[piece->pass] += work->events;
    }
    return GTALLY_OK;
}

static bool add_to(gatherer *gather, gtally_map *map, gtally_group_id id, const work_group *more)
{
    work_group *group = obtain(gather, map, id);
    if (!group)
        return false;
    group->events += more->events;
    group->time_ns += more->time_ns;
    gtally_sums_merge(calculator_of(gather, group), group->sums, NULL, more->sums);
    return true;
}

static bool estimate_from_strata(gatherer *gather)
{
    for (work_group *stratum = NULL; (stratum = gtally_map_next(&gather->strata, stratum));) {
        const gtally_calculator *calculator = calculator_of(gather, stratum);
        for (uint32_t i = 0; i < calculator->pass_count; i++) {
            const gtally_pass *pass = gtally_plan_pass(calculator->plan, i);
            const uint64_t seen = events_by_pass(gather, stratum)[i];
            if (seen == 0)
                gtally_sums_lack(stratum->sums, pass, GTALLY_MISSING_NOT_SAMPLED);
            else if (seen < stratum->events)
                gtally_sums_scale(calculator, stratum->sums, pass, (double)stratum->events,
                                  (double)seen);
        }
        if (!add_to(gather, &gather->groups, row_id(gather->by, stratum->id), stratum))
            return false;
    }
    gtally_map_clear(&gather->strata);
    return true;
}

static bool add_wholes(gatherer *gather)
{
    for (work_group *group = NULL; (group = gtally_map_next(&gather->groups, group));) {
        if (!add_to(gather, &gather->wholes, (gtally_group_id){.plan = group->id.plan}, group))
            return false;
    }
    return true;
}

/* Children have higher ids than their parents, so going down the ids finishes each in time. */
static bool include_children(gatherer *gather)
{
    const gtally_run *run = gather->run;
    for (uint32_t plan = 0; plan < run->plans.count; plan++) {
        for (uint32_t label = run->facts.label_count - 1; label > 0; label--) {
            const gtally_group_id parent = {.plan = plan, .label = run->labels.items[label].parent};
            const work_group *child = gtally_map_find(
                &gather->groups, gtally_group_key((gtally_group_id){.plan = plan, .label = label}));
            if (child && parent.label && !add_to(gather, &gather->groups, parent, child))
                return false;
        }
    }
    return true;
}

/* Every adapter has a total, even with no events. Lost events belong to no other row that we know
 * of, but surely to this one. */
static bool complete_totals(gatherer *gather, const gtally_repeat *repeat)
{
    const gtally_run *run = gather->run;
    const gtally_launch *launches = &run->launches.items[repeat->first_launch];
    for (uint32_t plan = 0; plan < run->plans.count; plan++) {
        work_group *total = obtain(gather, &gather->groups, (gtally_group_id){.plan = plan});
        if (!total)
            return false;
        const gtally_calculator *calculator = calculator_of(gather, total);
        const bool leader_lost = repeat->launch_count && launches[0].lost_events;
        for (uint32_t i = 0; i < calculator->pass_count && (leader_lost || !total->events); i++)
            gtally_sums_lack(total->sums, gtally_plan_pass(calculator->plan, i),
                             leader_lost ? GTALLY_MISSING_UNFINISHED : GTALLY_MISSING_NOT_SAMPLED);
    }
    return true;
}

/* The counter gpu.time where there is one, so that shares agree with the column beside them. */
static gtally_value time_of(const gtally_calculator *calculator, const work_group *group,
                            const gtally_value *values)
{
    for (uint32_t i = 0; i < calculator->counter_count; i++) {
        if (strcasecmp(gtally_plan_counter(calculator->plan, i)->name, "gpu.time") == 0)
            return values[i];
    }
    return (gtally_value){.number = group->time_ns,
                          .missing =
                              group->time_ns > 0 ? GTALLY_PRESENT : GTALLY_MISSING_NOT_SAMPLED};
}

static gtally_status visit_group(gatherer *gather, const work_group *group,
                                 gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    gtally_calculator *calculator = calculator_of(gather, group);
    const gtally_group_id id = group->id;
    const work_group *whole =
        gtally_map_find(&gather->wholes, gtally_group_key((gtally_group_id){.plan = id.plan}));
    gtally_value whole_time = {.missing = GTALLY_MISSING_NOT_SAMPLED};
    if (whole)
        whole_time = time_of(calculator, whole, gtally_sums_evaluate(calculator, whole->sums));

    gtally_row row = {.work = {.plan = id.plan,
                               .label = id.label,
                               .pipeline = id.pipeline,
                               .kind = id.kind,
                               .events = group->events},
                      .values = gtally_sums_evaluate(calculator, group->sums),
                      .time_share = {.missing = whole_time.missing ? whole_time.missing
                                                                   : GTALLY_MISSING_UNDEFINED}};
    if (gtally_has_number(whole_time) && whole_time.number > 0) {
        row.time_share = time_of(calculator, group, row.values);
        row.time_share.number = row.time_share.number * 100 / whole_time.number;
    }
    return visit(user_data, &row, error);
}

static gtally_status scan_repeat(gatherer *gather, uint32_t repeat, gtally_error *error)
{
    const gtally_status status = gtally_scan_watching_first_use(
        gather->run, repeat, GTALLY_SCAN_BY_QUEUE, add_piece, gather, error);
    return status != GTALLY_OK || estimate_from_strata(gather) ? status : GTALLY_FAIL_MEMORY(error);
}

static gtally_status visit_gathered(gatherer *gather, uint32_t repeat, gtally_row_visitor visit,
                                    void *user_data, gtally_error *error)
{
    if (!add_wholes(gather) || (gather->by == GTALLY_BY_LABEL && !include_children(gather)) ||
        (gather->by == GTALLY_BY_TOTAL && !complete_totals(gather, &gather->run->repeats[repeat])))
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    for (const work_group *group = NULL;
         status == GTALLY_OK && (group = gtally_map_next(&gather->groups, group));)
        status = visit_group(gather, group, visit, user_data, error);
    return status;
}

static void release(gatherer *gather)
{
    gtally_map_clear(&gather->strata);
    gtally_map_clear(&gather->groups);
    gtally_map_clear(&gather->wholes);
}

gtally_status gtally_visit_groups(gtally_run *run, gtally_grouping by, uint32_t repeat,
                                  gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    gatherer gather = {.run = run, .by = by};
    gtally_status status = scan_repeat(&gather, repeat, error);
    if (status == GTALLY_OK)
        status = visit_gathered(&gather, repeat, visit, user_data, error);
    release(&gather);
    return status;
}

typedef struct level_relay {
    gtally_grouping level;
    gtally_level_visitor visit;
    void *user_data;
} level_relay;

static gtally_status relay_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    const level_relay *relay = user_data;
    return relay->visit(relay->user_data, relay->level, row, error);
}

static gtally_status visit_coarser(const gatherer *finest, uint32_t repeat, level_relay relay,
                                   gtally_error *error)
{
    gatherer gather = {.run = finest->run, .by = relay.level};
    bool ok = true;
    for (const work_group *group = NULL; ok && (group = gtally_map_next(&finest->groups, group));)
        ok = add_to(&gather, &gather.groups, row_id(gather.by, group->id), group);
    const gtally_status status =
        ok ? visit_gathered(&gather, repeat, relay_row, &relay, error) : GTALLY_FAIL_MEMORY(error);
    release(&gather);
    return status;
}

gtally_status gtally_run_levels(gtally_run *run, uint32_t repeat, gtally_sampling sampling,
                                gtally_level_visitor visit, void *user_data, gtally_error *error)
{
    gatherer finest = {.run = run};
    gtally_status status = scan_repeat(&finest, repeat, error);
    if (status == GTALLY_OK && gtally_tells_pipelines_apart(sampling))
        status = visit_gathered(&finest, repeat, relay_row,
                                &(level_relay){GTALLY_BY_PIPELINE, visit, user_data}, error);
    if (status == GTALLY_OK && sampling != GTALLY_SAMPLE_SUBMITS)
        status =
            visit_coarser(&finest, repeat, (level_relay){GTALLY_BY_LABEL, visit, user_data}, error);
    if (status == GTALLY_OK)
        status =
            visit_coarser(&finest, repeat, (level_relay){GTALLY_BY_TOTAL, visit, user_data}, error);
    release(&finest);
    return status;
}
