#include "report/check/print.h"

#include "compare/check/wording.h"
#include "report/compare/sheet.h"

enum { MAX_UNDECIDED_ROWS = 10 };
enum {
    VERDICT,
    LIMIT_IN_WORDS,
    LIMIT,
    BOUND,
    THRESHOLD,
    RUNS_NEEDED,
    REASON_IN_WORDS,
    REASON,
    RULED_OUT
};

static const gtally_field fields[] = {
    [VERDICT] = {"verdict", GTALLY_FIELD_TEXT, 0, NULL},
    [LIMIT_IN_WORDS] = {"limit", GTALLY_FIELD_TEXT, GTALLY_FIELD_ONLY_IN_TABLE, NULL},
    [LIMIT] = {"limit", GTALLY_FIELD_TEXT, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [BOUND] = {"bound", GTALLY_FIELD_TEXT, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [THRESHOLD] = {"threshold", GTALLY_FIELD_NUMBER, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [RULED_OUT] = {"ruled_out", GTALLY_FIELD_NUMBER, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [RUNS_NEEDED] = {"runs_needed", GTALLY_FIELD_INTEGER, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [REASON_IN_WORDS] = {"", GTALLY_FIELD_TEXT, GTALLY_FIELD_ONLY_IN_TABLE, NULL},
    [REASON] = {"reason", GTALLY_FIELD_TEXT, GTALLY_FIELD_NOT_IN_TABLE, NULL},
};

static void add_finding(gtally_sheet *sheet, const gtally_limit_finding *finding)
{
    const gtally_phrase limit = gtally_limit_phrase(finding);
    const gtally_phrase reason = gtally_reason_phrase(finding);
    const gtally_cell cells[] = {
        [VERDICT] = {.text = gtally_ruling_name(finding->ruling)},
        [LIMIT_IN_WORDS] = {.text = limit.text},
        [LIMIT] = {.text = finding->limit ? finding->limit->name : NULL},
        [BOUND] = {.text = finding->item ? gtally_bound_name(finding->bound) : NULL},
        [THRESHOLD] = {.value = {.number = finding->threshold}, .absent = finding->reason != NULL},
        [RULED_OUT] = {.value = {.number = finding->ruled_out},
                       .absent = finding->ruling != GTALLY_PASSED},
        [RUNS_NEEDED] = {.integer = finding->runs_needed,
                         .absent =
                             !finding->runs_needed || finding->runs_needed > GTALLY_MOST_RUNS},
        [REASON_IN_WORDS] = {.text = reason.text},
        [REASON] = {.text = *reason.text ? reason.text : NULL},
    };
    gtally_sheet_add(sheet, &(gtally_sheet_row){finding->item, finding->measure,
                                                finding->reason ? NULL : &finding->estimate,
                                                gtally_estimate_phrase(finding).text,
                                                finding->detectable, cells});
}

gtally_status gtally_print_judgement(const gtally_judgement *judgement, gtally_format format,
                                     bool all, FILE *out, gtally_error *error)
{
    gtally_sheet sheet = {0};
    gtally_sheet_open(&sheet, judgement->comparison, fields, GTALLY_COUNT_OF(fields), format, out);
    const bool brief = format == GTALLY_FORMAT_TABLE && !all;
    uint64_t undecided = 0;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        const gtally_limit_finding *finding = &judgement->findings.items[i];
        if (!brief || finding->ruling == GTALLY_FAILED ||
            (finding->ruling != GTALLY_PASSED && ++undecided <= MAX_UNDECIDED_ROWS))
            add_finding(&sheet, finding);
    }
    json_t *counts = json_object();
    for (int ruling = GTALLY_FAILED; ruling >= GTALLY_SKIPPED; ruling--)
        counts = gtally_json_with(counts, gtally_ruling_name((gtally_ruling)ruling),
                                  json_integer((json_int_t)judgement->counts[ruling]));
    json_t *extra = json_pack(
        "{ss so so}", "verdict", gtally_ruling_name(judgement->ruling), "counts", counts,
        "runs_needed", judgement->runs_needed ? json_integer(judgement->runs_needed) : json_null());
    const gtally_phrase last_line =
        gtally_phrase_of("%s%s", gtally_judgement_phrase(judgement).text,
                         undecided > MAX_UNDECIDED_ROWS ? " (--all shows every row)" : "");
    return gtally_sheet_close(&sheet, &judgement->remarks, last_line.text, extra, error);
}
