#include "run/aggregate/groups.h"

#include "run/aggregate/first_use.h"
#include "run/aggregate/gatherer.h"
#include "util/error.h"

#include <stdlib.h>

static uint64_t *events_by_pass(const gtally_gatherer *gather, gtally_work_group *stratum)
{
    return (uint64_t *)&stratum->sums[gtally_group_calculator(gather, stratum)->column_count];
}

static gtally_work_group *obtain(gtally_gatherer *gather, gtally_map *map, gtally_group_id id)
{
    const gtally_calculator *calculator = &gather->run->plans.items[id.plan];
    const size_t passes = map == &gather->strata ? calculator->pass_count : 0;
    gtally_work_group *group = gtally_map_obtain(map, gtally_group_key(id),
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

static gtally_group_id group_of(const gtally_gatherer *gather, gtally_group_id id)
{
    if (gather->folding)
        id.label = gather->folding->into[id.label];
    return row_id(gather->by, id);
}

gtally_sum *gtally_scratch_sums(gtally_gatherer *gather, const gtally_calculator *calculator,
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
static const gtally_sum *set_compiling_apart(gtally_gatherer *gather, const gtally_piece *piece)
{
    const gtally_calculator *calculator = &gather->run->plans.items[piece->work.plan];
    gtally_sum *own = gtally_scratch_sums(gather, calculator, piece->sums);
    if (!own)
        return NULL;
    gtally_sum *compiling = own + calculator->column_count;
    const double compile_ns = (double)(piece->time_ns - gtally_working_ns(piece));
    gtally_sums_split_time(calculator, own, compile_ns, compiling);
    if (gather->by == GTALLY_BY_DEFAULT)
        return own;
    const char *kind = gather->by == GTALLY_BY_TOTAL ? NULL : gtally_kind_compiling;
    gtally_work_group *group =
        obtain(gather, &gather->groups, (gtally_group_id){.plan = piece->work.plan, .kind = kind});
    if (!group)
        return NULL;
    group->timing.time_ns += compile_ns;
    gtally_sums_set_time_estimated(calculator, compiling, false);
    gtally_sums_merge(calculator, group->sums, NULL, compiling);
    return own;
}

static bool add_event_times(gtally_gatherer *gather, gtally_group_id id, const gtally_piece *piece)
{
    const uint64_t events = gtally_piece_calls(piece);
    if (gather->by != GTALLY_BY_PIPELINE || !piece->work.end_ns || !events)
        return true;
    gtally_event_times *times = gtally_map_obtain(
        &gather->spreads, gtally_group_key(row_id(gather->by, id)), sizeof *times);
    if (!times)
        return false;
    times->any_divided |= events > 1 || gtally_sums_time_is_estimated(
                                            &gather->run->plans.items[id.plan], piece->sums);
    return gtally_histogram_add(&times->histogram, gtally_working_ns(piece) / events, events);
}

static gtally_status add_piece(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    gtally_gatherer *gather = user_data;
    const gtally_run_facts *facts = &gather->run->facts;
    const gtally_work *work = &piece->work;
    if (!gtally_has_frame(gather->frames, work->frame))
        return GTALLY_OK;
    gtally_group_id id = {work->plan, work->label, work->pipeline, work->kind};
    /* A run of events has a pipeline and a kind only by chance, where its pass happened to cut. */
    if (!gtally_tells_pipelines_apart(facts->sampling))
        id = row_id(GTALLY_BY_LABEL, id);
    gtally_work_group *group = facts->rotating
                                   ? obtain(gather, &gather->strata, id)
                                   : obtain(gather, &gather->groups, group_of(gather, id));
    const gtally_sum *sums = piece->compile_ns ? set_compiling_apart(gather, piece) : piece->sums;
    if (!group || !sums || !add_event_times(gather, id, piece))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_calculator *calculator = gtally_group_calculator(gather, group);
    group->events += work->events;
    group->calls += gtally_piece_calls(piece);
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

static bool add_to(gtally_gatherer *gather, gtally_map *map, gtally_group_id id,
                   const gtally_work_group *more)
{
    gtally_work_group *group = obtain(gather, map, id);
    if (!group)
        return false;
    group->events += more->events;
    group->calls += more->calls;
    gtally_group_time_merge(&group->timing, &more->timing);
    gtally_sums_merge(gtally_group_calculator(gather, group), group->sums, NULL, more->sums);
    return true;
}

static bool estimate_from_strata(gtally_gatherer *gather)
{
    for (gtally_work_group *stratum = NULL;
         (stratum = gtally_map_next(&gather->strata, stratum));) {
        const gtally_calculator *calculator = gtally_group_calculator(gather, stratum);
        for (uint32_t i = 0; i < calculator->pass_count; i++) {
            const gtally_pass *pass = gtally_plan_pass(calculator->plan, i);
            const uint64_t seen = events_by_pass(gather, stratum)[i];
            if (seen == 0)
                gtally_sums_lack(stratum->sums, pass, GTALLY_MISSING_NOT_SAMPLED);
            else if (seen < stratum->events)
                gtally_sums_scale(calculator, stratum->sums, pass, (double)stratum->events,
                                  (double)seen);
        }
        gtally_group_time_scale(&stratum->timing, (double)stratum->calls);
        if (!add_to(gather, &gather->groups, group_of(gather, stratum->id), stratum))
            return false;
    }
    gtally_map_clear(&gather->strata);
    return true;
}

static bool add_wholes(gtally_gatherer *gather)
{
    for (gtally_work_group *group = NULL; (group = gtally_map_next(&gather->groups, group));) {
        if (!add_to(gather, &gather->wholes, (gtally_group_id){.plan = group->id.plan}, group))
            return false;
    }
    return true;
}

/* Children have higher ids than their parents, so going down the ids finishes each in time. */
static bool include_children(gtally_gatherer *gather)
{
    const gtally_run *run = gather->run;
    const gtally_run_label *labels = gather->folding ? gather->folding->labels : run->labels.items;
    for (uint32_t plan = 0; plan < run->plans.count; plan++) {
        for (uint32_t label = run->facts.label_count - 1; label > 0; label--) {
            const gtally_group_id parent = {.plan = plan, .label = labels[label].parent};
            const gtally_work_group *child = gtally_map_find(
                &gather->groups, gtally_group_key((gtally_group_id){.plan = plan, .label = label}));
            if (child && parent.label && !add_to(gather, &gather->groups, parent, child))
                return false;
        }
    }
    return true;
}

/* Every adapter has a total, even with no events. Lost events belong to no other row that we know
 * of, but surely to this one. */
static bool complete_totals(gtally_gatherer *gather, const gtally_repeat *repeat)
{
    const gtally_run *run = gather->run;
    const gtally_launch *launches = &run->launches.items[repeat->first_launch];
    for (uint32_t plan = 0; plan < run->plans.count; plan++) {
        gtally_work_group *total = obtain(gather, &gather->groups, (gtally_group_id){.plan = plan});
        if (!total)
            return false;
        const gtally_calculator *calculator = gtally_group_calculator(gather, total);
        const bool leader_lost = repeat->launch_count && launches[0].lost_events;
        for (uint32_t i = 0; i < calculator->pass_count && (leader_lost || !total->events); i++)
            gtally_sums_lack(total->sums, gtally_plan_pass(calculator->plan, i),
                             leader_lost ? GTALLY_MISSING_UNFINISHED : GTALLY_MISSING_NOT_SAMPLED);
    }
    return true;
}

static gtally_status scan_repeat(gtally_gatherer *gather, uint32_t repeat, gtally_error *error)
{
    const gtally_status status = gtally_scan_watching_first_use(
        gather->run, repeat, GTALLY_SCAN_BY_QUEUE, add_piece, gather, error);
    return status != GTALLY_OK || estimate_from_strata(gather) ? status : GTALLY_FAIL_MEMORY(error);
}

static gtally_status complete(gtally_gatherer *gather, uint32_t repeat, gtally_error *error)
{
    if (!add_wholes(gather) || (gather->by == GTALLY_BY_LABEL && !include_children(gather)) ||
        (gather->by == GTALLY_BY_TOTAL && !complete_totals(gather, &gather->run->repeats[repeat])))
        return GTALLY_FAIL_MEMORY(error);
    return gtally_blur_find(&gather->blur, gather->run,
                            &(gtally_blur_params){repeat, gather->by, gather->folding}, error);
}

static void release(gtally_gatherer *gather)
{
    gtally_blur_release(&gather->blur);
    for (gtally_event_times *times = NULL; (times = gtally_map_next(&gather->spreads, times));)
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
    *gather = (gtally_gatherer){
        .run = run, .by = query->by, .folding = query->folding, .frames = GTALLY_ALL_FRAMES};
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
    for (const gtally_work_group *group = NULL;
         status == GTALLY_OK && (group = gtally_map_next(&gather->groups, group));)
        status = gtally_visit_group(gather, group, visit, user_data, error);
    return status;
}

gtally_status gtally_visit_rest(gtally_gatherer *gather, const gtally_group_id *ids, size_t count,
                                gtally_row_visitor visit, void *user_data, gtally_error *error)
{
    const gtally_group_id id = {.plan = ids[0].plan, .kind = gtally_kind_rest};
    const gtally_work_group *rest = obtain(gather, &gather->groups, id);
    bool ok = rest != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const gtally_work_group *group = gtally_map_find(&gather->groups, gtally_group_key(ids[i]));
        ok = !group || add_to(gather, &gather->groups, id, group);
    }
    return ok ? gtally_visit_group(gather, rest, visit, user_data, error)
              : GTALLY_FAIL_MEMORY(error);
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

static gtally_status visit_level(gtally_gatherer *gather, uint32_t repeat, level_relay relay,
                                 gtally_error *error)
{
    const gtally_status status = complete(gather, repeat, error);
    return status == GTALLY_OK ? gtally_visit_groups(gather, relay_row, &relay, error) : status;
}

static gtally_status visit_coarser(const gtally_gatherer *finest, uint32_t repeat,
                                   level_relay relay, gtally_error *error)
{
    gtally_gatherer gather = {.run = finest->run, .by = relay.level, .folding = finest->folding};
    bool ok = true;
    for (const gtally_work_group *group = NULL;
         ok && (group = gtally_map_next(&finest->groups, group));)
        ok = add_to(&gather, &gather.groups, row_id(gather.by, group->id), group);
    const gtally_status status =
        ok ? visit_level(&gather, repeat, relay, error) : GTALLY_FAIL_MEMORY(error);
    release(&gather);
    return status;
}

gtally_status gtally_run_levels(gtally_run *run, const gtally_level_query *query,
                                gtally_level_visitor visit, void *user_data, gtally_error *error)
{
    static const gtally_grouping coarser[] = {GTALLY_BY_PIPELINE, GTALLY_BY_LABEL, GTALLY_BY_TOTAL};
    gtally_gatherer finest = {.run = run, .folding = query->folding, .frames = query->frames};
    gtally_status status = scan_repeat(&finest, query->repeat, error);
    if (status == GTALLY_OK && gtally_tells_pipelines_apart(query->sampling))
        status = visit_level(&finest, query->repeat,
                             (level_relay){GTALLY_BY_DEFAULT, visit, user_data}, error);
    for (size_t i = 0; status == GTALLY_OK && i < GTALLY_COUNT_OF(coarser); i++) {
        level_relay relay = {coarser[i], visit, user_data};
        if (gtally_resolve_grouping(query->sampling, &relay.level, NULL) == GTALLY_OK)
            status = visit_coarser(&finest, query->repeat, relay, error);
    }
    release(&finest);
    return status;
}
