#include "compare/check/wording.h"

#include <inttypes.h>

gtally_phrase gtally_judgement_phrase(const gtally_judgement *judgement)
{
    gtally_phrase line = gtally_phrase_of("check %s", gtally_ruling_name(judgement->ruling));
    const char *separator = ":";
    for (int ruling = GTALLY_FAILED; ruling >= GTALLY_SKIPPED; ruling--) {
        if (!judgement->counts[ruling])
            continue;
        line =
            gtally_phrase_of("%s%s %" PRIu64 " %s", line.text, separator, judgement->counts[ruling],
                             gtally_ruling_name((gtally_ruling)ruling));
        separator = ",";
    }
    return judgement->runs_needed ? gtally_phrase_of("%s; about %u runs a side are needed",
                                                     line.text, judgement->runs_needed)
                                  : line;
}

gtally_phrase gtally_limit_phrase(const gtally_limit_finding *finding)
{
    const gtally_limit *limit = finding->limit;
    if (!finding->item)
        return limit ? gtally_phrase_of("%s (%s:%u)", limit->name, limit->path, limit->line)
                     : (gtally_phrase){""};
    return gtally_phrase_of("%s: %s = %s", limit->name, gtally_bound_name(finding->bound),
                            limit->bounds[finding->bound].text);
}

gtally_phrase gtally_estimate_phrase(const gtally_limit_finding *finding)
{
    const gtally_measure *measure = finding->measure;
    const gtally_estimate *estimate = &finding->estimate;
    if (finding->reason)
        return (gtally_phrase){""};
    if (gtally_bounds_change(finding->bound))
        return gtally_change_phrase(measure, estimate);
    const gtally_phrase value = gtally_quantity_phrase(estimate->value, measure->unit);
    return estimate->margin > 0
               ? gtally_phrase_of("is %s ±%s", value.text,
                                  gtally_quantity_phrase(estimate->margin, measure->unit).text)
               : gtally_phrase_of("is %s", value.text);
}

gtally_phrase gtally_reason_phrase(const gtally_limit_finding *finding)
{
    if (finding->reason)
        return gtally_phrase_of("%s", finding->reason);
    if (finding->ruling == GTALLY_PASSED && finding->may_have_moved && finding->estimate.value > 0)
        return (gtally_phrase){"a little work moved here from other pipelines"};
    if (finding->runs_needed > GTALLY_MOST_RUNS)
        return gtally_phrase_of("needs over %d runs, or a wider rule_out", GTALLY_MOST_RUNS);
    return finding->runs_needed ? gtally_phrase_of("needs %u runs", finding->runs_needed)
                                : (gtally_phrase){""};
}
