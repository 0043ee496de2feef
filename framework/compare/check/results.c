/* The calls of gputally/check.h that give a judgement's findings and remarks. */
#include "compare/check/check.h"
#include "compare/check/wording.h"

static void add_words(gtally_phrase *line, const char *before, const char *words)
{
    if (*words)
        *line = gtally_phrase_of("%s%s%s", line->text, before, words);
}

/* "failed: Blur: gpu.time 1.00 ms to 1.50 ms, +50% ±2%; time: max_increase = 1%". */
static gtally_phrase finding_phrase(const gtally_comparison *comparison,
                                    const gtally_limit_finding *finding)
{
    gtally_phrase line = gtally_phrase_of("%s", gtally_ruling_name(finding->ruling));
    if (finding->item) {
        add_words(&line, ": ", gtally_work_phrase(comparison, finding->item).text);
        add_words(&line, ": ", finding->measure->counter);
        if (gtally_bounds_change(finding->bound))
            line = gtally_phrase_of(
                "%s %s to %s%s", line.text, gtally_side_phrase(finding->measure, GTALLY_BASE).text,
                gtally_side_phrase(finding->measure, GTALLY_NEW).text, finding->reason ? "" : ",");
        add_words(&line, " ", gtally_estimate_phrase(finding).text);
    }
    add_words(&line, finding->item ? "; limit " : ": limit ", gtally_limit_phrase(finding).text);
    add_words(&line, finding->item ? "; " : ": ", gtally_reason_phrase(finding).text);
    return line;
}

static void describe_work(const gtally_limit_finding *finding, gtally_check_finding *given)
{
    const gtally_item *item = finding->item;
    given->bound = gtally_bound_name(finding->bound);
    given->level = gtally_grouping_name(item->level);
    given->adapter = item->adapter;
    given->label = item->label;
    given->pipeline = item->level == GTALLY_BY_PIPELINE ? item->name : "";
    given->counter = finding->measure->counter;
    given->unit = finding->measure->unit;
    given->base = gtally_summary_value(&finding->measure->sides[GTALLY_BASE]);
    given->changed = gtally_summary_value(&finding->measure->sides[GTALLY_NEW]);
    if (finding->reason)
        return;
    given->threshold = (gtally_value){.number = finding->threshold};
    if (finding->estimate.bounded)
        given->margin = (gtally_value){.number = finding->estimate.margin};
}

const gtally_check_finding *gtally_check_finding_at(gtally_check *check, uint32_t index)
{
    if (!check || index >= check->judgement.findings.count)
        return NULL;
    const gtally_limit_finding *finding = &check->judgement.findings.items[index];
    const gtally_value none = {.missing = GTALLY_MISSING_NOT_APPLICABLE};
    check->given = (gtally_check_finding){
        .struct_size = sizeof check->given,
        .verdict = finding->ruling,
        .text = check->given_text.text,
        .limit = finding->limit ? finding->limit->name : "",
        .bound = "",
        .level = "",
        .adapter = "",
        .label = "",
        .pipeline = "",
        .counter = "",
        .unit = "",
        .base = none,
        .changed = none,
        .threshold = none,
        .margin = none,
        .runs_needed = finding->runs_needed <= GTALLY_MOST_RUNS ? finding->runs_needed : 0};
    check->given_text = finding_phrase(&check->comparison, finding);
    if (finding->item)
        describe_work(finding, &check->given);
    return &check->given;
}

const char *gtally_check_remark(const gtally_check *check, uint32_t index)
{
    return check && index < check->judgement.remarks.lines.count
               ? check->judgement.remarks.lines.items[index]
               : NULL;
}
