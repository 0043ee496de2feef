#include "compare/comparison.h"

#include "compare/cautions.h"
#include "compare/matching.h"
#include "records/timing.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ABSENT = -1 };

/* A counter of either of two matched adapters, and where their nodes have its summary. */
typedef struct paired_counter {
    const gtally_counter *counter;
    int places[GTALLY_SIDES];
    bool repeatable;
    bool recorded[GTALLY_SIDES];
} paired_counter;

typedef struct builder {
    gtally_comparison *comparison;
    GTALLY_ARRAY(paired_counter) counters; /* of the adapters being built */
    uint32_t totals[GTALLY_BY_ZONE];       /* by level */
} builder;

typedef struct node_pair {
    gtally_outline_node *sides[GTALLY_SIDES]; /* one may be NULL */
} node_pair;

bool gtally_unit_counts_work(const char *unit)
{
    return unit && (strcmp(unit, "count") == 0 || strcmp(unit, "bytes") == 0);
}

bool gtally_unit_adds_up(const char *unit)
{
    return gtally_unit_counts_work(unit) || (unit && strcmp(unit, "ns") == 0);
}

static paired_counter *find_counter(const builder *build, const char *name)
{
    for (size_t i = 1; i < build->counters.count; i++) {
        if (gtally_same_name(build->counters.items[i].counter->name, name))
            return &build->counters.items[i];
    }
    return NULL;
}

static const gtally_counter *counter_at(const gtally_outline_node *node, int place)
{
    return place == ABSENT || (uint32_t)place >= node->counter_count ? NULL : node->counters[place];
}

static bool pair_counters(builder *build, node_pair totals)
{
    const gtally_counter *count = totals.sides[totals.sides[GTALLY_NEW] != NULL]->counters[0];
    build->counters.count = 0;
    bool ok = GTALLY_APPEND(&build->counters, (paired_counter){count, {0, 0}, true, {true, true}});
    for (int side = GTALLY_NEW; side >= GTALLY_BASE; side--) {
        const gtally_counter *counter;
        for (int place = 1;
             ok && totals.sides[side] && (counter = counter_at(totals.sides[side], place));
             place++) {
            paired_counter *paired = find_counter(build, counter->name);
            paired_counter made = {counter, {ABSENT, ABSENT}, .repeatable = true};
            paired = paired ? paired : &made;
            paired->places[side] = place;
            paired->recorded[side] = counter->unavailable != GTALLY_MISSING_NOT_SAMPLED;
            paired->repeatable &= counter->repeatable != 0;
            ok = paired != &made || GTALLY_APPEND(&build->counters, made);
        }
    }
    gtally_outline_node *base = totals.sides[GTALLY_BASE];
    gtally_outline_node *changed = totals.sides[GTALLY_NEW];
    if (!ok || !base || !changed)
        return ok;
    if (base->plan && changed->plan)
        gtally_caution_of_adapters(build->comparison, base->plan, changed->plan);
    for (size_t i = 1; i < build->counters.count; i++) {
        const int *places = build->counters.items[i].places;
        gtally_caution_of_counters(build->comparison, counter_at(base, places[GTALLY_BASE]),
                                   counter_at(changed, places[GTALLY_NEW]));
    }
    return true;
}

static gtally_measure measure_of(const builder *build, const paired_counter *paired, node_pair pair)
{
    const char *unit = paired->counter->unit ? paired->counter->unit : "";
    gtally_measure measure = {paired->counter->name, unit, .repeatable = paired->repeatable,
                              .exact = paired->repeatable,
                              .sides = {{.missing = GTALLY_MISSING_NOT_APPLICABLE},
                                        {.missing = GTALLY_MISSING_NOT_APPLICABLE}}};
    for (int side = 0; side < GTALLY_SIDES; side++) {
        gtally_summary *summary = &measure.sides[side];
        measure.recorded[side] = paired->recorded[side];
        if (pair.sides[side] && paired->places[side] == ABSENT)
            summary->missing = GTALLY_MISSING_NOT_SAMPLED;
        else if (pair.sides[side])
            *summary = pair.sides[side]->summaries[paired->places[side]];
        measure.exact &= summary->moments.squares == 0 && !(summary->quality & GTALLY_ESTIMATED);
    }
    /* A label that only copied, and now dispatches too, had no invocations before. */
    for (int side = 0; side < GTALLY_SIDES; side++) {
        if (pair.sides[side] && measure.sides[side].missing == GTALLY_MISSING_NOT_APPLICABLE &&
            !measure.sides[!side].missing && gtally_unit_adds_up(unit))
            measure.sides[side] =
                (gtally_summary){.moments = {.count = build->comparison->repeats[side]}};
    }
    return measure;
}

static void name_item(gtally_comparison *comparison, gtally_item *item, node_pair pair)
{
    const gtally_outline_node *base = pair.sides[GTALLY_BASE];
    const gtally_outline_node *node = pair.sides[GTALLY_NEW] ? pair.sides[GTALLY_NEW] : base;
    item->level = node->level;
    item->name = node->name;
    item->adapter = node->adapter;
    item->label = item->parent ? item->parent->label : "";
    item->on_cpu = !node->plan || gtally_runs_on_cpu(node->plan);
    if ((node->level == GTALLY_BY_LABEL || gtally_is_zone_level(node->level)) && node->label) {
        /* A folded label's name goes with its outline. */
        item->name = gtally_arena_text(&comparison->arena, node->name);
        item->label = gtally_arena_format(&comparison->arena, "%s%s%s", item->label,
                                          item->depth > 1 ? "/" : "", node->name);
    }
    if (node->level == GTALLY_BY_PIPELINE && !node->pipeline)
        item->name = gtally_arena_format(&comparison->arena, "(%s)", node->name);
    for (int i = 0; i < GTALLY_SIDES; i++) {
        if (pair.sides[i] && pair.sides[i]->pipeline)
            item->stored_names[i] = pair.sides[i]->pipeline->stored_name;
    }
    if (!base || base == node)
        return;
    item->former_name = strcmp(base->name, node->name) != 0 ? base->name : NULL;
    item->shader_changed = node->pipeline && base->pipeline &&
                           strcmp(base->pipeline->hash, node->pipeline->hash) != 0 &&
                           strcmp(base->pipeline->cached_hash, node->pipeline->cached_hash) != 0;
    item->has_same_code = node->pipeline && base->pipeline && !item->shader_changed &&
                          strtoull(node->pipeline->hash, NULL, 16) != 0;
    item->adapters_differ =
        base->plan && node->plan && !gtally_same_adapter_model(base->plan, node->plan);
}

/* Each side that has the parent has this child and no other. Under label sampling the parent may
 * have work of its own as well, which the number of events shows. A zone always may. */
static bool is_alone(node_pair parents, node_pair pair)
{
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_outline_node *parent = parents.sides[side];
        if (parent && gtally_is_zone_level(parent->level) && parent->label)
            return false;
        if (parent && (!pair.sides[side] || parent->summaries[0].moments.mean !=
                                                pair.sides[side]->summaries[0].moments.mean))
            return false;
    }
    return true;
}

/* NULL when memory runs out. */
static gtally_item *make_item(builder *build, const gtally_item *parent, node_pair pair)
{
    gtally_comparison *comparison = build->comparison;
    gtally_item *item = GTALLY_ARENA_NEW(&comparison->arena, gtally_item, 1);
    gtally_measure *measures =
        GTALLY_ARENA_NEW(&comparison->arena, gtally_measure, build->counters.count);
    if (!item || !measures)
        return NULL;
    *item = (gtally_item){
        .parent = parent,
        .depth = parent ? parent->depth + 1 : 0,
        .present = {pair.sides[GTALLY_BASE] != NULL, pair.sides[GTALLY_NEW] != NULL},
        .measures = measures,
        .measure_count = (uint32_t)build->counters.count,
    };
    name_item(comparison, item, pair);
    for (uint32_t i = 0; i < item->measure_count; i++)
        measures[i] = measure_of(build, &build->counters.items[i], pair);
    if (gtally_is_zone_level(item->level))
        measures[gtally_item_time(item) - measures].is_zone_time = true;
    return comparison->arena.failed ? NULL : item;
}

typedef bool (*pair_adder)(builder *build, gtally_item *parent, node_pair parents, node_pair pair);

/* In the new run's order, and then what was removed. */
static bool add_children(builder *build, gtally_item *parent, node_pair parents, pair_adder add)
{
    gtally_outline_node *base = parents.sides[GTALLY_BASE];
    gtally_outline_node *changed = parents.sides[GTALLY_NEW];
    bool ok = !base || !changed || gtally_match_children(base, changed);
    for (gtally_outline_node *node = changed ? changed->first_child : NULL; ok && node;
         node = node->next)
        ok = add(build, parent, parents, (node_pair){{node->partner, node}});
    for (gtally_outline_node *node = base ? base->first_child : NULL; ok && node; node = node->next)
        ok = node->partner || add(build, parent, parents, (node_pair){{node, NULL}});
    return ok;
}

static bool add_in_all_labels(builder *build, gtally_item *total, node_pair parents, node_pair pair)
{
    (void)parents;
    bool is_spread = false;
    bool has_unmatched_part = false;
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_outline_node *node = pair.sides[side];
        is_spread |= node && node->label_count > 1;
        has_unmatched_part |= node && pair.sides[!side] && node->has_unmatched_part;
    }
    if (!is_spread && !has_unmatched_part)
        return true;
    gtally_item *item = make_item(build, total, pair);
    if (!item)
        return false;
    item->in_all_labels = true;
    item->has_unmatched_part = has_unmatched_part;
    return GTALLY_APPEND(&build->comparison->other_sums, item);
}

static bool add_other_sums(builder *build, gtally_item *total, node_pair totals)
{
    node_pair unlabelled = {0};
    node_pair pipelines = {0};
    bool has_labels = false;
    for (int side = 0; side < GTALLY_SIDES; side++) {
        if (!totals.sides[side])
            continue;
        unlabelled.sides[side] = totals.sides[side]->unlabelled;
        pipelines.sides[side] = totals.sides[side]->in_all_labels;
        has_labels |= gtally_run_describe(build->comparison->runs[side])->label_count > 1;
    }
    if (has_labels && (unlabelled.sides[GTALLY_BASE] || unlabelled.sides[GTALLY_NEW])) {
        gtally_item *item = make_item(build, total, unlabelled);
        if (!item || !GTALLY_APPEND(&build->comparison->other_sums, item))
            return false;
    }
    return add_children(build, total, pipelines, add_in_all_labels);
}

/* An adapter may have a total of events and one of zones. */
static void count_total(builder *build, const gtally_item *total)
{
    gtally_comparison *comparison = build->comparison;
    comparison->has_events |= total->level == GTALLY_BY_TOTAL;
    const uint32_t count = ++build->totals[total->level];
    comparison->adapter_count = MAX(comparison->adapter_count, count);
}

static bool add_item(builder *build, gtally_item *parent, node_pair parents, node_pair pair)
{
    gtally_comparison *comparison = build->comparison;
    if (!parent && !pair_counters(build, pair))
        return false;
    gtally_item *item = make_item(build, parent, pair);
    if (!item || !GTALLY_APPEND(&comparison->items, item))
        return false;
    if (!parent)
        count_total(build, item);
    else if (is_alone(parents, pair))
        parent->only_child = item;
    for (int side = 0; item->level == GTALLY_BY_PIPELINE && side < GTALLY_SIDES; side++) {
        if (pair.sides[side] && !pair.sides[!side])
            pair.sides[side]->in_all_labels->has_unmatched_part = true;
    }
    return add_children(build, item, pair, add_item) &&
           (parent || add_other_sums(build, item, pair));
}

static gtally_status summarize_figure(const gtally_comparison *comparison, int side,
                                      const gtally_stutter_figure *figure, gtally_summary *summary,
                                      gtally_error *error)
{
    const gtally_run *run = comparison->runs[side];
    for (uint32_t i = 0; i < gtally_run_describe(run)->repeat_count; i++) {
        if (!gtally_run_repeat_counts(run, i))
            continue;
        gtally_frame_range frames;
        gtally_value value;
        gtally_status status =
            gtally_chosen_frames(run, i, comparison->alignment.choice, &frames, error);
        if (status == GTALLY_OK)
            status = gtally_run_stutter(run, i, frames, figure, &value, error);
        if (status != GTALLY_OK)
            return status;
        gtally_summary_observe(summary, value);
    }
    return GTALLY_OK;
}

static gtally_status add_figure(gtally_comparison *comparison, const gtally_stutter_figure *figure,
                                gtally_error *error)
{
    gtally_item *total = comparison->items.items[0];
    gtally_measure *measures =
        GTALLY_ARENA_NEW(&comparison->arena, gtally_measure, total->measure_count + 1);
    if (!measures)
        return GTALLY_FAIL_MEMORY(error);
    gtally_measure *measure =
        mempcpy(measures, total->measures, total->measure_count++ * sizeof *measures);
    total->measures = measures;
    *measure = (gtally_measure){figure->name, "ns", .is_stutter = true, .recorded = {true, true}};
    gtally_status status = GTALLY_OK;
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = summarize_figure(comparison, side, figure, &measure->sides[side], error);
    return status;
}

gtally_status gtally_compare_runs(gtally_run *const runs[GTALLY_SIDES],
                                  const gtally_comparison_params *params,
                                  gtally_comparison *comparison, gtally_error *error)
{
    *comparison =
        (gtally_comparison){.runs = {runs[GTALLY_BASE], runs[GTALLY_NEW]},
                            .of_shaders = gtally_run_describe(runs[GTALLY_NEW])->is_of_shaders};
    const gtally_sampling sampling = MAX(gtally_run_describe(runs[GTALLY_BASE])->sampling,
                                         gtally_run_describe(runs[GTALLY_NEW])->sampling);
    gtally_outline outlines[GTALLY_SIDES] = {{0}};
    node_pair roots = {0};
    gtally_status status = gtally_align_runs(runs, params->frames, &comparison->alignment, error);
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++) {
        outlines[side].choice = &comparison->alignment.choice;
        outlines[side].cache = params->caches ? &params->caches[side] : NULL;
        status = gtally_outline_run(runs[side], sampling, &outlines[side], error);
        comparison->repeats[side] = outlines[side].repeats;
        comparison->has_diverged |= gtally_run_describe(runs[side])->first_divergence ||
                                    (params->caches && params->caches[side].has_diverged);
        roots.sides[side] = outlines[side].root;
    }
    builder build = {.comparison = comparison};
    if (status == GTALLY_OK && !add_children(&build, NULL, roots, add_item))
        status = GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; status == GTALLY_OK && comparison->items.count && i < params->figure_count;
         i++)
        status = add_figure(comparison, &params->figures[i], error);
    if (status == GTALLY_OK)
        gtally_caution_of_runs(comparison, params->of_two_commands);
    free(build.counters.items);
    for (int side = 0; side < GTALLY_SIDES; side++)
        gtally_outline_release(&outlines[side]);
    return status == GTALLY_OK && comparison->arena.failed ? GTALLY_FAIL_MEMORY(error) : status;
}

void gtally_comparison_release(gtally_comparison *comparison)
{
    free(comparison->items.items);
    free(comparison->other_sums.items);
    free(comparison->cautions.items);
    gtally_arena_release(&comparison->arena);
    *comparison = (gtally_comparison){0};
}

const char *gtally_side_name(int side)
{
    return side == GTALLY_BASE ? "base" : "new";
}

const gtally_measure *gtally_item_time(const gtally_item *item)
{
    for (uint32_t i = 0; i < item->measure_count; i++) {
        if (gtally_same_name(item->measures[i].counter,
                             item->level == GTALLY_BY_CPU_ZONE ? GTALLY_CPU_ZONE_TIME : "gpu.time"))
            return &item->measures[i];
    }
    return NULL;
}

const gtally_item *gtally_total_of(const gtally_item *item)
{
    while (item->parent)
        item = item->parent;
    return item;
}

double gtally_base_total(const gtally_item *item, uint32_t place)
{
    const gtally_summary *total = &gtally_total_of(item)->measures[place].sides[GTALLY_BASE];
    return total->missing ? 0 : total->moments.mean;
}

void gtally_summary_observe(gtally_summary *summary, gtally_value value)
{
    summary->quality |= value.quality & ~GTALLY_PARTIAL;
    if (!value.missing)
        gtally_moments_add(&summary->moments, value.number);
    else if (value.missing != GTALLY_MISSING_NOT_APPLICABLE && !summary->missing)
        summary->missing = value.missing;
}

gtally_value gtally_summary_value(const gtally_summary *summary)
{
    return (gtally_value){summary->moments.mean, summary->missing, summary->quality};
}

bool gtally_measure_applies(const gtally_measure *measure)
{
    return measure->sides[GTALLY_BASE].missing != GTALLY_MISSING_NOT_APPLICABLE ||
           measure->sides[GTALLY_NEW].missing != GTALLY_MISSING_NOT_APPLICABLE;
}

bool gtally_measure_has_both(const gtally_measure *measure)
{
    return !measure->sides[GTALLY_BASE].missing && !measure->sides[GTALLY_NEW].missing;
}

const char *gtally_why_incomparable(const gtally_item *item, const gtally_measure *measure)
{
    if (measure->repeatable)
        return NULL;
    if (item->adapters_differ)
        return "the adapters differ";
    const gtally_quality unlike =
        measure->sides[GTALLY_BASE].quality ^ measure->sides[GTALLY_NEW].quality;
    return unlike & GTALLY_INFLATED ? "one time is inflated and the other clean" : NULL;
}
