#include "run/aggregate/groups.h"

#include "run/aggregate/first_use.h"
#include "run/aggregate/group_time.h"
#include "run/aggregate/histogram.h"
#include "run/read/contents.h"
#include "run/series/blur.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct work_group {
    gtally_group_id id;
    uint64_t events;
    gtally_group_time timing;
    gtally_sum sums[]; /* one for each column; then, for a stratum, the events that each pass saw */
} work_group;

/* The times of a pipeline's events. */
typedef struct event_times {
    gtally_histogram histogram;
    bool any_divided;
} event_times;

typedef struct gtally_gatherer {
    gtally_run *run;
    gtally_grouping by; /* the default: by both label and pipeline, and without compiling */
    const gtally_label_folding *folding;
    gtally_map strata; /* like work, when rotating */
    gtally_map groups;
    gtally_map wholes;  /* by plan: what a share of time is a share of */
    gtally_map spreads; /* by pipeline: each group's event_times */
    gtally_blur blur;
    GTALLY_ARRAY(gtally_sum) scratch;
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

static gtally_group_id group_of(const gatherer *gather, gtally_group_id id)
{
    if (gather->folding)
        id.label = gather->folding->into[id.label];
    return row_id(gather->by, id);
}

/* Room for two sets of sums: a copy of `sums`, and a zeroed one. NULL when memory runs out. */
static gtally_sum *copy_sums(gatherer *gather, const gtally_calculator *calculator,
                             const gtally_sum *sums)
{
    const size_t count = calculator->column_count;
    if (!GTALLY_RESERVE(&gather->scratch, 2 * count + 1))
        return NULL;
    memset(mempcpy(gather->scratch.items, sums, count * sizeof *sums), 0, count * sizeof *sums);
    return gather->scratch.items;
}

/* Returns what is left of the piece's sums, or NULL when memory runs out. Compiling happens once,
 * so it is in no stratum, to be scaled. */
static const gtally_sum *set_compiling_apart(gatherer *gather, const gtally_piece *piece)
{
    const gtally_calculator *calculator = &gather->run->plans.items[piece->work.plan];
    gtally_sum *own = copy_sums(gather, calculator, piece->sums);
    if (!own)
        return NULL;
    gtally_sum *compiling = own + calculator->column_count;
    const double compile_ns = (double)(piece->time_ns - gtally_working_ns(piece));
    gtally_sums_split_time(calculator, own, compile_ns, compiling);
    if (gather->by == GTALLY_BY_DEFAULT)
        return own;
    const char *kind = gather->by == GTALLY_BY_TOTAL ? NULL : gtally_kind_compiling;
    work_group *group =
        obtain(gather, &gather->groups, (gtally_group_id){.plan = piece->work.plan, .kind = kind});
    if (!group)
        return NULL;
    group->timing.time_ns += compile_ns;
    gtally_sums_set_time_estimated(calculator, compiling, false);
    gtally_sums_merge(calculator, group->sums, NULL, compiling);
    return own;
}

static bool add_event_times(gatherer *gather, gtally_group_id id, const gtally_piece *piece)
{
    const uint64_t events = piece->work.events;
    if (gather->by != GTALLY_BY_PIPELINE || !piece->work.end_ns || !events)
        return true;
    event_times *times = gtally_map_obtain(&gather->spreads,
                                           gtally_group_key(row_id(gather->by, id)), sizeof *times);
    if (!times)
        return false;
    times->any_divided |= events > 1 || gtally_sums_time_is_estimated(
                                            &gather->run->plans.items[id.plan], piece->sums);
    return gtally_histogram_add(&times->histogram, gtally_working_ns(piece) / events, events);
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
                                        : obtain(gather, &gather->groups, group_of(gather, id));
    const gtally_sum *sums = piece->compile_ns ? set_compiling_apart(gather, piece) : piece->sums;
    if (!group || !sums || !add_event_times(gather, id, piece))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_calculator *calculator = calculator_of(gather, group);
    group->events += work->events;
    gtally_group_time_add(&group->timing, piece);
    if (!facts->rotating) {
        gtally_sums_merge(calculator, group->sums, NULL, sums);
    } else if (piece->pass < calculator->pass_count) {
        gtally_sums_merge(calculator, group->sums, gtally_plan_pass(calculator->plan, piece->pass),
                          sums);
        events_by_pass(gather, group)[piece->pass] += work->events;
    }
    /* Whether divided times make their sum an estimate is for its margin to say. */
    gtally_sums_set_time_estimated(calculator, group->sums, false);
    return GTALLY_OK;
}

static bool add_to(gatherer *gather, gtally_map *map, gtally_group_id id, const work_group *more)
{
    work_group *group = obtain(gather, map, id);
    if (!group)
        return false;
    group->events += more->events;
    gtally_group_time_merge(&group->timing, &more->timing);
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
        gtally_group_time_scale(&stratum->timing, (double)stratum->events);
        if (!add_to(gather, &gather->groups, group_of(gather, stratum->id), stratum))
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
    const gtally_run_label *labels = gather->folding ? gather->folding->labels : run->labels.items;
    for (uint32_t plan = 0; plan < run->plans.count; plan++) {
        for (uint32_t label = run->facts.label_count - 1; label > 0; label--) {
            const gtally_group_id parent = {.plan = plan, .label = labels[label].parent};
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
    if (calculator->time_counter < calculator->counter_count)
        return values[calculator->time_counter];
    const double time_ns = group->timing.time_ns;
    return (gtally_value){.number = time_ns,
                          .missing = time_ns > 0 ? GTALLY_PRESENT : GTALLY_MISSING_NOT_SAMPLED};
}

static gtally_value share_of(gtally_value time, gtally_value whole_time)
{
    if (!gtally_has_number(whole_time) || whole_time.number <= 0)
        return (gtally_value){.missing = whole_time.missing ? whole_time.missing
                                                            : GTALLY_MISSING_UNDEFINED};
    time.number = time.number * 100 / whole_time.number;
    return time;
}

/* The mean and the percentile cover what the time does, and share its marks. */
static void describe_events(const gatherer *gather, const work_group *group, gtally_value time,
                            gtally_row *row)
{
    const event_times *times = gtally_map_find(&gather->spreads, gtally_group_key(group->id));
    if (!times || !gtally_has_number(time)) {
        row->mean_ns = row->p95_ns =
            (gtally_value){.missing = time.missing ? time.missing : GTALLY_MISSING_NOT_APPLICABLE};
        return;
    }
    row->mean_ns = row->p95_ns = time;
    row->mean_ns.number /= time.missing ? group->timing.timed_events : (double)group->events;
    row->p95_ns.number = (double)gtally_histogram_percentile(&times->histogram, 95);
    row->p95_ns.quality |= times->any_divided ? GTALLY_ESTIMATED : 0;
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

    /* What dividing gives to one event it takes from another, so the total is as measured. */
    const double divided_ns = gather->by == GTALLY_BY_TOTAL ? 0 : group->timing.divided_margin_ns;
    const bool is_estimate =
        divided_ns > 0 && divided_ns >= GTALLY_NEGLIGIBLE_MARGIN * group->timing.time_ns;
    gtally_sum *sums = copy_sums(gather, calculator, group->sums);
    if (!sums)
        return GTALLY_FAIL_MEMORY(error);
    if (is_estimate)
        gtally_sums_set_time_estimated(calculator, sums, true);

    gtally_row row = {.work = {.plan = id.plan,
                               .label = id.label,
                               .pipeline = id.pipeline,
                               .kind = id.kind,
                               .events = group->events}};
    row.values = gtally_blur_evaluate(&gather->blur, &row.work, sums);
    gtally_value time = time_of(calculator, group, row.values);
    time.quality |= is_estimate ? GTALLY_ESTIMATED : 0;
    row.time_share = share_of(time, whole_time);
    row.margin_ns = (gtally_value){divided_ns + group->timing.scaled_margin_ns, time.missing,
                                   time.quality & GTALLY_PARTIAL};
    describe_events(gather, group, time, &row);
    return visit(user_data, &row, error);
}

static gtally_status scan_repeat(gatherer *gather, uint32_t repeat, gtally_error *error)
{
    const gtally_status status = gtally_scan_watching_first_use(
        gather->run, repeat, GTALLY_SCAN_BY_QUEUE, add_piece, gather, error);
    return status != GTALLY_OK || estimate_from_strata(gather) ? status : GTALLY_FAIL_MEMORY(error);
}

static gtally_status complete(gatherer *gather, uint32_t repeat, gtally_error *error)
{
    if (!add_wholes(gather) || (gather->by == GTALLY_BY_LABEL && !include_children(gather)) ||
        (gather->by == GTALLY_BY_TOTAL && !complete_totals(gather, &gather->run->repeats[repeat])))
        return GTALLY_FAIL_MEMORY(error);
    return gtally_blur_find(&gather->blur, gather->run,
                            &(gtally_blur_params){repeat, gather->by, gather->folding}, error);
}

static void release(gatherer *gather)
{
    gtally_blur_release(&gather->blur);
    for (event_times *times = NULL; (times = gtally_map_next(&gather->spreads, times));)
        gtally_histogram_release(&times->histogram);
    gtally_map_clear(&gather->spreads);
    gtally_map_clear(&gather->strata);
    gtally_map_clear(&gather->groups);
    gtally_map_clear(&gather->wholes);
    free(gather->scratch.items);
}

gtally_status gtally_gather_groups(gtally_run *run, const gtally_query *query, uint32_t repeat,
                                   gtally_gatherer **made, gtally_error *error)
{
    gtally_gatherer *gather = *made = malloc(sizeof *gather);
    if (!gather)
        return GTALLY_FAIL_MEMORY(error);
    *gather = (gtally_gatherer){.run = run, .by = query->by, .folding = query->folding};
    const gtally_status status = scan_repeat(gather, repeat, error);
    return status == GTALLY_OK ? complete(gather, repeat, error) : status;
}

void gtally_gatherer_destroy(gtally_gatherer *gather)
{
    if (gather)
        release(gather);
    free(gather);
}

gtally_status gtally_visit_groups(gtally_gatherer *gather, gtally_row_visitor visit,
                                  void *user_data, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (const work_group *group = NULL;
         status == GTALLY_OK && (group = gtally_map_next(&gather->groups, group));)
        status = visit_group(gather, group, visit, user_data, error);
    return status;
}

gtally_status gtally_visit_rest(gtally_gatherer *gather, const gtally_group_id *ids, size_t count,
                                gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    const gtally_group_id id = {.plan = ids[0].plan, .kind = gtally_kind_rest};
    const work_group *rest = obtain(gather, &gather->groups, id);
    bool ok = rest != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const work_group *group = gtally_map_find(&gather->groups, gtally_group_key(ids[i]));
        ok = !group || add_to(gather, &gather->groups, id, group);
    }
    return ok ? visit_group(gather, rest, visit, user_data, error) : GTALLY_FAIL_MEMORY(error);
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

static gtally_status visit_level(gatherer *gather, uint32_t repeat, level_relay relay,
                                 gtally_error *error)
{
    const gtally_status status = complete(gather, repeat, error);
    return status == GTALLY_OK ? gtally_visit_groups(gather, relay_row, &relay, error) : status;
}

static gtally_status visit_coarser(const gatherer *finest, uint32_t repeat, level_relay relay,
                                   gtally_error *error)
{
    gatherer gather = {.run = finest->run, .by = relay.level};
    bool ok = true;
    for (const work_group *group = NULL; ok && (group = gtally_map_next(&finest->groups, group));)
        ok = add_to(&gather, &gather.groups, row_id(gather.by, group->id), group);
    const gtally_status status =
        ok ? visit_level(&gather, repeat, relay, error) : GTALLY_FAIL_MEMORY(error);
    release(&gather);
    return status;
}

gtally_status gtally_run_levels(gtally_run *run, uint32_t repeat, gtally_sampling sampling,
                                gtally_level_visitor visit, void *user_data, gtally_error *error)
{
    gatherer finest = {.run = run};
    gtally_status status = scan_repeat(&finest, repeat, error);
    if (status == GTALLY_OK && gtally_tells_pipelines_apart(sampling))
        status = visit_level(&finest, repeat, (level_relay){GTALLY_BY_PIPELINE, visit, user_data},
                             error);
    if (status == GTALLY_OK && sampling != GTALLY_SAMPLE_SUBMITS)
        status =
            visit_coarser(&finest, repeat, (level_relay){GTALLY_BY_LABEL, visit, user_data}, error);
    if (status == GTALLY_OK)
        status =
            visit_coarser(&finest, repeat, (level_relay){GTALLY_BY_TOTAL, visit, user_data}, error);
    release(&finest);
    return status;
}
