/* page/data/comparison.js has the shape of the document that this makes. */
#include "report/html/comparison.h"

#include "compare/differences.h"
#include "compare/remarks.h"
#include "print/printer.h"
#include "report/html/columns.h"
#include "report/html/html.h"
#include "util/error.h"

typedef struct describer {
    gtally_remarks remarks;
    json_t *units;
    json_t *items;
    const gtally_item *last_item;
    json_t *differences; /* of that item, which owns them */
} describer;

static bool add_item(describer *describe, const gtally_item *item)
{
    describe->last_item = item;
    describe->differences = json_object();
    return !json_array_append_new(
        describe->items,
        json_pack("{so so so si s[bb] sb so}", "name", gtally_json_text(item->name), "formerName",
                  gtally_json_text(item->former_name ? item->former_name : ""), "label",
                  gtally_json_text(item->label), "depth", item->depth, "present",
                  item->present[GTALLY_BASE], item->present[GTALLY_NEW], "shaderChanged",
                  item->shader_changed, "differences", describe->differences));
}

/* Every item has a count of events, so none is passed over. */
static gtally_status add_difference(void *user_data, const gtally_difference *difference,
                                    gtally_error *error)
{
    describer *describe = user_data;
    if (difference->item != describe->last_item && !add_item(describe, difference->item))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_measure *measure = difference->measure;
    const gtally_estimate *change = &difference->change;
    const gtally_value base = gtally_summary_value(&measure->sides[GTALLY_BASE]);
    const gtally_value changed = gtally_summary_value(&measure->sides[GTALLY_NEW]);
    const char *why = gtally_why_incomparable(difference->item, measure);
    if (gtally_measure_has_both(measure))
        gtally_remarks_observe(&describe->remarks, measure, change, base.number,
                               change->detectable);
    json_t *described =
        json_pack("{s[ff] s[ii] ss sf so ss}", "numbers", base.number, changed.number, "states",
                  (int)gtally_page_value_state(base), (int)gtally_page_value_state(changed),
                  "trend", gtally_trend_name(difference->trend), "change", change->value, "margin",
                  change->bounded ? json_real(change->margin) : json_null(), "why", why ? why : "");
    if (json_object_set_new(describe->differences, measure->counter, described) ||
        json_object_set_new(describe->units, measure->counter, gtally_json_text(measure->unit)))
        return GTALLY_FAIL_MEMORY(error);
    return GTALLY_OK;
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

/* NULL when memory runs out. */
static json_t *describe_comparison(const gtally_comparison *comparison)
{
    describer describe = {.units = json_object(), .items = json_array()};
    gtally_remarks *remarks = &describe.remarks;
    const gtally_status status =
        gtally_visit_differences(comparison, add_difference, &describe, NULL);
    gtally_remarks_write_noise(remarks, comparison);
    json_t *noise = status == GTALLY_OK && !remarks->arena.failed
                        ? list_texts(remarks->lines.items, remarks->lines.count)
                        : NULL;
    gtally_remarks_release(remarks);
    return json_pack("{s[oo] so so ss sf so so}", "runs", describe_run(comparison, GTALLY_BASE),
                     describe_run(comparison, GTALLY_NEW), "cautions",
                     list_texts(comparison->cautions.items, comparison->cautions.count), "noise",
                     noise, "method", GTALLY_METHOD, "confidence", GTALLY_CONFIDENCE, "units",
                     describe.units, "items", describe.items);
}

gtally_status gtally_report_comparison_html(const gtally_comparison *comparison, FILE *out,
                                            gtally_error *error)
{
    gtally_run *run = comparison->runs[GTALLY_NEW];
    const gtally_html_params params = {
        .name = basename(gtally_run_describe(run)->name),
        .documents = json_pack("{so}", "comparison", describe_comparison(comparison))};
    const gtally_status status =
        params.documents ? gtally_report_html(run, &params, out, error) : GTALLY_FAIL_MEMORY(error);
    json_decref(params.documents);
    return status;
}
