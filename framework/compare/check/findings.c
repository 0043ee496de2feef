#include "compare/check/findings.h"

#include "compare/check/added_work.h"
#include "compare/check/scope.h"

#include <math.h>

/* Engines draw with a stand-in while a pipeline compiles, so a little work changes pipelines from
 * run to run. Up to this share of the total, that is no rise. */
static const double most_moved_share = 0.005;

typedef struct application {
    gtally_judgement *judgement;
    const gtally_limit *limit;
    gtally_scope_of_limit scope;
    gtally_added_work added;
} application;

/* A count that the base is too old to have; or a
 * shader's figure that a target does not give, or that cannot have changed. */
static bool is_excused(const gtally_comparison *comparison, const gtally_limit_finding *finding)
{
    const gtally_item *item = finding->item;
    const gtally_measure *measure = finding->measure;
    const bool of_change = gtally_bounds_change(finding->bound);
    if (!finding->limit->optional)
        return false;
    if (of_change && !measure->recorded[GTALLY_BASE])
        return measure->repeatable;
    const gtally_missing missing = measure->sides[GTALLY_NEW].missing;
    return comparison->of_shaders && missing &&
           (!of_change || measure->sides[GTALLY_BASE].missing) &&
           (missing == GTALLY_MISSING_UNSUPPORTED || item->has_same_code || !item->parent);
}

/* Gives a finding its reason if numbers cannot decide it. */
static void find_obstacle(gtally_judgement *judgement, gtally_limit_finding *finding)
{
    static const char *const names[] = {"the base run", "the new run"};
    const bool of_change = gtally_bounds_change(finding->bound);
    const gtally_summary *sides = finding->measure->sides;
    int lacking = 0;
    for (int side = of_change ? GTALLY_BASE : GTALLY_NEW; side < GTALLY_SIDES; side++) {
        if (!sides[side].missing && !(sides[side].quality & GTALLY_UNRELIABLE))
            continue;
        lacking++;
        const char *cause = sides[side].missing
                                ? gtally_missing_text(sides[side].missing)
                                : "it is known to be wrong at times on this hardware or driver";
        finding->reason = gtally_arena_format(
            &judgement->remarks.arena, "%s in %s: %s",
            sides[side].missing ? "missing" : "unreliable",
            lacking == GTALLY_SIDES ? "both runs" : names[side],
            finding->measure->is_stutter ? "the run has no timed frames, or no calls" : cause);
    }
    const bool has_diverged = sides[GTALLY_BASE].missing == GTALLY_MISSING_DIVERGED ||
                              sides[GTALLY_NEW].missing == GTALLY_MISSING_DIVERGED;
    finding->ruling = GTALLY_INCONCLUSIVE;
    if (lacking && has_diverged)
        return;
    if (!lacking)
        finding->reason =
            of_change ? gtally_why_incomparable(finding->item, finding->measure) : NULL;
    else if (is_excused(judgement->comparison, finding))
        finding->ruling = GTALLY_SKIPPED;
    else if (!finding->limit->optional || lacking < (of_change ? GTALLY_SIDES : 1))
        finding->ruling = GTALLY_FAILED;
    else
        finding->reason = gtally_arena_format(&judgement->remarks.arena,
                                              "%s; leave the counter out with -c or -s",
                                              finding->reason ? finding->reason : "");
}

static bool has_share_of_total(const gtally_limit *limit, gtally_bound_kind bound)
{
    return limit->bounds[bound].amount.percent_of_total > 0 ||
           limit->rule_out.amount.percent_of_total > 0;
}

/* Parts that are each too small to matter may matter together, and so may those that lost their
 * partners when a label changed. */
static bool needs_all_labels(const gtally_limit *limit, gtally_bound_kind bound,
                             const gtally_item *item, const gtally_measure *measure)
{
    return gtally_bounds_change(bound) && !limit->exceptions.count &&
           (item->has_unmatched_part || (!measure->exact && has_share_of_total(limit, bound)));
}

/* A new zone may be around work that was there before, and the zone that holds it has both. Nothing
 * is known of a base that had no such zones at all. */
static bool only_looks_added(const gtally_limit *limit, const gtally_item *item)
{
    return gtally_is_zone_level(item->level) && !item->present[GTALLY_BASE] &&
           !limit->zones.count && (item->depth > 1 || !gtally_total_of(item)->present[GTALLY_BASE]);
}

/* Queries cannot nest or span a secondary, so some zones never have counts. */
static bool is_never_counted(const gtally_item *item, const gtally_measure *measure)
{
    const gtally_summary *sides = measure->sides;
    return gtally_is_zone_level(item->level) && !measure->is_zone_time &&
           sides[GTALLY_NEW].missing && sides[GTALLY_BASE].missing;
}

static bool applies(const gtally_limit *limit, gtally_bound_kind bound, const gtally_item *item,
                    const gtally_measure *measure)
{
    if (!limit->bounds[bound].text || !item->present[GTALLY_NEW] ||
        (item->in_all_labels && !needs_all_labels(limit, bound, item, measure)))
        return false;
    if (limit->optional && (is_never_counted(item, measure) ||
                            (!measure->recorded[GTALLY_BASE] && !measure->recorded[GTALLY_NEW])))
        return false;
    if (gtally_bounds_change(bound) && item->present[GTALLY_BASE])
        return gtally_measure_applies(measure);
    if (gtally_bounds_change(bound) &&
        (bound != GTALLY_MAX_INCREASE || !gtally_unit_adds_up(measure->unit) ||
         only_looks_added(limit, item)))
        return false;
    return measure->sides[GTALLY_NEW].missing != GTALLY_MISSING_NOT_APPLICABLE;
}

static gtally_status resolve_amount(const gtally_limit_finding *finding, const gtally_bound *bound,
                                    const char *key, double *number, gtally_error *error)
{
    const gtally_measure *measure = finding->measure;
    const gtally_amount *amount = &bound->amount;
    const gtally_quantity *absolute = &amount->absolute;
    if (!gtally_quantity_in_unit(absolute, measure->unit, number))
        return GTALLY_INI_FAIL(error, finding->limit, bound->line,
                               "%s: '%s' does not suit %s, whose unit is '%s'%s", key, bound->text,
                               measure->counter, measure->unit,
                               *absolute->unit == '%' ? "; max_increase takes a share" : "");
    /* Nobody means nanoseconds by "max_increase = 3". */
    if (!*absolute->unit && absolute->number != 0 && strcmp(measure->unit, "ns") == 0)
        return GTALLY_INI_FAIL(error, finding->limit, bound->line,
                               "%s: '%s' needs a unit for %s: add %sns, us, ms or s", key,
                               bound->text, measure->counter,
                               gtally_bounds_change(finding->bound) ? "%, " : "");
    *number += fabs(measure->sides[GTALLY_BASE].moments.mean) * amount->percent / 100;
    if (amount->percent_of_total > 0)
        *number = fmax(*number, fabs(finding->whole) * amount->percent_of_total / 100);
    return GTALLY_OK;
}

static bool may_have_moved(const application *apply, const gtally_limit_finding *finding,
                           uint32_t place)
{
    const gtally_item *item = finding->item;
    if (finding->bound != GTALLY_MAX_INCREASE || item->level != GTALLY_BY_PIPELINE ||
        !finding->measure->repeatable || apply->limit->pipelines.count ||
        apply->judgement->comparison->of_shaders)
        return false;
    const gtally_measure *parent = &item->parent->measures[place];
    return gtally_measure_has_both(parent) && gtally_unit_counts_work(parent->unit) &&
           parent->sides[GTALLY_NEW].moments.mean <= parent->sides[GTALLY_BASE].moments.mean;
}

static gtally_status set_thresholds(const application *apply, gtally_limit_finding *finding,
                                    uint32_t place, gtally_error *error)
{
    const gtally_limit *limit = apply->limit;
    finding->whole = gtally_base_total(finding->item, place);
    gtally_status status =
        resolve_amount(finding, &limit->bounds[finding->bound], gtally_bound_name(finding->bound),
                       &finding->threshold, error);
    const double moved = most_moved_share * finding->whole;
    const bool moves = may_have_moved(apply, finding, place);
    finding->may_have_moved = moves && moved > finding->threshold;
    if (finding->may_have_moved)
        finding->threshold = moved;
    finding->to_rule_out = finding->threshold;
    if (status == GTALLY_OK && limit->rule_out.text && gtally_bounds_change(finding->bound))
        status =
            resolve_amount(finding, &limit->rule_out, "rule_out", &finding->to_rule_out, error);
    finding->to_rule_out = fmax(finding->to_rule_out, finding->threshold);
    /* Where the sum never varies, noise in a part costs the whole nothing. */
    if (moves && finding->item->parent->measures[place].exact)
        finding->to_rule_out = INFINITY;
    return status;
}

/* Work with equal counters is one comparison, under its most particular name. */
static bool is_covered_below(const gtally_limit *limit, const gtally_item *item)
{
    while ((item = item->only_child)) {
        if (gtally_limit_covers_work(limit, item))
            return true;
    }
    return false;
}

static gtally_status apply_to_measure(application *apply, const gtally_item *item, uint32_t place,
                                      gtally_error *error)
{
    const gtally_limit *limit = apply->limit;
    const gtally_measure *measure = &item->measures[place];
    for (int kind = 0; kind < GTALLY_BOUND_KINDS; kind++) {
        gtally_limit_finding finding = {limit, item, measure, .bound = (gtally_bound_kind)kind};
        if (!applies(limit, finding.bound, item, measure))
            continue;
        if (finding.bound == GTALLY_MAX_INCREASE && !item->present[GTALLY_BASE])
            finding.measure = gtally_measure_added_work(&apply->added, item, place);
        const gtally_status status = finding.measure ? set_thresholds(apply, &finding, place, error)
                                                     : GTALLY_FAIL_MEMORY(error);
        if (status != GTALLY_OK)
            return status;
        gtally_scope_use(&apply->scope, item, measure);
        if (!measure->is_stutter && is_covered_below(limit, item))
            continue;
        find_obstacle(apply->judgement, &finding);
        gtally_add_finding(apply->judgement, finding);
    }
    return GTALLY_OK;
}

static gtally_status apply_to_items(application *apply, gtally_item *const *items, size_t count,
                                    gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < count; i++) {
        if (!gtally_limit_covers_work(apply->limit, items[i]))
            continue;
        for (uint32_t place = 0; status == GTALLY_OK && place < items[i]->measure_count; place++) {
            if (gtally_limit_covers_counter(apply->limit, &items[i]->measures[place]))
                status = apply_to_measure(apply, items[i], place, error);
        }
    }
    return status;
}

gtally_status gtally_apply_limit(gtally_judgement *judgement, const gtally_limit *limit,
                                 gtally_error *error)
{
    const gtally_comparison *comparison = judgement->comparison;
    gtally_arena *arena = &judgement->remarks.arena;
    application apply = {judgement, limit, .added = {comparison, limit, .arena = arena}};
    if (!gtally_scope_init(&apply.scope, limit, arena))
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status =
        apply_to_items(&apply, comparison->items.items, comparison->items.count, error);
    if (status == GTALLY_OK)
        status = apply_to_items(&apply, comparison->other_sums.items, comparison->other_sums.count,
                                error);
    gtally_added_work_release(&apply.added);
    gtally_phrase reason;
    if (!limit->optional && gtally_scope_has_idle_pattern(&apply.scope, comparison, &reason))
        gtally_add_fault(judgement, limit, GTALLY_FAILED, reason);
    return status;
}
