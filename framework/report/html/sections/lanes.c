/* The timeline's lanes. Events and frames go into one table for each adapter, which the views of
 * those share with the timeline; their lanes are stretches of it. Any other lane has its own. */
#include "print/printer.h"
#include "report/html/contents.h"
#include "report/timeline/timeline.h"
#include "util/error.h"

#include <stdlib.h>

enum { FLAG_UNALIGNED = 1, FLAG_FIRST_USE = 2, FLAG_UNTIMED = 4 };

static const char *const span_fields[] = {"start", "duration", "flags", "name", "depth", NULL};
static const char *const frame_fields[] = {"start",  "duration", "flags", "frame",
                                           "events", "process",  NULL};
static const char *const event_fields[] = {"start", "duration", "flags",    "frame",   "events",
                                           "name",  "event",    "submit",   "queue",   "label",
                                           "kind",  "command",  "pipeline", "process", NULL};

static const char *const kind_names[] = {
    [GTALLY_LANE_ZONES] = "zones",     [GTALLY_LANE_FRAMES] = "frames",
    [GTALLY_LANE_LABELS] = "labels",   [GTALLY_LANE_EVENTS] = "events",
    [GTALLY_LANE_COUNTER] = "counter", [GTALLY_LANE_CALLS] = "calls",
};

typedef struct page_lane {
    gtally_lane_kind kind;
    json_t *described;         /* owned by the list of lanes */
    gtally_page_table *shared; /* NULL if it has a table of its own */
    gtally_page_table own;
    uint64_t row_count;
} page_lane;

typedef struct lane_tables {
    gtally_page_contents *page;
    json_t *list;
    GTALLY_ARRAY(page_lane) lanes;
    struct {
        gtally_page_table frames;
        gtally_page_table events;
    } * by_plan;
    uint64_t
        origin_ns; /* times are told from the first one met, so that doubles hold them exactly */
} lane_tables;

static gtally_status add_lane(void *user_data, const gtally_lane *lane, gtally_error *error)
{
    lane_tables *tables = user_data;
    page_lane added = {.kind = lane->kind};
    if (lane->kind == GTALLY_LANE_EVENTS)
        added.shared = &tables->by_plan[lane->plan].events;
    else if (lane->kind == GTALLY_LANE_FRAMES)
        added.shared = &tables->by_plan[lane->plan].frames;
    else
        added.own =
            gtally_page_new_table(tables->page, span_fields,
                                  lane->zone_plan ? gtally_plan_counter_count(lane->zone_plan)
                                                  : lane->kind == GTALLY_LANE_COUNTER);
    added.described =
        json_pack("{sssososisisosI}", "kind", kind_names[lane->kind], "group",
                  gtally_json_text(lane->group_name), "name", gtally_json_text(lane->name),
                  "adapter", lane->plan, "counter", lane->counter, "zoneCounters",
                  gtally_page_describe_counters(lane->zone_plan), "first",
                  (json_int_t)(added.shared ? added.shared->row_count : 0));
    if (json_array_append_new(tables->list, added.described) != 0 ||
        !GTALLY_APPEND(&tables->lanes, added))
        return GTALLY_FAIL_MEMORY(error);
    return GTALLY_OK;
}

static bool add_event(gtally_page_contents *page, gtally_page_table *table, const double *timing,
                      const gtally_lane_span *span)
{
    const gtally_work *work = span->work;
    const double name = gtally_page_word(page, span->name);
    const double kind = gtally_page_word(page, work->kind);
    const double command = gtally_page_word(page, work->command);
    const double cells[] = {timing[0],
                            timing[1],
                            timing[2],
                            (double)work->frame,
                            (double)work->events,
                            name,
                            (double)work->event,
                            (double)work->submit,
                            work->queue,
                            work->label,
                            kind,
                            command,
                            work->pipeline,
                            work->process};
    return name >= 0 && kind >= 0 && command >= 0 &&
           gtally_page_table_add(table, cells, span->values);
}

static gtally_status add_span(void *user_data, const gtally_lane_span *span, gtally_error *error)
{
    lane_tables *tables = user_data;
    page_lane *lane = &tables->lanes.items[span->lane];
    if (!tables->origin_ns)
        tables->origin_ns = span->start_ns;
    const unsigned flags = (span->unaligned ? FLAG_UNALIGNED : 0) |
                           (span->end_ns ? 0 : FLAG_UNTIMED) |
                           (span->work && span->work->first_use ? FLAG_FIRST_USE : 0);
    double cells[] = {span->end_ns ? (double)(int64_t)(span->start_ns - tables->origin_ns) : 0,
                      (double)(span->end_ns - span->start_ns),
                      flags,
                      0,
                      0,
                      0};
    bool added;
    if (span->work && lane->kind == GTALLY_LANE_EVENTS) {
        added = add_event(tables->page, lane->shared, cells, span);
    } else if (span->work && lane->kind == GTALLY_LANE_FRAMES) {
        cells[3] = (double)span->work->frame;
        cells[4] = (double)span->work->events;
        cells[5] = span->work->process;
        added = gtally_page_table_add(lane->shared, cells, span->values);
    } else {
        cells[3] = gtally_page_word(tables->page, span->name);
        cells[4] = span->depth;
        added = cells[3] >= 0 && gtally_page_table_add(&lane->own, cells, span->values);
    }
    lane->row_count++;
    return added ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

/* Frees every table, whatever fails. */
static bool finish_tables(lane_tables *tables, uint32_t plan_count)
{
    int failed = 0;
    for (size_t i = 0; i < tables->lanes.count; i++) {
        page_lane *lane = &tables->lanes.items[i];
        failed |= json_object_set_new(lane->described, "rows", json_integer(lane->row_count));
        if (!lane->shared)
            failed |=
                json_object_set_new(lane->described, "table", gtally_page_table_finish(&lane->own));
    }
    for (uint32_t i = 0; i < plan_count; i++) {
        failed |= gtally_page_set_for_plan(
            tables->page, i, "frames", gtally_page_table_finish(&tables->by_plan[i].frames), NULL);
        failed |= gtally_page_set_for_plan(
            tables->page, i, "events", gtally_page_table_finish(&tables->by_plan[i].events), NULL);
    }
    return !failed;
}

gtally_status gtally_page_add_timeline(gtally_page_contents *page, gtally_error *error)
{
    const uint32_t plan_count = gtally_run_describe(page->run)->plan_count;
    lane_tables tables = {.page = page, .list = json_array()};
    gtally_status status = gtally_page_set(page, "lanes", tables.list, error);
    if (status != GTALLY_OK)
        return status;
    tables.by_plan = calloc(plan_count + 1, sizeof *tables.by_plan);
    if (!tables.by_plan)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < plan_count; i++) {
        const uint32_t counters = gtally_plan_counter_count(gtally_run_plan(page->run, i));
        tables.by_plan[i].frames = gtally_page_new_table(page, frame_fields, counters);
        tables.by_plan[i].events = gtally_page_new_table(page, event_fields, counters);
    }
    const gtally_timeline_visitor visitor = {&tables, add_lane, .span = add_span};
    status = gtally_timeline_walk(
        page->run, gtally_timeline_repeat(page->run, &page->params->query), &visitor, error);
    if (!finish_tables(&tables, plan_count) && status == GTALLY_OK)
        status = GTALLY_FAIL_MEMORY(error);
    free(tables.lanes.items);
    free(tables.by_plan);
    return status;
}
