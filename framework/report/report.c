#include "report/report.h"

#include "compare/facts.h"
#include "report/columns.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>
#include <strings.h>

/* Adapters may have different counters. The report has a column for each that any of them has. */
typedef struct reporter {
    gtally_run *run;
    gtally_key_columns keys;
    GTALLY_ARRAY(gtally_field) fields; /* the keys, then the counters */
    GTALLY_ARRAY(uint32_t) places;     /* among the fields, of each counter of each plan */
    GTALLY_ARRAY(size_t) first_place;  /* by plan */
    gtally_cell *cells;
    gtally_printer *printer;
} reporter;

static bool place_counter(reporter *report, const gtally_counter *counter, bool may_be_there)
{
    size_t place = may_be_there ? report->keys.count : report->fields.count;
    while (place < report->fields.count &&
           strcasecmp(report->fields.items[place].name, counter->name) != 0)
        place++;
    const gtally_field field = {counter->name, GTALLY_FIELD_COUNTER, 0, counter->unit};
    return (place < report->fields.count || GTALLY_APPEND(&report->fields, field)) &&
           GTALLY_APPEND(&report->places, (uint32_t)place);
}

static bool choose_fields(reporter *report, gtally_grouping by)
{
    gtally_choose_key_columns(report->run, by, &report->keys);
    bool ok = true;
    for (uint32_t i = 0; ok && i < report->keys.count; i++)
        ok = GTALLY_APPEND(&report->fields, report->keys.fields[i]);
    const gtally_plan *plan;
    for (uint32_t i = 0; ok && (plan = gtally_run_plan(report->run, i)); i++) {
        ok = GTALLY_APPEND(&report->first_place, report->places.count);
        for (uint32_t counter = 0; ok && counter < gtally_plan_counter_count(plan); counter++)
            ok = place_counter(report, gtally_plan_counter(plan, counter), i > 0);
    }
    report->cells = calloc(report->fields.count + 1, sizeof *report->cells);
    return ok && report->cells;
}

static gtally_status print_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    reporter *report = user_data;
    gtally_fill_key_columns(report->run, &report->keys, row, report->cells);
    for (size_t i = report->keys.count; i < report->fields.count; i++)
        report->cells[i].absent = true;
    const size_t first = report->first_place.items[row->work.plan];
    const uint32_t count = gtally_plan_counter_count(gtally_run_plan(report->run, row->work.plan));
    for (uint32_t i = 0; i < count; i++)
        report->cells[report->places.items[first + i]] = (gtally_cell){.value = row->values[i]};
    return gtally_printer_row(report->printer, report->cells, error);
}

/* After the rows, which may add notes. */
static gtally_status finish(const reporter *report, gtally_grouping by, gtally_error *error)
{
    json_t *counters = json_array();
    for (size_t i = report->keys.count; i < report->fields.count; i++) {
        const gtally_field *field = &report->fields.items[i];
        counters =
            gtally_json_append(counters, json_pack("{so so}", "name", gtally_json_text(field->name),
                                                   "unit", gtally_json_optional(field->unit)));
    }
    json_t *extra = json_pack("{ss so so}", "by", gtally_grouping_name(by), "counters", counters,
                              "run", gtally_facts_json(report->run));
    const gtally_status status =
        extra ? gtally_printer_finish(report->printer, extra, error) : GTALLY_FAIL_MEMORY(error);
    json_decref(extra);
    return status;
}

gtally_status gtally_report_print(gtally_run *run, const gtally_query *query, gtally_format format,
                                  FILE *out, gtally_error *error)
{
    const gtally_run_facts *facts = gtally_run_describe(run);
    reporter report = {.run = run};
    gtally_grouping by = query->by;
    gtally_status status = gtally_resolve_grouping(facts->sampling, &by, error);
    if (status == GTALLY_OK && !choose_fields(&report, by))
        status = GTALLY_FAIL_MEMORY(error);
    const gtally_printer_params params = {
        .out = out,
        .format = format,
        .list_key = "rows",
        .fields = report.fields.items,
        .field_count = (uint32_t)report.fields.count,
        .single = by == GTALLY_BY_TOTAL && facts->plan_count == 1,
    };
    if (status == GTALLY_OK && format == GTALLY_FORMAT_TABLE)
        gtally_print_facts(run, out);
    if (status == GTALLY_OK)
        status = gtally_printer_open(&params, &report.printer, error);
    if (status == GTALLY_OK)
        status = gtally_run_rows(run, query, print_row, &report, error);
    if (status == GTALLY_OK)
        status = finish(&report, by, error);
    gtally_printer_destroy(report.printer);
    free(report.fields.items);
    free(report.places.items);
    free(report.first_place.items);
    free(report.cells);
    return status;
}
