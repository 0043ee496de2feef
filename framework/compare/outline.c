#include "compare/outline.h"

#include "run/aggregate/groups.h"
#include "util/error.h"

static const char unlabelled[] = "(no label)";

/* The ids tell the levels apart: only a pipeline's or a kind's node has either. */
static gtally_outline_node *obtain(gtally_outline *outline, gtally_group_id id)
{
    const gtally_plan *plan = gtally_run_plan(outline->run, id.plan);
    gtally_outline_node *node = gtally_map_obtain(
        &outline->nodes, gtally_group_key(id),
        sizeof *node + (gtally_plan_counter_count(plan) + 1) * sizeof *node->summaries);
    if (!node || node->plan)
        return node;

    const gtally_run_label *label = gtally_run_label_at(outline->run, id.label);
    gtally_outline_node *parent = outline->root;
    *node = (gtally_outline_node){GTALLY_BY_TOTAL, plan, id.label,
                                  .name = gtally_plan_adapter(plan)->name};
    if (id.pipeline || id.kind) {
        node->level = id.kind == unlabelled ? GTALLY_BY_LABEL : GTALLY_BY_PIPELINE;
        node->pipeline = id.pipeline ? gtally_run_pipeline_at(outline->run, id.pipeline) : NULL;
        node->name = node->pipeline ? node->pipeline->name : id.kind;
        parent = obtain(outline, (gtally_group_id){.plan = id.plan, .label = id.label});
    } else if (id.label) {
        node->level = GTALLY_BY_LABEL;
        node->name = label->name;
        parent = obtain(outline, (gtally_group_id){.plan = id.plan, .label = label->parent});
    }
    if (!parent)
        return NULL;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
    parent->last_child = node;
    return node;
}

static void observe(gtally_summary *summary, gtally_value value)
{
    summary->quality |= value.quality & ~GTALLY_PARTIAL;
    if (!value.missing)
        gtally_moments_add(&summary->moments, value.number);
    else if (value.missing != GTALLY_MISSING_NOT_APPLICABLE && !summary->missing)
        summary->missing = value.missing;
}

static gtally_status add_row(void *user_data, gtally_grouping level, const gtally_row *row,
                             gtally_error *error)
{
    gtally_outline *outline = user_data;
    const gtally_work *work = &row->work;
    gtally_group_id id = {work->plan, work->label, work->pipeline, work->kind};
    if (level == GTALLY_BY_LABEL && !work->label) {
        /* Where there are pipelines, they stand for the unlabelled work. */
        if (gtally_tells_pipelines_apart(outline->sampling))
            return GTALLY_OK;
        id.kind = unlabelled;
    }
    if (work->events == 0)
        return GTALLY_OK;
    gtally_outline_node *node = obtain(outline, id);
    if (!node)
        return GTALLY_FAIL_MEMORY(error);
    observe(&node->summaries[0], (gtally_value){.number = (double)work->events});
    for (uint32_t i = 0; i < gtally_plan_counter_count(node->plan); i++)
        observe(&node->summaries[i + 1], row->values[i]);
    return GTALLY_OK;
}

/* A repeat that lacks the work did none of it, which for a count or a time is an observation. */
static void complete(gtally_outline_node *node, uint32_t repeats)
{
    for (uint32_t i = 0; i <= gtally_plan_counter_count(node->plan); i++) {
        gtally_summary *summary = &node->summaries[i];
        if (summary->moments.count == 0 && !summary->missing)
            summary->missing = GTALLY_MISSING_NOT_APPLICABLE;
        if (summary->missing ||
            (i > 0 && !gtally_unit_adds_up(gtally_plan_counter(node->plan, i - 1)->unit)))
            continue;
        while (summary->moments.count < repeats)
            gtally_moments_add(&summary->moments, 0);
    }
}

gtally_status gtally_outline_run(gtally_run *run, gtally_sampling sampling, gtally_outline *outline,
                                 gtally_error *error)
{
    outline->run = run;
    outline->sampling = sampling;
    outline->root =
        gtally_map_obtain(&outline->nodes, (gtally_key){.text = "root"}, sizeof *outline->root);
    gtally_status status = outline->root ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; status == GTALLY_OK && i < gtally_run_describe(run)->repeat_count; i++) {
        if (!gtally_run_repeat_counts(run, i))
            continue;
        outline->repeats++;
        status = gtally_run_levels(run, i, sampling, add_row, outline, error);
    }
    for (gtally_outline_node *node = outline->root;
         status == GTALLY_OK && (node = gtally_map_next(&outline->nodes, node));)
        complete(node, outline->repeats);
    return status;
}

void gtally_outline_release(gtally_outline *outline)
{
    gtally_map_clear(&outline->nodes);
}
