/* The parts of a page that are words: the run's facts, its adapters and counters, and its names. */
#include "compare/summary.h"
#include "core/plan/plan_json.h"
#include "print/printer.h"
#include "records/settings.h"
#include "report/html/contents.h"
#include "report/timeline/timeline.h"
#include "run/details.h"

#include <gputally/context.h>

static json_t *text(const char *bytes)
{
    return gtally_json_text(bytes ? bytes : "");
}

json_t *gtally_page_describe_counters(const gtally_plan *plan)
{
    json_t *counters = json_array();
    const gtally_counter *counter;
    for (uint32_t i = 0; plan && (counter = gtally_plan_counter(plan, i)); i++)
        counters = gtally_json_append(
            counters,
            json_pack("{sosososososb}", "name", text(counter->name), "unit", text(counter->unit),
                      "description", text(counter->description), "formula", text(counter->formula),
                      "problem", text(counter->problem), "repeatable", counter->repeatable));
    return counters;
}

static json_t *describe_adapter(const gtally_plan *plan)
{
    const gtally_adapter_info *adapter = gtally_plan_adapter(plan);
    return json_pack("{sososososiso}", "name", text(adapter->name), "api",
                     text(gtally_plan_api(plan)), "driver", text(adapter->driver_name),
                     "driverInfo", text(adapter->driver_info), "passes",
                     gtally_plan_pass_count(plan), "counters", gtally_page_describe_counters(plan));
}

gtally_status gtally_page_add_adapters(gtally_page_contents *page, gtally_error *error)
{
    json_t *adapters = json_array();
    for (uint32_t i = 0; i < gtally_run_describe(page->run)->plan_count; i++)
        adapters = gtally_json_append(adapters, describe_adapter(gtally_run_plan(page->run, i)));
    return gtally_page_set(page, "adapters", adapters, error);
}

static json_t *describe_pipeline(const gtally_run_pipeline *pipeline,
                                 const gtally_pipeline_details *details)
{
    json_t *facts = json_array();
    for (size_t i = 0; i < details->facts.count; i++) {
        const gtally_pipeline_fact *fact = &details->facts.items[i];
        facts = gtally_json_append(facts, json_pack("[oo]", text(fact->name), text(fact->value)));
    }
    return json_pack("{so sb so}", "name", text(pipeline->name), "hasShaders",
                     pipeline->stages != 0, "facts", facts);
}

gtally_status gtally_page_add_names(gtally_page_contents *page, gtally_error *error)
{
    gtally_pipeline_details *details;
    const gtally_status status = gtally_run_details(
        page->run, gtally_timeline_repeat(page->run, &page->params->query), &details, error);
    json_t *pipelines = status == GTALLY_OK ? json_array() : NULL;
    const gtally_run_pipeline *pipeline;
    for (uint32_t i = 0; pipelines && (pipeline = gtally_run_pipeline_at(page->run, i)); i++)
        pipelines = gtally_json_append(pipelines, describe_pipeline(pipeline, &details[i]));
    gtally_run_details_release(page->run, details);
    if (status != GTALLY_OK)
        return status;
    json_t *labels = json_array();
    const gtally_run_label *label;
    for (uint32_t i = 0; (label = gtally_run_label_at(page->run, i)); i++)
        labels = gtally_json_append(
            labels, json_pack("{sosi}", "name", text(label->name), "parent", label->parent));
    json_t *reasons = json_array();
    for (gtally_missing i = 0; i == 0 || strcmp(gtally_missing_name(i - 1), "unknown") != 0; i++)
        reasons = gtally_json_append(reasons, text(gtally_missing_text(i)));
    return gtally_page_set(
        page, "names",
        json_pack("{sososo}", "labels", labels, "pipelines", pipelines, "reasons", reasons), error);
}

gtally_status gtally_page_add_facts(gtally_page_contents *page, gtally_error *error)
{
    const gtally_query *query = &page->params->query;
    gtally_run_summary summary;
    const gtally_status status = gtally_run_summarize(
        page->run, query->one_repeat ? (int64_t)query->repeat : GTALLY_ALL_REPEATS, &summary,
        error);
    if (status != GTALLY_OK)
        return status;
    json_t *notes = json_array();
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(page->run, i)); i++)
        notes = gtally_json_append(notes, json_pack("{sosb}", "text", text(note->text), "failure",
                                                    note->severity == GTALLY_NOTE_FAILURE));
    const gtally_run_facts *facts = gtally_run_describe(page->run);
    // clang-format off
    json_t *described = json_pack("{so so so ss sb sb sb sb sI si si sb so so}",
        "command", text(facts->command),
        "date", text(facts->date),
        "version", text(facts->version),
        "sampling", gtally_sampling_name(facts->sampling),
        "rotating", facts->rotating,
        "complete", facts->complete,
        "onlyTotals", gtally_run_has_only_totals(page->run),
        "keepsPrivate", facts->keeps_private,
        "lostEvents", (json_int_t)facts->lost_events,
        "repeats", facts->repeat_count,
        "shownRepeat", gtally_timeline_repeat(page->run, query),
        "oneRepeat", query->one_repeat,
        "summary", gtally_summary_lines(page->run, &summary),
        "notes", notes);
    // clang-format on
    return gtally_page_set(page, "facts", described, error);
}
