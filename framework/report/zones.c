#include "report/zones.h"

#include "compare/facts.h"
#include "report/timeline/timeline.h"
#include "run/zone_rows.h"
#include "util/arena.h"
#include "util/array.h"
#include "util/error.h"

#include <stdlib.h>
#include <strings.h>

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

typedef struct zone_line {
    gtally_zone_row row;
    const uint32_t *places; /* among the fields, of each of its values */
    uint32_t value_count;
} zone_line;

/* The rows are kept, since they decide the fields. */
typedef struct zone_report {
    gtally_run *run;
    GTALLY_ARRAY(zone_line) rows;
    GTALLY_ARRAY(gtally_field) fields;
    bool has_several_processes;
    gtally_arena arena;
} zone_report;

static bool place_counter(zone_report *report, const gtally_counter *counter, uint32_t *place)
{
    *place = FIRST_COUNTER;
    while (*place < report->fields.count &&
           strcasecmp(report->fields.items[*place].name, counter->name) != 0)
        ++*place;
    return *place < report->fields.count ||
           GTALLY_APPEND(&report->fields,
                         (gtally_field){counter->name, GTALLY_FIELD_COUNTER,
                                        GTALLY_FIELD_SCALE | GTALLY_FIELD_HIDE_IF_EMPTY,
                                        counter->unit});
}

static gtally_status keep_line(void *user_data, const gtally_zone_row *row, gtally_error *error)
{
    zone_report *report = user_data;
    if (!row->depth)
        return GTALLY_OK;
    const gtally_plan *plan = gtally_run_zone_plan(report->run, row->plan);
    const uint32_t count = row->values ? gtally_plan_counter_count(plan) : 0;
    uint32_t *places = GTALLY_ARENA_NEW(&report->arena, uint32_t, count);
    zone_line kept = {*row, places, count};
    kept.row.label = gtally_arena_text(&report->arena, row->label);
    if (count)
        kept.row.values =
            gtally_arena_copy(&report->arena, row->values, count, sizeof *row->values);
    bool ok = !report->arena.failed && GTALLY_APPEND(&report->rows, kept);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = place_counter(report, gtally_plan_counter(plan, i), &places[i]);
    report->has_several_processes |= ok && row->pid != report->rows.items[0].row.pid;
    return ok ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static void fill_cells(const zone_report *report, const zone_line *kept, gtally_cell *cells)
{
    const gtally_zone_row *row = &kept->row;
    cells[PID].integer = row->pid;
    cells[SIDE].text = row->gpu ? "gpu" : "cpu";
    cells[ZONE_IN_TREE] = (gtally_cell){.text = row->name, .indent = row->depth - 1};
    cells[ZONE].text = row->label;
    cells[DEPTH].integer = row->depth;
    cells[FRAMES].integer = (int64_t)row->frames;
    cells[CALLS].integer = (int64_t)row->calls;
    cells[TIME].value = cells[MEAN].value = cells[LONGEST].value = row->time_ns;
    cells[MEAN].value.number /= (double)row->frames;
    cells[LONGEST].value.number = row->longest_frame_ns;
    for (size_t i = FIRST_COUNTER; i < report->fields.count; i++)
        cells[i].absent = true;
    for (uint32_t i = 0; i < kept->value_count; i++)
        cells[kept->places[i]] = (gtally_cell){.value = row->values[i]};
}

static gtally_status print_rows(zone_report *report, gtally_format format, FILE *out,
                                gtally_error *error)
{
    if (!report->has_several_processes)
        report->fields.items[PID].flags |= GTALLY_FIELD_NOT_IN_TABLE;
    gtally_cell *cells = GTALLY_ARENA_NEW(&report->arena, gtally_cell, report->fields.count);
    json_t *extra =
        json_pack("{ss so}", "by", "zone", "run", gtally_stored_facts_json(report->run, NULL));
    const gtally_printer_params params = {.out = out,
                                          .format = format,
                                          .fields = report->fields.items,
                                          .field_count = (uint32_t)report->fields.count};
    if (format == GTALLY_FORMAT_TABLE)
        gtally_print_facts(report->run, NULL, out);
    gtally_printer *printer = NULL;
    gtally_status status =
        cells && extra ? gtally_printer_open(&params, &printer, error) : GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; status == GTALLY_OK && i < report->rows.count; i++) {
        fill_cells(report, &report->rows.items[i], cells);
        status = gtally_printer_row(printer, cells, error);
    }
    if (status == GTALLY_OK)
        status = gtally_printer_finish(printer, extra, error);
    gtally_printer_destroy(printer);
    json_decref(extra);
    return status;
}

gtally_status gtally_report_zones(gtally_run *run, const gtally_query *query, gtally_format format,
                                  FILE *out, gtally_error *error)
{
    zone_report report = {.run = run};
    if (!GTALLY_RESERVE(&report.fields, FIRST_COUNTER))
        return GTALLY_FAIL_MEMORY(error);
    memcpy(report.fields.items, key_fields, sizeof key_fields);
    report.fields.count = FIRST_COUNTER;
    const uint32_t repeat = gtally_timeline_repeat(run, query);
    const gtally_zone_query zones = {repeat, GTALLY_ALL_ZONE_FRAMES, .by_process = true};
    gtally_status status = gtally_run_zone_rows(run, &zones, keep_line, &report, error);
    if (status == GTALLY_OK)
        status = print_rows(&report, format, out, error);
    if (status == GTALLY_OK && !query->one_repeat)
        status = gtally_run_note_one_repeat(run, repeat, error);
    free(report.rows.items);
    free(report.fields.items);
    gtally_arena_release(&report.arena);
    return status;
}
