#include "compare/check/judgement.h"

#include "compare/check/scope.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const char *gtally_ruling_name(gtally_ruling ruling)
{
    static const char *const names[] = {"skipped", "passed", "inconclusive", "failed"};
    return names[ruling];
}

/* The remarks' arena holds the reasons, and remembers a failed allocation. */
static void add(gtally_judgement *judgement, gtally_limit_finding finding)
{
    finding.arrival = judgement->findings.count;
    if (!GTALLY_APPEND(&judgement->findings, finding))
        judgement->remarks.arena.failed = true;
}

static void add_fault(gtally_judgement *judgement, const gtally_limit *limit, gtally_phrase reason)
{
    add(judgement, (gtally_limit_finding){
                       .limit = limit,
                       .ruling = GTALLY_FAILED,
                       .reason = gtally_arena_text(&judgement->remarks.arena, reason.text)});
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
        finding->reason = gtally_arena_format(
            &judgement->remarks.arena, "%s in %s: %s",
            sides[side].missing ? "missing" : "unreliable",
            lacking == GTALLY_SIDES ? "both runs" : names[side],
            sides[side].missing ? gtally_missing_text(sides[side].missing)
                                : "it is known to be wrong at times on this hardware or driver");
    }
    const bool excused = finding->limit->optional && lacking == (of_change ? GTALLY_SIDES : 1);
    finding->ruling = excused ? GTALLY_SKIPPED : GTALLY_FAILED;
    if (lacking)
        return;
    finding->ruling = GTALLY_INCONCLUSIVE;
    if (of_change)
        finding->reason = gtally_why_incomparable(finding->item, finding->measure);
}

static bool applies(gtally_bound_kind bound, const gtally_item *item, const gtally_measure *measure)
{
    if (!gtally_bounds_change(bound))
        return item->present[GTALLY_NEW] &&
               measure->sides[GTALLY_NEW].missing != GTALLY_MISSING_NOT_APPLICABLE;
    return item->present[GTALLY_BASE] && item->present[GTALLY_NEW] &&
           gtally_measure_applies(measure);
}

static gtally_status set_threshold(gtally_limit_finding *finding, gtally_error *error)
{
    const gtally_measure *measure = finding->measure;
    const gtally_bound *bound = &finding->limit->bounds[finding->bound];
    const gtally_quantity *absolute = &bound->amount.absolute;
    if (!gtally_quantity_in_unit(absolute, measure->unit, &finding->threshold))
        return GTALLY_INI_FAIL(
            error, finding->limit, bound->line, "%s: '%s' does not suit %s, whose unit is '%s'%s",
            gtally_bound_name(finding->bound), bound->text, measure->counter, measure->unit,
            *absolute->unit == '%' ? "; max_increase takes a share" : "");
    /* Nobody means nanoseconds by "max_increase = 3". */
    if (!*absolute->unit && absolute->number != 0 && strcmp(measure->unit, "ns") == 0)
        return GTALLY_INI_FAIL(error, finding->limit, bound->line,
                               "%s: '%s' needs a unit for %s: add %sns, us, ms or s",
                               gtally_bound_name(finding->bound), bound->text, measure->counter,
                               gtally_bounds_change(finding->bound) ? "%, " : "");
    finding->threshold +=
        fabs(measure->sides[GTALLY_BASE].moments.mean) * bound->amount.percent / 100;
    return GTALLY_OK;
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

static gtally_status apply_to_item(gtally_judgement *judgement, gtally_scope_of_limit *scope,
                                   const gtally_item *item, gtally_error *error)
{
    const gtally_limit *limit = scope->limit;
    const bool repeated = is_covered_below(limit, item);
    for (uint32_t i = 0; i < item->measure_count; i++) {
        const gtally_measure *measure = &item->measures[i];
        if (!gtally_limit_covers_counter(limit, measure))
            continue;
        for (int kind = 0; kind < GTALLY_BOUND_KINDS; kind++) {
            gtally_limit_finding finding = {limit, item, measure, .bound = (gtally_bound_kind)kind};
            if (!limit->bounds[kind].text || !applies(finding.bound, item, measure))
                continue;
            const gtally_status status = set_threshold(&finding, error);
            if (status != GTALLY_OK)
                return status;
            gtally_scope_use(scope, item, measure);
            if (repeated)
                continue;
            find_obstacle(judgement, &finding);
            add(judgement, finding);
        }
    }
    return GTALLY_OK;
}

static gtally_status apply_limit(gtally_judgement *judgement, const gtally_limit *limit,
                                 gtally_error *error)
{
    const gtally_comparison *comparison = judgement->comparison;
    gtally_scope_of_limit scope;
    if (!gtally_scope_init(&scope, limit, &judgement->remarks.arena))
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < comparison->items.count; i++) {
        if (gtally_limit_covers_work(limit, comparison->items.items[i]))
            status = apply_to_item(judgement, &scope, comparison->items.items[i], error);
    }
    gtally_phrase reason;
    if (!limit->optional && gtally_scope_has_idle_pattern(&scope, comparison, &reason))
        add_fault(judgement, limit, reason);
    return status;
}

/* It fails if the whole interval is beyond the threshold, and passes if none of it is. */
static void decide(gtally_family *family, gtally_limit_finding *finding)
{
    const gtally_measure *measure = finding->measure;
    const bool of_change = gtally_bounds_change(finding->bound);
    const gtally_moments *base = of_change ? &measure->sides[GTALLY_BASE].moments : NULL;
    const gtally_moments *changed = &measure->sides[GTALLY_NEW].moments;
    const double percent = finding->limit->bounds[finding->bound].amount.percent;
    const double weight = 1 + (finding->bound == GTALLY_MAX_INCREASE ? percent / 100 : 0);
    gtally_estimate *estimate = &finding->estimate;
    *estimate = gtally_estimate_measure(family, measure, of_change, weight);

    const double direction =
        finding->bound == GTALLY_MAX_INCREASE || finding->bound == GTALLY_MAX_VALUE ? 1 : -1;
    const double excess =
        direction * estimate->value - (of_change ? 1 : direction) * finding->threshold;
    finding->detectable = estimate->detectable + (of_change ? finding->threshold : 0);
    if (estimate->bounded && excess - estimate->margin > 0)
        finding->ruling = GTALLY_FAILED;
    else if (estimate->bounded && excess + estimate->margin <= 0)
        finding->ruling = GTALLY_PASSED;
    else
        finding->runs_needed = gtally_runs_needed(family, base, changed, weight, fabs(excess));
}

static void decide_all(gtally_judgement *judgement)
{
    gtally_limit_finding *findings = judgement->findings.items;
    uint64_t intervals = 0;
    for (size_t i = 0; i < judgement->findings.count; i++)
        intervals += !findings[i].reason && !findings[i].measure->exact;
    gtally_family family;
    gtally_family_init(&family, intervals);
    for (size_t i = 0; i < judgement->findings.count; i++) {
        gtally_limit_finding *finding = &findings[i];
        if (finding->reason)
            continue;
        decide(&family, finding);
        const int side = gtally_bounds_change(finding->bound) ? GTALLY_BASE : GTALLY_NEW;
        gtally_remarks_observe(&judgement->remarks, finding->measure, &finding->estimate,
                               finding->measure->sides[side].moments.mean, finding->detectable);
        if (finding->runs_needed <= GTALLY_MOST_RUNS)
            judgement->runs_needed = MAX(judgement->runs_needed, finding->runs_needed);
    }
}

static void judge_runs(gtally_judgement *judgement)
{
    bool any_compared = false;
    for (size_t i = 0; i < judgement->findings.count; i++)
        any_compared |= judgement->findings.items[i].ruling != GTALLY_SKIPPED;
    if (!any_compared)
        add_fault(judgement, NULL,
                  (gtally_phrase){"no limit found anything to compare in these runs"});
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_run_facts *facts = gtally_run_describe(judgement->comparison->runs[side]);
        if (!facts->complete)
            add_fault(judgement, NULL,
                      gtally_phrase_of("%s is incomplete, so it can pass no check", facts->name));
    }
}

static int by_weight(const void *left, const void *right)
{
    const gtally_limit_finding *a = left;
    const gtally_limit_finding *b = right;
    if (a->ruling != b->ruling)
        return a->ruling > b->ruling ? -1 : 1;
    const uint32_t depths[] = {a->item ? a->item->depth : UINT32_MAX,
                               b->item ? b->item->depth : UINT32_MAX};
    if (a->ruling == GTALLY_FAILED && depths[0] != depths[1])
        return depths[0] > depths[1] ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

gtally_status gtally_judge(const gtally_comparison *comparison, const gtally_limits *limits,
                           gtally_judgement *judgement, gtally_error *error)
{
    judgement->comparison = comparison;
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < limits->list.count; i++)
        status = apply_limit(judgement, &limits->list.items[i], error);
    if (status != GTALLY_OK)
        return status;
    judge_runs(judgement);
    if (judgement->remarks.arena.failed || !judgement->findings.items)
        return GTALLY_FAIL_MEMORY(error);
    decide_all(judgement);
    qsort(judgement->findings.items, judgement->findings.count, sizeof(gtally_limit_finding),
          by_weight);
    judgement->ruling = judgement->findings.items[0].ruling;
    for (size_t i = 0; i < judgement->findings.count; i++)
        judgement->counts[judgement->findings.items[i].ruling]++;
    return gtally_remarks_write(&judgement->remarks, comparison, error);
}

void gtally_judgement_release(gtally_judgement *judgement)
{
    free(judgement->findings.items);
    gtally_remarks_release(&judgement->remarks);
}
