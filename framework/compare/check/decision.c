#include "compare/check/decision.h"

#include "compare/noise.h"

#include <math.h>
#include <sys/param.h>

/* Where rows are judged by what they cost the whole, the noise of a smaller one says little. */
static const double least_telling_share = 0.1;

typedef struct decider {
    gtally_family failing;
    /* A pass needs every row to pass, so their intervals need not widen with their number. */
    gtally_family passing;
} decider;

static double direction_of(gtally_bound_kind bound)
{
    return bound == GTALLY_MAX_INCREASE || bound == GTALLY_MAX_VALUE ? 1 : -1;
}

static void decide(decider *decide_by, gtally_limit_finding *finding)
{
    const gtally_measure *measure = finding->measure;
    const bool of_change = gtally_bounds_change(finding->bound);
    const gtally_moments *base = of_change ? &measure->sides[GTALLY_BASE].moments : NULL;
    const gtally_moments *changed = &measure->sides[GTALLY_NEW].moments;
    const double percent = finding->limit->bounds[finding->bound].amount.percent;
    const double weight = 1 + (finding->bound == GTALLY_MAX_INCREASE ? percent / 100 : 0);
    gtally_estimate *estimate = &finding->estimate;
    *estimate = gtally_estimate_measure(&decide_by->failing, measure, of_change, weight);
    const gtally_estimate passing =
        gtally_estimate_measure(&decide_by->passing, measure, of_change, weight);

    const double direction = direction_of(finding->bound);
    const double excess =
        direction * estimate->value - (of_change ? 1 : direction) * finding->threshold;
    const double zone = measure->exact ? 0 : finding->to_rule_out - finding->threshold;
    const double large = gtally_large_change(finding->item, measure, finding->whole, of_change);
    const double passing_margin = passing.bounded ? fmin(passing.margin, large) : large;
    finding->detectable = estimate->detectable + (of_change ? finding->threshold : 0);
    finding->is_large = excess > large;
    if (finding->is_large || (estimate->bounded && excess > estimate->margin)) {
        finding->ruling = GTALLY_FAILED;
    } else if (excess > zone / 2) {
        finding->runs_needed =
            gtally_runs_needed(&decide_by->failing, base, changed, weight, excess);
    } else if (excess + passing_margin > zone) {
        finding->runs_needed =
            gtally_runs_needed(&decide_by->passing, base, changed, weight, zone - excess);
    } else {
        finding->ruling = GTALLY_PASSED;
        finding->ruled_out = direction * estimate->value + passing_margin;
        finding->ruled_out *= of_change ? 1 : direction;
    }
}

void gtally_decide_findings(gtally_judgement *judgement)
{
    gtally_limit_finding *findings = judgement->findings.items;
    uint64_t intervals = 0;
    for (size_t i = 0; i < judgement->findings.count; i++)
        intervals += !findings[i].reason && !findings[i].measure->exact;
    const uint32_t *repeats = judgement->comparison->repeats;
    const double share = judgement->params.is_sequential
                             ? gtally_share_of_look(MIN(repeats[GTALLY_BASE], repeats[GTALLY_NEW]))
                             : 1;
    decider decide_by = {.passing.tail = (1 - GTALLY_PASS_CONFIDENCE) * share};
    gtally_family_init(&decide_by.failing, intervals);
    decide_by.failing.tail *= share;
    judgement->remarks.is_sequential = judgement->params.is_sequential;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        gtally_limit_finding *finding = &findings[i];
        if (finding->reason)
            continue;
        decide(&decide_by, finding);
        const int side = gtally_bounds_change(finding->bound) ? GTALLY_BASE : GTALLY_NEW;
        const double size = finding->measure->sides[side].moments.mean;
        if (finding->limit->rule_out.amount.percent_of_total == 0 || finding->measure->exact ||
            size >= least_telling_share * finding->whole)
            gtally_remarks_observe(&judgement->remarks, finding->measure, &finding->estimate, size,
                                   finding->detectable);
        if (finding->runs_needed <= GTALLY_MOST_RUNS)
            judgement->runs_needed = MAX(judgement->runs_needed, finding->runs_needed);
    }
}

void gtally_remark_on_pass(gtally_judgement *judgement, const gtally_limit *limit)
{
    const gtally_limit_finding *widest = NULL;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        const gtally_limit_finding *finding = &judgement->findings.items[i];
        if (finding->limit == limit && !finding->reason && !finding->measure->exact &&
            gtally_bounds_change(finding->bound) && finding->whole > 0 &&
            isfinite(finding->to_rule_out) &&
            (!widest || finding->ruled_out / finding->whole > widest->ruled_out / widest->whole))
            widest = finding;
    }
    if (!widest)
        return;
    gtally_remarks_add(
        &judgement->remarks,
        gtally_phrase_of("limit %s: this pass rules out, at %.0f%% confidence, that any row got "
                         "worse by more than %s of the total %s",
                         limit->name, GTALLY_PASS_CONFIDENCE * 100,
                         gtally_share_phrase(fmax(widest->ruled_out, 0), widest->whole, NULL).text,
                         widest->measure->counter)
            .text);
}
