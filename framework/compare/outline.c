#include "compare/outline.h"

#include "compare/outline_zones.h"
#include "run/aggregate/groups.h"
#include "util/error.h"

/* So many labels of one pattern hold a frame's or an object's number, and are not a fixed few. */
enum { FEWEST_TO_FOLD = 256 };

static const char unlabelled[] = "(no label)";
static const uint32_t all_labels = UINT32_MAX;

static const gtally_run_label *label_at(const gtally_outline *outline, uint32_t label)
{
    return outline->folding.labels ? &outline->folding.labels[label]
                                   : gtally_run_label_at(outline->run, label);
}

static gtally_outline_node *obtain(gtally_outline *outline, gtally_group_id id);

/* Fills in a new node. Returns its parent, or NULL when memory runs out. */
static gtally_outline_node *describe(gtally_outline *outline, gtally_group_id id,
                                     gtally_outline_node *node)
{
    gtally_group_id parent = {.plan = id.plan};
    if (id.pipeline || id.kind) {
        node->level = id.kind == unlabelled ? GTALLY_BY_LABEL : GTALLY_BY_PIPELINE;
        node->pipeline = id.pipeline ? gtally_run_pipeline_at(outline->run, id.pipeline) : NULL;
        node->name = node->pipeline ? node->pipeline->name : id.kind;
        parent.label = id.label;
    } else if (id.label && id.label != all_labels) {
        node->level = GTALLY_BY_LABEL;
        node->name = label_at(outline, id.label)->name;
        parent.label = label_at(outline, id.label)->parent;
    } else if (!id.label) {
        return outline->root;
    }
    return obtain(outline, parent);
}

static const gtally_counter *const *list_counters(gtally_outline *outline, const gtally_plan *plan)
{
    static const gtally_counter events = {
        .name = GTALLY_EVENTS_COUNTER, .unit = "count", .repeatable = true};
    const uint32_t count = gtally_plan_counter_count(plan);
    const gtally_counter **list =
        GTALLY_ARENA_NEW(&outline->arena, const gtally_counter *, count + 1);
    for (uint32_t i = 0; list && i <= count; i++)
        list[i] = i ? gtally_plan_counter(plan, i - 1) : &events;
    return list;
}

/* The ids tell the levels apart: only a pipeline's or a kind's node has either. */
static gtally_outline_node *obtain(gtally_outline *outline, gtally_group_id id)
{
    const gtally_plan *plan = gtally_run_plan(outline->run, id.plan);
    gtally_outline_node *node = gtally_map_obtain(
        &outline->nodes, (gtally_key){{id.plan, id.label, id.pipeline}, id.kind},
        sizeof *node + (gtally_plan_counter_count(plan) + 1) * sizeof *node->summaries);
    if (!node || node->plan)
        return node;

    const char *adapter = gtally_plan_adapter(plan)->name;
    *node = (gtally_outline_node){GTALLY_BY_TOTAL,
                                  plan,
                                  id.label,
                                  adapter,
                                  .counter_count = gtally_plan_counter_count(plan) + 1,
                                  .name = adapter};
    gtally_outline_node *parent = describe(outline, id, node);
    if (!parent)
        return NULL;
    node->counters = parent->counters ? parent->counters : list_counters(outline, plan);
    if (!node->counters)
        return NULL;
    if (id.kind == unlabelled && gtally_tells_pipelines_apart(outline->sampling))
        return parent->unlabelled = node;
    if (id.label == all_labels && node->level == GTALLY_BY_TOTAL)
        return parent->in_all_labels = node;
    gtally_outline_adopt(parent, node);
    if (node->level != GTALLY_BY_PIPELINE || id.label == all_labels)
        return node;
    id.label = all_labels;
    node->in_all_labels = obtain(outline, id);
    if (!node->in_all_labels)
        return NULL;
    node->in_all_labels->label_count++;
    return node;
}

static gtally_status add_row(void *user_data, gtally_grouping level, const gtally_row *row,
                             gtally_error *error)
{
    gtally_outline *outline = user_data;
    const gtally_work *work = &row->work;
    gtally_group_id id = {work->plan, work->label, work->pipeline, work->kind};
    if (level == GTALLY_BY_LABEL && !work->label)
        id.kind = unlabelled;
    if (level == GTALLY_BY_PIPELINE)
        id.label = all_labels;
    if (work->events == 0)
        return GTALLY_OK;
    gtally_outline_node *node = obtain(outline, id);
    if (!node)
        return GTALLY_FAIL_MEMORY(error);
    gtally_summary_observe(&node->summaries[0], (gtally_value){.number = (double)work->events});
    for (uint32_t i = 1; i < node->counter_count; i++)
        gtally_summary_observe(&node->summaries[i], row->values[i - 1]);
    return GTALLY_OK;
}

/* A repeat that lacks the work did none of it, which for a count or a time is an observation. */
static void complete(gtally_outline_node *node, uint32_t repeats)
{
    for (uint32_t i = 0; i < node->counter_count; i++) {
        gtally_summary *summary = &node->summaries[i];
        if (summary->moments.count == 0 && !summary->missing)
            summary->missing = GTALLY_MISSING_NOT_APPLICABLE;
        if (summary->missing || !gtally_unit_adds_up(node->counters[i]->unit))
            continue;
        while (summary->moments.count < repeats)
            gtally_moments_add(&summary->moments, 0);
    }
}

static gtally_status add_repeat(gtally_outline *outline, uint32_t repeat, gtally_error *error)
{
    gtally_level_query query = {repeat, outline->sampling, GTALLY_ALL_FRAMES,
                                outline->folding.labels ? &outline->folding : NULL};
    const gtally_status status =
        outline->choice
            ? gtally_chosen_frames(outline->run, repeat, *outline->choice, &query.frames, error)
            : GTALLY_OK;
    outline->repeats++;
    return status == GTALLY_OK
               ? gtally_cached_levels(outline->cache, outline->run, &query, add_row, outline, error)
               : status;
}

gtally_status gtally_outline_run(gtally_run *run, gtally_sampling sampling, gtally_outline *outline,
                                 gtally_error *error)
{
    outline->run = run;
    outline->sampling = sampling;
    outline->root =
        gtally_map_obtain(&outline->nodes, (gtally_key){.text = "root"}, sizeof *outline->root);
    gtally_status status = outline->root ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK && gtally_run_describe(run)->label_count > FEWEST_TO_FOLD)
        status = gtally_fold_many_labels(run, FEWEST_TO_FOLD, &outline->folding, error);
    for (uint32_t i = 0; status == GTALLY_OK && i < gtally_run_describe(run)->repeat_count; i++) {
        if (gtally_run_repeat_counts(run, i))
            status = add_repeat(outline, i, error);
    }
    for (uint32_t i = 0; status == GTALLY_OK && i < gtally_run_describe(run)->repeat_count; i++) {
        if (gtally_run_repeat_counts(run, i))
            status = gtally_outline_zones(outline, i, error);
    }
    for (gtally_outline_node *node = outline->root;
         status == GTALLY_OK && (node = gtally_map_next(&outline->nodes, node));)
        complete(node,
                 gtally_is_zone_level(node->level) ? outline->zone_repeats : outline->repeats);
    return status;
}

void gtally_outline_release(gtally_outline *outline)
{
    gtally_map_clear(&outline->nodes);
    gtally_arena_release(&outline->arena);
    gtally_label_folding_release(&outline->folding);
}
