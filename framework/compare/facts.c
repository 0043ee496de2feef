#include "compare/facts.h"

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

json_t *gtally_facts_json(const gtally_run *run)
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
    return json_pack("{ss ss ss ss? ss sb si sb sI so so}", "command", facts->command, "date",
                     facts->date, "version", facts->version, "power_state", facts->power_state,
                     "sampling", gtally_sampling_name(facts->sampling), "rotating", facts->rotating,
                     "repeats", (int)facts->repeat_count, "complete", facts->complete,
                     "lost_events", (json_int_t)facts->lost_events, "adapters", adapters, "notes",
                     notes);
}

void gtally_print_facts(const gtally_run *run, FILE *out)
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
    fputs("\n\n", out);
}
