/* page/data/comparison.js has the shape of the documents that this makes. */
#include "report/html/comparison.h"

#include "compare/check/wording.h"
#include "compare/differences.h"
#include "compare/remarks.h"
#include "print/printer.h"
#include "report/html/contents.h"
#include "util/error.h"

#include <math.h>

/* The worst come first, and the view Compare has every row. */
enum { MOST_FINDINGS = 10000 };

typedef struct describer {
    gtally_page_contents *page;
    gtally_remarks remarks;
    json_t *units;
    gtally_page_table items;
    gtally_page_table differences;
    const gtally_item *last_item;
} describer;

static double word(gtally_page_contents *page, const char *text)
{
    return gtally_page_word(page, text ? text : "");
}

static gtally_value value_of(const gtally_item *item, const gtally_measure *measure, int side)
{
    return item && measure && item->present[side]
               ? gtally_summary_value(&measure->sides[side])
               : (gtally_value){.missing = GTALLY_MISSING_NOT_APPLICABLE};
}

/* Work that came or went has all of its value as its change. NaN if there is none. */
static double change_of(const gtally_item *item, const gtally_measure *measure)
{
    double numbers[GTALLY_SIDES];
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_value value = value_of(item, measure, side);
        const bool is_none =
            item && measure && !item->present[side] && gtally_unit_adds_up(measure->unit);
        numbers[side] = is_none ? 0 : value.missing ? NAN : value.number;
    }
    return numbers[GTALLY_NEW] - numbers[GTALLY_BASE];
}

/* Every item has a count of events, so none is passed over. */
static gtally_status add_difference(void *user_data, const gtally_difference *difference,
                                    gtally_error *error)
{
    describer *describe = user_data;
    gtally_page_contents *page = describe->page;
    const gtally_item *item = difference->item;
    if (item != describe->last_item)
        gtally_page_table_add(
            &describe->items,
            (const double[]){word(page, item->name), word(page, item->former_name), item->depth,
                             item->shader_changed, item->level == GTALLY_BY_PIPELINE},
            NULL);
    describe->last_item = item;
    const gtally_measure *measure = difference->measure;
    const gtally_estimate *change = &difference->change;
    const gtally_value values[] = {value_of(item, measure, GTALLY_BASE),
                                   value_of(item, measure, GTALLY_NEW)};
    if (gtally_measure_has_both(measure))
        gtally_remarks_observe(&describe->remarks, measure, change, values[GTALLY_BASE].number,
                               change->detectable);
    const double cells[] = {(double)describe->items.row_count - 1,
                            word(page, measure->counter),
                            word(page, gtally_trend_name(difference->trend)),
                            change_of(item, measure),
                            change->bounded ? change->margin : NAN,
                            word(page, gtally_why_incomparable(item, measure))};
    gtally_page_table_add(&describe->differences, cells, values);
    return json_object_get(describe->units, measure->counter) ||
                   !json_object_set_new(describe->units, measure->counter,
                                        gtally_json_text(measure->unit))
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static json_t *describe_run(const gtally_comparison *comparison, int side)
{
    const gtally_run_facts *facts = gtally_run_describe(comparison->runs[side]);
    return json_pack("{so so so si}", "name", gtally_json_text(basename(facts->name)), "command",
                     gtally_json_text(facts->command), "date", gtally_json_text(facts->date),
                     "repeats", comparison->repeats[side]);
}

static json_t *list_texts(const char **texts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = gtally_json_append(list, gtally_json_text(texts[i]));
    return list;
}

/* Each of these returns NULL when memory runs out. */
static json_t *describe_comparison(gtally_page_contents *page, const void *subject)
{
    static const char *const item_fields[] = {"name",          "formerName", "depth",
                                              "shaderChanged", "isPipeline", NULL};
    static const char *const difference_fields[] = {"item",   "counter", "trend", "change",
                                                    "margin", "why",     NULL};
    const gtally_comparison *comparison = subject;
    describer describe = {page, .units = json_object()};
    describe.items = gtally_page_new_table(page, item_fields, 0);
    describe.differences = gtally_page_new_table(page, difference_fields, GTALLY_SIDES);
    gtally_remarks *remarks = &describe.remarks;
    const gtally_status status =
        gtally_visit_differences(comparison, add_difference, &describe, NULL);
    gtally_remarks_write_noise(remarks, comparison);
    json_t *noise = status == GTALLY_OK && !remarks->arena.failed
                        ? list_texts(remarks->lines.items, remarks->lines.count)
                        : NULL;
    gtally_remarks_release(remarks);
    json_t *items = gtally_page_table_finish(&describe.items);
    return json_pack("{s{s[oo] so so ss sf so so so}}", "comparison", "runs",
                     describe_run(comparison, GTALLY_BASE), describe_run(comparison, GTALLY_NEW),
                     "cautions", list_texts(comparison->cautions.items, comparison->cautions.count),
                     "noise", noise, "method", GTALLY_METHOD, "confidence", GTALLY_CONFIDENCE,
                     "units", describe.units, "items", items, "differences",
                     gtally_page_table_finish(&describe.differences));
}

static json_t *write_findings(gtally_page_contents *page, const gtally_judgement *judgement)
{
    static const char *const fields[] = {"verdict",  "work",  "counter", "unit",     "change",
                                         "estimate", "limit", "reason",  "pipeline", NULL};
    gtally_page_table table = gtally_page_new_table(page, fields, GTALLY_SIDES);
    for (size_t i = 0; i < judgement->findings.count && i < MOST_FINDINGS; i++) {
        const gtally_limit_finding *finding = &judgement->findings.items[i];
        const gtally_item *item = finding->item;
        const gtally_measure *measure = finding->measure;
        const double cells[] = {
            word(page, gtally_ruling_name(finding->ruling)),
            word(page, item ? gtally_work_phrase(judgement->comparison, item).text : NULL),
            word(page, measure ? measure->counter : NULL),
            word(page, measure ? measure->unit : NULL),
            change_of(item, measure),
            word(page, gtally_estimate_phrase(finding).text),
            word(page, gtally_limit_phrase(finding).text),
            word(page, gtally_reason_phrase(finding).text),
            word(page, item && item->level == GTALLY_BY_PIPELINE ? item->name : NULL)};
        gtally_page_table_add(&table, cells,
                              (const gtally_value[]){value_of(item, measure, GTALLY_BASE),
                                                     value_of(item, measure, GTALLY_NEW)});
    }
    return gtally_page_table_finish(&table);
}

static json_t *describe_judgement(gtally_page_contents *page, const void *subject)
{
    const gtally_judgement *judgement = subject;
    json_t *documents = describe_comparison(page, judgement->comparison);
    return gtally_json_with(
        documents, "check",
        json_pack("{ss so so sI so}", "verdict", gtally_ruling_name(judgement->ruling), "summary",
                  gtally_json_text(gtally_judgement_phrase(judgement).text), "remarks",
                  list_texts(judgement->remarks.lines.items, judgement->remarks.lines.count),
                  "findingCount", (json_int_t)judgement->findings.count, "findings",
                  write_findings(page, judgement)));
}

static gtally_status report_beside_new_run(const gtally_comparison *comparison,
                                           gtally_html_params params, FILE *out,
                                           gtally_error *error)
{
    gtally_run *run = comparison->runs[GTALLY_NEW];
    params.name = basename(gtally_run_describe(run)->name);
    return gtally_report_html(run, &params, out, error);
}

gtally_status gtally_report_comparison_html(const gtally_comparison *comparison, FILE *out,
                                            gtally_error *error)
{
    return report_beside_new_run(
        comparison, (gtally_html_params){.describe = describe_comparison, .subject = comparison},
        out, error);
}

gtally_status gtally_report_judgement_html(const gtally_judgement *judgement, FILE *out,
                                           gtally_error *error)
{
    return report_beside_new_run(
        judgement->comparison,
        (gtally_html_params){.describe = describe_judgement, .subject = judgement}, out, error);
}
