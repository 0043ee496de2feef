/* A row of figures for each shader. */
#include "report/shaders/survey.h"

#include "util/array.h"

#include <string.h>

enum { NAME, STAGE, TARGET, TIME, SHARE, FIRST_COUNTER };
enum { MAX_FIELDS = FIRST_COUNTER + GTALLY_MAX_SHADER_COUNTERS + 2 };

/* A table has room for these, under shorter names. */
static const struct {
    const char *counter;
    const char *heading;
} headings[] = {
    {"code.instructions", "instrs"},   {"code.bytes", "bytes"},         {"code.loops", "loops"},
    {"code.vector_registers", "regs"}, {"code.live_registers", "live"}, {"code.spills", "spills"},
    {"code.scratch_bytes", "scratch"}, {"code.shared_bytes", "shared"}, {"code.waves", "waves"},
};

static bool any_has(const gtally_survey *survey, uint32_t counter)
{
    for (gtally_survey_cursor at = {.survey = survey}; gtally_survey_next(&at);) {
        if (!gtally_shader_value(at.target->profile, at.shader, counter).missing)
            return true;
    }
    return false;
}

static gtally_field table_field(const gtally_survey *survey, uint32_t counter)
{
    const char *name = gtally_shader_counter_at(counter)->name;
    for (size_t i = 0; i < GTALLY_COUNT_OF(headings); i++) {
        if (strcmp(headings[i].counter, name) == 0 && any_has(survey, counter))
            return (gtally_field){headings[i].heading, GTALLY_FIELD_INTEGER, 0, NULL};
    }
    return (gtally_field){name, GTALLY_FIELD_INTEGER, GTALLY_FIELD_NOT_IN_TABLE, NULL};
}

static uint32_t choose_fields(const gtally_survey *survey, bool table, gtally_field *fields)
{
    const uint32_t untimed = survey->costs ? 0 : GTALLY_FIELD_NOT_IN_TABLE;
    fields[NAME] = (gtally_field){"pipeline", GTALLY_FIELD_TEXT, GTALLY_FIELD_KEY, NULL};
    fields[STAGE] = (gtally_field){"stage", GTALLY_FIELD_TEXT, GTALLY_FIELD_KEY, NULL};
    fields[TARGET] = (gtally_field){
        "target", GTALLY_FIELD_TEXT,
        survey->target_count > 1 ? GTALLY_FIELD_KEY : GTALLY_FIELD_NOT_IN_TABLE, NULL};
    fields[TIME] = (gtally_field){"gpu.time", GTALLY_FIELD_COUNTER, untimed, "ns"};
    fields[SHARE] = (gtally_field){"share", GTALLY_FIELD_NUMBER, untimed, "%"};
    uint32_t count = FIRST_COUNTER;
    for (const gtally_shader_counter *counter;
         (counter = gtally_shader_counter_at(count - FIRST_COUNTER)); count++)
        fields[count] = table
                            ? table_field(survey, count - FIRST_COUNTER)
                            : (gtally_field){counter->name, GTALLY_FIELD_COUNTER, 0, counter->unit};
    fields[count++] = (gtally_field){"advice", GTALLY_FIELD_TEXT, GTALLY_FIELD_WRAP, NULL};
    fields[count++] = (gtally_field){"problem", GTALLY_FIELD_TEXT, GTALLY_FIELD_NOT_IN_TABLE, NULL};
    return count;
}

static void fill_cells(const gtally_survey_cursor *at, bool table, gtally_cell *cells)
{
    const gtally_shader *shader = at->shader;
    const gtally_pipeline_cost *cost =
        at->survey->costs ? &at->survey->costs[shader->pipeline] : NULL;
    const bool ran = cost && cost->events;
    cells[NAME] = (gtally_cell){.text = shader->name};
    cells[STAGE] = (gtally_cell){.text = shader->stage};
    cells[TARGET] = (gtally_cell){.text = at->target->name};
    cells[TIME] = ran ? (gtally_cell){.value = cost->time_ns} : (gtally_cell){.absent = true};
    cells[SHARE] = ran ? (gtally_cell){.value = cost->time_share} : (gtally_cell){.absent = true};
    gtally_cell *cell = cells + FIRST_COUNTER;
    for (uint32_t i = 0; gtally_shader_counter_at(i); i++) {
        const gtally_value value = gtally_shader_value(at->target->profile, shader, i);
        *cell++ = (gtally_cell){
            .value = value, .integer = (int64_t)value.number, .absent = table && value.missing};
    }
    const bool known = shader->occupancy.waves != GTALLY_NONE;
    *cell++ = (gtally_cell){.text = table && shader->problem ? "failed"
                                    : known                  ? shader->occupancy.advice
                                                             : NULL};
    *cell = (gtally_cell){.text = shader->problem};
}

gtally_status gtally_survey_print_rows(const gtally_survey *survey, gtally_format format, FILE *out,
                                       gtally_error *error)
{
    const bool table = format == GTALLY_FORMAT_TABLE;
    gtally_field fields[MAX_FIELDS];
    const gtally_printer_params params = {.out = out,
                                          .format = format,
                                          .fields = fields,
                                          .field_count = choose_fields(survey, table, fields)};
    gtally_printer *printer = NULL;
    gtally_status status = gtally_printer_open(&params, &printer, error);
    for (gtally_survey_cursor at = {.survey = survey};
         status == GTALLY_OK && gtally_survey_next(&at);) {
        gtally_cell cells[MAX_FIELDS];
        fill_cells(&at, table, cells);
        status = gtally_printer_row(printer, cells, error);
    }
    if (status == GTALLY_OK)
        status = gtally_printer_finish(printer, NULL, error);
    gtally_printer_destroy(printer);
    return status;
}
