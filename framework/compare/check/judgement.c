#include "compare/check/judgement.h"

#include "compare/check/decision.h"
#include "compare/check/findings.h"
#include "compare/check/run_faults.h"

#include <math.h>
#include <stdlib.h>

const char *gtally_ruling_name(gtally_ruling ruling)
{
    static const char *const names[] = {"skipped", "passed", "inconclusive", "failed"};
    return names[ruling];
}

const char *gtally_verdict_name(gtally_verdict verdict)
{
    return verdict < GTALLY_RULINGS ? gtally_ruling_name((gtally_ruling)verdict) : "unknown";
}

void gtally_add_finding(gtally_judgement *judgement, gtally_limit_finding finding)
{
    finding.arrival = judgement->findings.count;
    if (!GTALLY_APPEND(&judgement->findings, finding))
        judgement->remarks.arena.failed = true;
}

void gtally_add_fault(gtally_judgement *judgement, const gtally_limit *limit, gtally_ruling ruling,
                      gtally_phrase reason)
{
    const char *text = gtally_arena_text(&judgement->remarks.arena, reason.text);
    gtally_add_finding(judgement,
                       (gtally_limit_finding){.limit = limit, .ruling = ruling, .reason = text});
}

static double share_of_whole(const gtally_limit_finding *finding)
{
    return finding->whole != 0 ? fabs(finding->estimate.value / finding->whole) : 0;
}

static int by_weight(const void *left, const void *right)
{
    const gtally_limit_finding *a = left;
    const gtally_limit_finding *b = right;
    if (a->ruling != b->ruling)
        return a->ruling > b->ruling ? -1 : 1;
    if (!a->item != !b->item)
        return a->item ? 1 : -1;
    if (a->ruling == GTALLY_FAILED && a->item && a->item->depth != b->item->depth)
        return a->item->depth > b->item->depth ? -1 : 1;
    if (a->ruling == GTALLY_FAILED && share_of_whole(a) != share_of_whole(b))
        return share_of_whole(a) > share_of_whole(b) ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

gtally_status gtally_judge(const gtally_comparison *comparison, const gtally_limits *limits,
                           gtally_judging_params params, gtally_judgement *judgement,
                           gtally_error *error)
{
    *judgement = (gtally_judgement){.comparison = comparison, .params = params};
    const bool is_comparable = comparison->alignment.overlap != GTALLY_OVERLAP_NONE &&
                               !gtally_only_one_has_events(comparison);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; is_comparable && status == GTALLY_OK && i < limits->list.count; i++)
        status = gtally_apply_limit(judgement, &limits->list.items[i], error);
    if (status != GTALLY_OK)
        return status;
    gtally_find_run_faults(judgement);
    if (judgement->remarks.arena.failed || !judgement->findings.items)
        return GTALLY_FAIL_MEMORY(error);
    gtally_decide_findings(judgement);
    qsort(judgement->findings.items, judgement->findings.count, sizeof(gtally_limit_finding),
          by_weight);
    judgement->ruling = judgement->findings.items[0].ruling;
    for (size_t i = 0; i < judgement->findings.count; i++)
        judgement->counts[judgement->findings.items[i].ruling]++;
    status = gtally_remarks_write(&judgement->remarks, comparison, error);
    for (size_t i = 0; judgement->ruling == GTALLY_PASSED && i < limits->list.count; i++)
        gtally_remark_on_pass(judgement, &limits->list.items[i]);
    return judgement->remarks.arena.failed ? GTALLY_FAIL_MEMORY(error) : status;
}

void gtally_judgement_release(gtally_judgement *judgement)
{
    free(judgement->findings.items);
    gtally_remarks_release(&judgement->remarks);
    *judgement = (gtally_judgement){0};
}
