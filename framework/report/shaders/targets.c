/* What each target is, and the tables of its instruction set. */
#include "report/shaders/survey.h"

#include "shader/recorded.h"
#include "util/array.h"

static void print_fact(FILE *out, const char *name, const char *text)
{
    if (!text)
        return;
    fprintf(out, "  %-11s", name);
    gtally_print_text(out, text);
    putc('\n', out);
}

/* Why no shader of the target has an occupancy; NULL if one has. */
static const char *why_no_occupancy(const gtally_shader_profile *profile)
{
    const char *cause = NULL;
    const gtally_shader *shader = NULL;
    for (uint32_t i = 0; (shader = gtally_shader_profile_shader(profile, i)); i++) {
        if (shader->occupancy.waves != GTALLY_NONE)
            return NULL;
        cause = shader->problem ? cause : shader->occupancy.advice;
    }
    return cause;
}

void gtally_survey_print_targets(const gtally_survey *survey, FILE *out)
{
    for (uint32_t i = 0; i < survey->target_count; i++) {
        const gtally_shader_profile *profile = survey->targets[i].profile;
        const gtally_shader_profile_info *info = gtally_shader_profile_describe(profile);
        const gtally_shader_target *target = info->target;
        char text[1200];
        snprintf(text, sizeof text, "%s: %s %s%s%s", survey->targets[i].name, target->vendor,
                 target->family_name, target->chip ? ", " : "", target->chip ? target->chip : "");
        gtally_print_text(out, text);
        putc('\n', out);
        print_fact(out, "front end", info->front_end);
        print_fact(out, "back end", info->back_end);
        snprintf(text, sizeof text, "%s, which is what instrs and loops count", info->isa->name);
        print_fact(out, "listing", gtally_lists_own_code(info) ? NULL : text);
        if (survey->costs && survey->targets[i].adapter)
            print_fact(out, "gpu.time", "as the run has it, from the GPU that was recorded");
        print_fact(out, "manual", target->isa_url);
        const char *cause = why_no_occupancy(profile);
        snprintf(text, sizeof text, "unknown: %s", cause ? cause : "");
        print_fact(out, "occupancy", cause ? text : NULL);
    }
    putc('\n', out);
}

static gtally_status print_table(const gtally_shader_profile *profile, gtally_isa_table table,
                                 uint32_t which, FILE *out, gtally_error *error)
{
    const gtally_isa *isa = gtally_shader_profile_describe(profile)->isa;
    const bool types = table == GTALLY_ISA_INSTRUCTION_TYPES;
    const uint32_t only_types = types ? 0 : GTALLY_FIELD_NOT_IN_TABLE;
    const gtally_field fields[] = {{"id", GTALLY_FIELD_INTEGER, 0, NULL},
                                   {gtally_isa_table_key(table), GTALLY_FIELD_TEXT, 0, NULL},
                                   {"category", GTALLY_FIELD_TEXT, only_types, NULL},
                                   {"cycles", GTALLY_FIELD_INTEGER, only_types, NULL},
                                   {"description", GTALLY_FIELD_TEXT, GTALLY_FIELD_WRAP, NULL}};
    const gtally_printer_params params = {
        .out = out, .fields = fields, .field_count = GTALLY_COUNT_OF(fields)};
    gtally_printer *printer = NULL;
    putc('\n', out);
    gtally_status status = gtally_printer_open(&params, &printer, error);
    for (uint32_t id = 0;
         status == GTALLY_OK &&
         (id = gtally_shader_profile_entry(profile, table, which, id)) != GTALLY_NONE;
         id++) {
        const gtally_isa_entry *entry = &isa->entries[table][id];
        const gtally_cell cells[] = {
            {.integer = id},
            {.text = entry->name},
            {.text = types ? isa->entries[GTALLY_ISA_CATEGORIES][entry->category].name : NULL},
            {.integer = entry->cycles, .absent = !entry->cycles},
            {.text = entry->description}};
        status = gtally_printer_row(printer, cells, error);
    }
    if (status == GTALLY_OK)
        status = gtally_printer_finish(printer, NULL, error);
    gtally_printer_destroy(printer);
    return status;
}

gtally_status gtally_survey_print_tables(const gtally_survey *survey, FILE *out,
                                         gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < survey->target_count; i++) {
        fputs("\nTables of ", out);
        gtally_print_text(out, survey->targets[i].name);
        putc('\n', out);
        for (gtally_isa_table table = 0; status == GTALLY_OK && table < GTALLY_ISA_TABLE_COUNT;
             table++)
            status = print_table(survey->targets[i].profile, table, survey->entries, out, error);
    }
    return status;
}
