#include "report/report.h"

#include "compare/facts.h"
#include "print/page.h"
#include "report/columns.h"
#include "report/details.h"
#include "report/timeline/timeline.h"
#include "report/zones.h"
#include "run/scan.h"
#include "run/summary/summary.h"
#include "util/array.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>
#include <strings.h>

/* A table's rows, and those of them for which it lists many counters, unless --top says. */
enum { DEFAULT_TOP = 20, DEFAULT_TURNED_ROWS = 6 };

typedef struct shown_pipeline {
    uint32_t id;
    bool estimated;
} shown_pipeline;

/* Adapters may have different counters. The report has a column for each that any of them has. */
typedef struct reporter {
    gtally_run *run;
    gtally_format format;
    gtally_query query;
    bool time_is_enough;
    gtally_label_folding folding;
    gtally_pipeline_details *details; /* NULL unless they are wanted */
    gtally_row_columns columns;
    uint32_t column_places[GTALLY_MAX_COLUMNS];
    uint32_t placed_columns;
    GTALLY_ARRAY(gtally_field) fields;
    GTALLY_ARRAY(uint32_t) places;    /* among the fields, of each counter of each plan */
    GTALLY_ARRAY(size_t) first_place; /* by plan */
    gtally_cell *cells;
    gtally_printer *printer;
    /* For the lines below a table. */
    GTALLY_ARRAY(shown_pipeline) shown;
    uint32_t hidden_rows;
    bool any_folded;
} reporter;

static bool place_columns(reporter *report, uint32_t end)
{
    const gtally_row_columns *columns = &report->columns;
    for (; report->placed_columns < end; report->placed_columns++) {
        report->column_places[report->placed_columns] = (uint32_t)report->fields.count;
        if (!GTALLY_APPEND(&report->fields, columns->fields[report->placed_columns]))
            return false;
    }
    return true;
}

static bool place_counter(reporter *report, const gtally_calculator *calculator, uint32_t index,
                          bool may_be_there)
{
    const gtally_counter *counter = gtally_plan_counter(calculator->plan, index);
    const bool is_for_scripts = report->time_is_enough &&
                                calculator->time_counter < calculator->counter_count &&
                                gtally_name_matches("direct.*", counter->name);
    size_t place = may_be_there ? 0 : report->fields.count;
    while (place < report->fields.count &&
           (report->fields.items[place].type != GTALLY_FIELD_COUNTER ||
            strcasecmp(report->fields.items[place].name, counter->name) != 0))
        place++;
    const gtally_field field = {counter->name, GTALLY_FIELD_COUNTER,
                                is_for_scripts ? GTALLY_FIELD_NOT_IN_TABLE
                                               : GTALLY_FIELD_SCALE | GTALLY_FIELD_HIDE_IF_EMPTY,
                                counter->unit};
    return (place < report->fields.count || GTALLY_APPEND(&report->fields, field)) &&
           GTALLY_APPEND(&report->places, (uint32_t)place);
}

/* What describes the time stands beside it in a table. In CSV it follows all the counters, so that
 * those keep their places. */
static bool choose_fields(reporter *report)
{
    const gtally_row_columns *columns = &report->columns;
    gtally_choose_columns(report->run, report->query.by, &report->columns);
    bool ok = place_columns(report, columns->key_count);
    const gtally_calculator *calculator;
    for (uint32_t i = 0; ok && (calculator = gtally_run_calculator(report->run, i)); i++) {
        ok = GTALLY_APPEND(&report->first_place, report->places.count);
        for (uint32_t counter = 0; ok && counter < calculator->counter_count; counter++) {
            ok = place_counter(report, calculator, counter, i > 0);
            if (ok && counter == calculator->time_counter && report->format == GTALLY_FORMAT_TABLE)
                ok = place_columns(report, columns->count);
        }
    }
    const gtally_field details = {"details", GTALLY_FIELD_JSON, GTALLY_FIELD_NOT_IN_TABLE, NULL};
    ok = ok && place_columns(report, columns->count) &&
         (!report->details || GTALLY_APPEND(&report->fields, details));
    report->cells = calloc(report->fields.count + 1, sizeof *report->cells);
    return ok && report->cells;
}

static void fill_cells(reporter *report, const gtally_row *row, gtally_arena *arena)
{
    for (size_t i = 0; i < report->fields.count; i++)
        report->cells[i] = (gtally_cell){.absent = true};
    for (uint32_t i = 0; i < report->columns.count; i++)
        report->cells[report->column_places[i]] =
            gtally_column_cell(report->run, &report->query, &report->columns, i, row, arena);
    const size_t first = report->first_place.items[row->work.plan];
    const uint32_t count = gtally_plan_counter_count(gtally_run_plan(report->run, row->work.plan));
    for (uint32_t i = 0; i < count; i++)
        report->cells[report->places.items[first + i]] = (gtally_cell){.value = row->values[i]};
}

/* Gives JSON's last cell its value, which the caller releases. */
static bool add_details(reporter *report, const gtally_row *row, json_t **details)
{
    const shown_pipeline shown = {row->work.pipeline, row->p95_ns.quality & GTALLY_ESTIMATED};
    if (!report->details || !shown.id)
        return true;
    if (report->format != GTALLY_FORMAT_JSON)
        return GTALLY_APPEND(&report->shown, shown);
    *details = gtally_details_json(&report->details[shown.id]);
    report->cells[report->fields.count - 1] = (gtally_cell){.json = *details};
    return *details != NULL;
}

static gtally_status print_row(void *user_data, const gtally_row *row, gtally_error *error)
{
    reporter *report = user_data;
    report->hidden_rows += row->hidden_rows;
    report->any_folded |= report->query.by == GTALLY_BY_LABEL && report->query.folding &&
                          report->folding.name_counts[row->work.label] > 1;
    gtally_arena arena = {0};
    json_t *details = NULL;
    fill_cells(report, row, &arena);
    const gtally_status status = !arena.failed && add_details(report, row, &details)
                                     ? gtally_printer_row(report->printer, report->cells, error)
                                     : GTALLY_FAIL_MEMORY(error);
    json_decref(details);
    gtally_arena_release(&arena);
    return status;
}

/* After the rows, which may add notes. */
static gtally_status finish(const reporter *report, gtally_error *error)
{
    json_t *counters = json_array();
    for (size_t i = 0; i < report->fields.count; i++) {
        const gtally_field *field = &report->fields.items[i];
        if (field->type == GTALLY_FIELD_COUNTER)
            counters = gtally_json_append(counters, json_pack("{so so}", "name",
                                                              gtally_json_text(field->name), "unit",
                                                              gtally_json_optional(field->unit)));
    }
    json_t *extra =
        json_pack("{ss so so}", "by", gtally_grouping_name(report->query.by), "counters", counters,
                  "run", gtally_stored_facts_json(report->run, &report->query));
    const gtally_status status =
        extra ? gtally_printer_finish(report->printer, extra, error) : GTALLY_FAIL_MEMORY(error);
    json_decref(extra);
    return status;
}

static gtally_status print_below_table(const reporter *report, FILE *out, gtally_error *error)
{
    if (report->any_folded || report->hidden_rows)
        putc('\n', out);
    if (report->any_folded)
        fputs("×N stands for N labels that differ only by a number: --no-fold shows each\n", out);
    if (report->hidden_rows)
        fprintf(out, "%u cheaper %s%s left out: --top N or --top all shows more\n",
                report->hidden_rows, gtally_grouping_name(report->query.by),
                report->hidden_rows == 1 ? " is" : "s are");
    if (gtally_run_describe(report->run)->has_zones)
        fputs("\nThe program has zones too: 'gputally report --zones' lists those of a run\n", out);
    bool any_details = false;
    for (size_t i = 0; i < report->shown.count; i++) {
        const shown_pipeline shown = report->shown.items[i];
        const gtally_pipeline_details *details = &report->details[shown.id];
        any_details |= details->facts.count || details->grids.count;
        if (!gtally_print_details(gtally_run_pipeline_at(report->run, shown.id), details,
                                  shown.estimated, gtally_page_width(out), out))
            return GTALLY_FAIL_MEMORY(error);
    }
    if (report->shown.count && !any_details)
        fputs("\nThis run has no details of these pipelines: record it again\n", out);
    return GTALLY_OK;
}

static bool is_ranked(gtally_grouping by)
{
    return by == GTALLY_BY_LABEL || by == GTALLY_BY_PIPELINE;
}

static gtally_status prepare(reporter *report, const gtally_report_params *params,
                             gtally_error *error)
{
    report->query.shares_of_medians = report->format == GTALLY_FORMAT_TABLE;
    gtally_run *run = report->run;
    gtally_query *query = &report->query;
    if (query->by == GTALLY_BY_DEFAULT && gtally_run_has_only_totals(run))
        query->by = GTALLY_BY_TOTAL;
    gtally_status status =
        gtally_resolve_grouping(gtally_run_describe(run)->sampling, &query->by, error);
    const bool is_table = report->format == GTALLY_FORMAT_TABLE;
    if (is_table && is_ranked(query->by) && !query->top)
        query->top = DEFAULT_TOP;
    const bool has_labels = query->by == GTALLY_BY_LABEL || query->by == GTALLY_BY_EVENT;
    if (status == GTALLY_OK && is_table && has_labels && !params->unfolded) {
        status = gtally_fold_labels(run, &report->folding, error);
        query->folding = &report->folding;
    }
    if (status == GTALLY_OK && params->with_details)
        status =
            gtally_run_details(run, gtally_timeline_repeat(run, query), &report->details, error);
    return status != GTALLY_OK || choose_fields(report) ? status : GTALLY_FAIL_MEMORY(error);
}

static gtally_status open_printer(reporter *report, bool has_top, FILE *out, gtally_error *error)
{
    const gtally_grouping by = report->query.by;
    const uint32_t turned_rows = has_top ? UINT32_MAX : DEFAULT_TURNED_ROWS;
    const gtally_printer_params params = {
        .out = out,
        .format = report->format,
        .list_key = "rows",
        .fields = report->fields.items,
        .field_count = (uint32_t)report->fields.count,
        .single = by == GTALLY_BY_TOTAL && gtally_run_describe(report->run)->plan_count == 1,
        .turned_rows = is_ranked(by) || by == GTALLY_BY_TOTAL ? turned_rows : 0,
        .unturned_hint = "With --top N or --top all, every row has its counters listed",
    };
    return gtally_printer_open(&params, &report->printer, error);
}

gtally_status gtally_report_print(gtally_run *run, const gtally_report_params *params,
                                  gtally_format format, FILE *out, gtally_error *error)
{
    /* It has no other rows, whatever the grouping. */
    if (!gtally_run_describe(run)->plan_count && gtally_run_describe(run)->has_zones)
        return gtally_report_zones(run, &params->query, format, out, error);
    reporter report = {.run = run,
                       .format = format,
                       .query = params->query,
                       .time_is_enough = params->time_is_enough};
    gtally_status status = prepare(&report, params, error);
    if (status == GTALLY_OK && format == GTALLY_FORMAT_TABLE)
        gtally_print_facts(run, &report.query, out);
    if (status == GTALLY_OK)
        status = open_printer(&report, params->query.top != 0, out, error);
    if (status == GTALLY_OK)
        status = gtally_run_rows(run, &report.query, print_row, &report, error);
    if (status == GTALLY_OK)
        status = finish(&report, error);
    if (status == GTALLY_OK && format == GTALLY_FORMAT_TABLE)
        status = print_below_table(&report, out, error);
    gtally_printer_destroy(report.printer);
    gtally_run_details_release(run, report.details);
    gtally_label_folding_release(&report.folding);
    free(report.fields.items);
    free(report.places.items);
    free(report.first_place.items);
    free(report.shown.items);
    free(report.cells);
    return status;
}
