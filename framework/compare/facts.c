#include "compare/facts.h"

#include "compare/summary.h"
#include "records/settings.h"

static json_t *describe_adapter(const gtally_plan *plan)
{
    const gtally_adapter_info *info = gtally_plan_adapter(plan);
    return json_pack("{so sI sI so so so si}", "name", gtally_json_text(info->name), "vendor_id",
                     (json_int_t)info->vendor_id, "device_id", (json_int_t)info->device_id,
                     "pci_address", gtally_json_optional(info->pci_address), "driver",
                     gtally_json_optional(info->driver_name), "driver_info",
                     gtally_json_optional(info->driver_info), "passes",
                     (int)gtally_plan_pass_count(plan));
}

static json_t *summarize(gtally_run *run, const gtally_query *query,
                         json_t *(*describe)(const gtally_run *, const gtally_run_summary *))
{
    const int64_t repeat = query && query->one_repeat ? (int64_t)query->repeat : GTALLY_ALL_REPEATS;
    gtally_run_summary summary;
    const gtally_status status = gtally_run_summarize(run, repeat, &summary, NULL);
    if (status == GTALLY_OK)
        return describe(run, &summary);
    return status == GTALLY_ERROR_MEMORY ? NULL : json_null();
}

json_t *gtally_facts_json(gtally_run *run, const gtally_query *query)
{
    json_t *adapters = json_array();
    const gtally_plan *plan;
    for (uint32_t i = 0; (plan = gtally_run_plan(run, i)); i++)
        adapters = gtally_json_append(adapters, describe_adapter(plan));
    json_t *notes = json_array();
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(run, i)); i++)
        notes = gtally_json_append(notes, json_pack("{ss ss}", "severity",
                                                    note->severity ? "failure" : "warning", "text",
                                                    note->text));
    const gtally_run_facts *facts = gtally_run_describe(run);
    return json_pack("{ss ss ss ss? ss sb si sb sI so so so}", "command", facts->command, "date",
                     facts->date, "version", facts->version, "power_state", facts->power_state,
                     "sampling", gtally_sampling_name(facts->sampling), "rotating", facts->rotating,
                     "repeats", (int)facts->repeat_count, "complete", facts->complete,
                     "lost_events", (json_int_t)facts->lost_events, "adapters", adapters, "notes",
                     notes, "summary", summarize(run, query, gtally_summary_json));
}

json_t *gtally_stored_facts_json(gtally_run *run, const gtally_query *query)
{
    return gtally_json_with(gtally_facts_json(run, query), "command",
                            json_string(gtally_run_describe(run)->stored_command));
}

static void print_summary(gtally_run *run, const gtally_query *query, FILE *out)
{
    const int heading_width = (int)strlen("program");
    json_t *lines = summarize(run, query, gtally_summary_lines);
    const char *heading;
    const json_t *text;
    json_object_foreach (lines, heading, text)
        fprintf(out, "\n%s: %*s%s", heading, heading_width - (int)strlen(heading), "",
                json_string_value(text));
    json_decref(lines);
}

void gtally_print_facts(gtally_run *run, const gtally_query *query, FILE *out)
{
    const gtally_run_facts *facts = gtally_run_describe(run);
    fputs("program: ", out);
    gtally_print_text(out, facts->command);
    for (uint32_t i = 0; i < facts->plan_count; i++) {
        const gtally_adapter_info *info = gtally_plan_adapter(gtally_run_plan(run, i));
        if (facts->plan_count > 1)
            fprintf(out, "\nadapter %u: ", i);
        else
            fputs("\nadapter: ", out);
        gtally_print_text(out, info->name);
        fputs(*info->driver_info ? ", " : "", out);
        gtally_print_text(out, info->driver_info);
    }
    if (facts->power_state) {
        fputs("\npower state: ", out);
        gtally_print_text(out, facts->power_state);
    }
    print_summary(run, query, out);
    fputs("\n\n", out);
}
