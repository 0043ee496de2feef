#include "report/zones.h"

#include "compare/facts.h"
#include "run/store/map.h"
#include "util/error.h"

#include <gputally/profiler.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>
#include <utlist.h>

/* The zones of one path on one side of one source. Path 0 is that side's root. */
typedef struct zone_row {
    struct zone_row *children;
    struct zone_row *next;
    struct zone_row *prev;
    struct zone_source *source;
    bool gpu;
    const char *name;
    uint32_t depth; /* 1 at the top level */
    uint64_t calls;
    uint64_t frames;
    uint64_t last_frame;
    uint64_t timed_calls;
    gtally_value time_ns;
    double frame_ns; /* of the last frame */
    double longest_frame_ns;
    gtally_sum sums[];
} zone_row;

typedef struct zone_source {
    uint32_t pid;
    gtally_calculator calculator;
    uint32_t *places; /* among the fields, of each counter */
} zone_source;

enum { PID, SIDE, ZONE_IN_TREE, ZONE, DEPTH, FRAMES, CALLS, TIME, MEAN, LONGEST, FIRST_COUNTER };

static const gtally_field key_fields[FIRST_COUNTER] = {
    [PID] = {"pid", GTALLY_FIELD_INTEGER, GTALLY_FIELD_KEY, NULL},
    [SIDE] = {"side", GTALLY_FIELD_TEXT, GTALLY_FIELD_KEY, NULL},
    [ZONE_IN_TREE] = {"zone", GTALLY_FIELD_TEXT, GTALLY_FIELD_KEY | GTALLY_FIELD_ONLY_IN_TABLE,
                      NULL},
    [ZONE] = {"zone", GTALLY_FIELD_TEXT, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [DEPTH] = {"depth", GTALLY_FIELD_INTEGER, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [FRAMES] = {"frames", GTALLY_FIELD_INTEGER, 0, NULL},
    [CALLS] = {"calls", GTALLY_FIELD_INTEGER, 0, NULL},
    [TIME] = {"zone.time", GTALLY_FIELD_COUNTER, 0, "ns"},
    [MEAN] = {"zone.frame_mean", GTALLY_FIELD_COUNTER, 0, "ns"},
    [LONGEST] = {"zone.frame_max", GTALLY_FIELD_COUNTER, 0, "ns"},
};

typedef struct zone_report {
    gtally_run *run;
    gtally_map sources;
    gtally_map rows;
    GTALLY_ARRAY(gtally_field) fields;
    GTALLY_ARRAY(char) path;
    gtally_cell *cells;
    gtally_printer *printer;
} zone_report;

static bool place_counters(zone_report *report, zone_source *source)
{
    source->places = calloc(source->calculator.counter_count + 1, sizeof *source->places);
    for (uint32_t i = 0; source->places && i < source->calculator.counter_count; i++) {
        const gtally_counter *counter = gtally_plan_counter(source->calculator.plan, i);
        uint32_t place = FIRST_COUNTER;
        while (place < report->fields.count &&
               strcasecmp(report->fields.items[place].name, counter->name) != 0)
            place++;
        if (place == report->fields.count &&
            !GTALLY_APPEND(&report->fields,
                           (gtally_field){counter->name, GTALLY_FIELD_COUNTER,
                                          GTALLY_FIELD_SCALE | GTALLY_FIELD_HIDE_IF_EMPTY,
                                          counter->unit}))
            return false;
        source->places[i] = place;
    }
    return source->places != NULL;
}

static gtally_status obtain_source(zone_report *report, const gtally_run_zone *zone,
                                   zone_source **source, gtally_error *error)
{
    *source = gtally_map_obtain(&report->sources, (gtally_key){.numbers = {zone->source}},
                                sizeof **source);
    if (!*source)
        return GTALLY_FAIL_MEMORY(error);
    if ((*source)->places)
        return GTALLY_OK;
    (*source)->pid = zone->pid;
    const gtally_status status =
        gtally_run_zone_calculator(report->run, zone->source, &(*source)->calculator, error);
    return status != GTALLY_OK || place_counters(report, *source) ? status
                                                                  : GTALLY_FAIL_MEMORY(error);
}

static zone_row *obtain_row(zone_report *report, zone_source *source, const gtally_run_zone *zone,
                            uint32_t path)
{
    zone_row *row =
        gtally_map_obtain(&report->rows, (gtally_key){.numbers = {zone->source, zone->gpu, path}},
                          sizeof *row + source->calculator.column_count * sizeof *row->sums);
    if (row) {
        row->source = source;
        row->gpu = zone->gpu;
    }
    return row;
}

static void add_time(zone_row *row, const gtally_run_zone *zone)
{
    if (!row->frames || zone->frame != row->last_frame) {
        row->frames++;
        row->last_frame = zone->frame;
        row->frame_ns = 0;
    }
    row->calls += !(zone->flags & GTALLY_ZONE_FROM_EARLIER_FRAME);
    row->timed_calls += !zone->time_ns.missing;
    row->frame_ns += zone->time_ns.number;
    row->longest_frame_ns = MAX(row->longest_frame_ns, row->frame_ns);
    row->time_ns.number += zone->time_ns.number;
    row->time_ns.quality |= zone->time_ns.quality;
    if (zone->time_ns.missing)
        row->time_ns.missing = zone->time_ns.missing;
}

static gtally_status add_zone(void *user_data, const gtally_run_zone *zone, gtally_error *error)
{
    zone_report *report = user_data;
    zone_source *source;
    const gtally_status status = obtain_source(report, zone, &source, error);
    if (status != GTALLY_OK)
        return status;
    zone_row *parent = obtain_row(report, source, zone, zone->parent_path);
    zone_row *row = obtain_row(report, source, zone, zone->path);
    if (!parent || !row)
        return GTALLY_FAIL_MEMORY(error);
    if (!row->name) {
        if (parent->depth == GTALLY_MAX_LABEL_DEPTH || (zone->parent_path && !parent->name))
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s is damaged: its zones form no tree",
                               gtally_run_describe(report->run)->name);
        row->name = zone->name;
        row->depth = parent->depth + 1;
        DL_APPEND(parent->children, row);
    }
    add_time(row, zone);
    if (zone->sums)
        gtally_sums_merge(&source->calculator, row->sums, NULL, zone->sums);
    return GTALLY_OK;
}

static void fill_cells(zone_report *report, const zone_row *row)
{
    gtally_cell *cells = report->cells;
    gtally_value time_ns = row->time_ns;
    time_ns.quality |= time_ns.missing && row->timed_calls ? GTALLY_PARTIAL : 0;
    cells[PID].integer = row->source->pid;
    cells[SIDE].text = row->gpu ? "gpu" : "cpu";
    cells[ZONE_IN_TREE] = (gtally_cell){.text = row->name, .indent = row->depth - 1};
    cells[ZONE].text = report->path.items;
    cells[DEPTH].integer = row->depth;
    cells[FRAMES].integer = (int64_t)row->frames;
    cells[CALLS].integer = (int64_t)row->calls;
    cells[TIME].value = cells[MEAN].value = cells[LONGEST].value = time_ns;
    cells[MEAN].value.number /= (double)row->frames;
    cells[LONGEST].value.number = row->longest_frame_ns;
    for (size_t i = FIRST_COUNTER; i < report->fields.count; i++)
        cells[i].absent = true;

    gtally_calculator *calculator = &row->source->calculator;
    if (!row->gpu || !calculator->plan)
        return;
    const gtally_value *values = gtally_sums_evaluate(calculator, row->sums);
    for (uint32_t i = 0; i < calculator->counter_count; i++)
        cells[row->source->places[i]] = (gtally_cell){.value = values[i]};
}

static gtally_status print_children(zone_report *report, const zone_row *parent,
                                    gtally_error *error)
{
    const size_t parent_bytes = report->path.count;
    gtally_status status = GTALLY_OK;
    for (const zone_row *row = parent->children; status == GTALLY_OK && row; row = row->next) {
        if (!GTALLY_RESERVE(&report->path, strlen(row->name) + 2))
            return GTALLY_FAIL_MEMORY(error);
        report->path.count += (size_t)sprintf(report->path.items + parent_bytes, "%s%s",
                                              parent->depth ? "/" : "", row->name);
        fill_cells(report, row);
        status = gtally_printer_row(report->printer, report->cells, error);
        if (status == GTALLY_OK)
            status = print_children(report, row, error);
        report->path.count = parent_bytes;
    }
    return status;
}

static gtally_status print_rows(zone_report *report, gtally_format format, FILE *out,
                                gtally_error *error)
{
    const void *first = gtally_map_next(&report->sources, NULL);
    if (!first || !gtally_map_next(&report->sources, first))
        report->fields.items[PID].flags |= GTALLY_FIELD_NOT_IN_TABLE;
    report->cells = calloc(report->fields.count, sizeof *report->cells);
    json_t *extra =
        json_pack("{ss so}", "by", "zone", "run", gtally_stored_facts_json(report->run, NULL));
    const gtally_printer_params params = {.out = out,
                                          .format = format,
                                          .fields = report->fields.items,
                                          .field_count = (uint32_t)report->fields.count};
    if (format == GTALLY_FORMAT_TABLE)
        gtally_print_facts(report->run, NULL, out);
    gtally_status status = report->cells && extra
                               ? gtally_printer_open(&params, &report->printer, error)
                               : GTALLY_FAIL_MEMORY(error);
    for (const zone_row *row = NULL;
         status == GTALLY_OK && (row = gtally_map_next(&report->rows, row));) {
        if (row->depth == 0)
            status = print_children(report, row, error);
    }
    if (status == GTALLY_OK)
        status = gtally_printer_finish(report->printer, extra, error);
    json_decref(extra);
    return status;
}

gtally_status gtally_report_zones(gtally_run *run, uint32_t repeat, gtally_format format, FILE *out,
                                  gtally_error *error)
{
    zone_report report = {.run = run};
    if (!GTALLY_RESERVE(&report.fields, FIRST_COUNTER))
        return GTALLY_FAIL_MEMORY(error);
    memcpy(report.fields.items, key_fields, sizeof key_fields);
    report.fields.count = FIRST_COUNTER;
    gtally_status status = gtally_run_zones(run, repeat, add_zone, &report, error);
    if (status == GTALLY_OK)
        status = print_rows(&report, format, out, error);

    gtally_printer_destroy(report.printer);
    for (zone_source *source = NULL; (source = gtally_map_next(&report.sources, source));) {
        gtally_calculator_release(&source->calculator);
        free(source->places);
    }
    gtally_map_clear(&report.sources);
    gtally_map_clear(&report.rows);
    free(report.fields.items);
    free(report.path.items);
    free(report.cells);
    return status;
}
