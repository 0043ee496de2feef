#include "run/zones.h"

#include "core/plan/plan_json.h"
#include "run/read/contents.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct zone_scan {
    gtally_run *run;
    gtally_calculator *calculator;
    gtally_sum *sums;
    gtally_run_zone of_source;
    gtally_map names; /* of lanes and paths, by their ids */
    gtally_zone_visitor visit;
    void *user_data;
} zone_scan;

bool gtally_run_has_zones(const gtally_run *run)
{
    return run->facts.has_zones;
}

static gtally_status load_plan(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    zone_scan *scan = user_data;
    const char *json = (const char *)sqlite3_column_text(row, 0);
    if (!json || !*json)
        return GTALLY_OK;
    gtally_plan *plan = NULL;
    gtally_error cause;
    if (gtally_plan_from_json(json, strlen(json), &plan, &cause))
        return gtally_run_damaged(scan->run, cause.message, error);
    return gtally_calculator_init(scan->calculator, plan, error);
}

gtally_status gtally_run_zone_calculator(gtally_run *run, uint32_t source,
                                         gtally_calculator *calculator, gtally_error *error)
{
    *calculator = (gtally_calculator){0};
    return gtally_run_select(run, "SELECT plan FROM zone_sources WHERE id = ? LIMIT 1",
                             (const int64_t[]){source}, load_plan,
                             &(zone_scan){.run = run, .calculator = calculator}, error);
}

static bool add_values(zone_scan *scan, const void *raw, size_t raw_bytes, gtally_run_zone *zone)
{
    gtally_calculator *calculator = scan->calculator;
    if (calculator->pass_count != 1 || raw_bytes != calculator->column_count * sizeof(double))
        return false;
    const gtally_sum weighing = {.weight = MAX(zone->time_ns.number, 1),
                                 .untimed = zone->time_ns.missing};
    memset(scan->sums, 0, calculator->column_count * sizeof *scan->sums);
    const gtally_pass *pass = gtally_plan_pass(calculator->plan, 0);
    gtally_sums_add_raw(calculator, scan->sums, pass, raw, weighing);
    /* A streamed value is the zone's share, by time, of what the whole device did. */
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &pass->samplers[i];
        for (uint32_t each = 0;
             sampler->delivery == GTALLY_DELIVERY_STREAM && each < sampler->column_count; each++)
            scan->sums[sampler->first_column + each].quality |= GTALLY_ESTIMATED;
    }
    zone->plan = calculator->plan;
    zone->sums = scan->sums;
    zone->values = gtally_sums_evaluate(calculator, scan->sums);
    return true;
}

static gtally_status load_process(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    gtally_run_zone *zone = user_data;
    zone->pid = (uint32_t)sqlite3_column_int64(row, 0);
    zone->process = (uint32_t)sqlite3_column_int64(row, 1);
    return GTALLY_OK;
}

static gtally_status enter_source(zone_scan *scan, uint32_t source, gtally_error *error)
{
    if (scan->sums && scan->of_source.source == source)
        return GTALLY_OK;
    free(scan->sums);
    gtally_calculator_release(scan->calculator);
    scan->of_source.source = source;
    const gtally_status status =
        gtally_run_zone_calculator(scan->run, source, scan->calculator, error);
    scan->sums = calloc(scan->calculator->column_count + 1, sizeof *scan->sums);
    if (status != GTALLY_OK || !scan->sums)
        return status != GTALLY_OK ? status : GTALLY_FAIL_MEMORY(error);
    return gtally_run_select(scan->run,
                             "SELECT pid, coalesce((SELECT process FROM recordings r"
                             " WHERE r.repeat = s.repeat AND r.pid = s.pid), -1)"
                             " FROM zone_sources s WHERE id = ?",
                             (const int64_t[]){source}, load_process, &scan->of_source, error);
}

/* Repairing a name for each zone would take most of a scan's time. */
static const char *name_at(zone_scan *scan, sqlite3_stmt *row, int id_column, int name_column)
{
    const char **name = gtally_map_obtain(
        &scan->names, (gtally_key){.numbers = {name_column, sqlite3_column_int64(row, id_column)}},
        sizeof *name);
    if (name && !*name)
        *name =
            gtally_run_keep_text(scan->run, (const char *)sqlite3_column_text(row, name_column));
    return name ? *name : NULL;
}

static gtally_status visit_zone(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    zone_scan *scan = user_data;
    const gtally_status status = enter_source(scan, (uint32_t)sqlite3_column_int64(row, 14), error);
    if (status != GTALLY_OK)
        return status;
    const int64_t start_ns = sqlite3_column_int64(row, 10);
    const int64_t time_ns = sqlite3_column_int64(row, 11);
    gtally_run_zone zone = scan->of_source;
    zone.gpu = sqlite3_column_int(row, 0) != 0;
    zone.frame = (uint64_t)sqlite3_column_int64(row, 1);
    zone.lane = (uint32_t)sqlite3_column_int64(row, 2);
    zone.lane_name = name_at(scan, row, 15, 3);
    zone.path = (uint32_t)sqlite3_column_int64(row, 4);
    zone.parent_path = (uint32_t)sqlite3_column_int64(row, 5);
    zone.name = name_at(scan, row, 4, 6);
    zone.depth = (uint32_t)sqlite3_column_int64(row, 7);
    zone.flags = (uint32_t)sqlite3_column_int64(row, 8);
    zone.time_ns.missing = (uint8_t)sqlite3_column_int(row, 9);
    if (!zone.lane_name || !zone.name)
        return GTALLY_FAIL_MEMORY(error);
    if (start_ns < 0 || time_ns < 0 || zone.parent_path >= zone.path ||
        zone.depth >= GTALLY_MAX_LABEL_DEPTH)
        return gtally_run_damaged(scan->run, "a zone makes no sense", error);
    if (!zone.time_ns.missing) {
        zone.start_ns = (uint64_t)start_ns;
        zone.end_ns = zone.start_ns + (uint64_t)time_ns;
        zone.time_ns.number = (double)time_ns;
        zone.time_ns.quality = (uint16_t)sqlite3_column_int(row, 12) & ~GTALLY_PARTIAL;
    }
    const void *raw = sqlite3_column_blob(row, 13);
    if (raw && !add_values(scan, raw, (size_t)sqlite3_column_bytes(row, 13), &zone))
        return gtally_run_damaged(scan->run, "a zone's values do not fit its plan", error);
    return scan->visit(scan->user_data, &zone, error);
}

static gtally_status read_number(void *number, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    *(int64_t *)number = sqlite3_column_int64(row, 0);
    return GTALLY_OK;
}

/* The first zone past the frames up to this row. Zones are stored in the order of their frames, so
 * a repeat's can be found without reading the others'. */
static gtally_status find_zone_after(const gtally_run *run, int64_t frame_row, int64_t *low,
                                     gtally_error *error)
{
    int64_t high = 0;
    gtally_status status =
        gtally_run_select(run, "SELECT max(id) + 1 FROM zones", NULL, read_number, &high, error);
    for (*low = 0; status == GTALLY_OK && *low < high;) {
        const int64_t middle = *low + (high - *low) / 2;
        int64_t frame = 0;
        status = gtally_run_select(run, "SELECT frame FROM zones WHERE id >= ? ORDER BY id LIMIT 1",
                                   &middle, read_number, &frame, error);
        if (frame <= frame_row)
            *low = middle + 1;
        else
            high = middle;
    }
    return status;
}

gtally_status gtally_run_zones(gtally_run *run, uint32_t repeat, gtally_zone_visitor visit,
                               void *user_data, gtally_error *error)
{
    if (!run->facts.has_zones || repeat >= run->facts.repeat_count)
        return GTALLY_OK;
    const gtally_zone_extent *extent = &run->zone_extents[repeat];
    int64_t first = 0;
    int64_t end = 0;
    gtally_status status = find_zone_after(run, MAX(extent->first_row, 0) - 1, &first, error);
    if (status == GTALLY_OK)
        status = find_zone_after(run, extent->last_row, &end, error);
    if (status != GTALLY_OK)
        return status;
    gtally_calculator calculator = {0};
    zone_scan scan = {
        .run = run, .calculator = &calculator, .visit = visit, .user_data = user_data};
    status = gtally_run_select(
        run,
        "SELECT f.gpu, f.number, l.number, l.name, p.id, p.parent, p.name, z.depth, z.flags,"
        " z.missing, z.start_ns, z.time_ns, z.quality, z.raw, s.id, l.id FROM zones z"
        " CROSS JOIN zone_frames f ON f.id = z.frame CROSS JOIN zone_sources s ON s.id = f.source"
        " CROSS JOIN zone_lanes l ON l.id = z.lane CROSS JOIN zone_paths p ON p.id = z.path"
        " WHERE s.repeat = ? AND z.id >= ? AND z.id < ? ORDER BY z.id",
        (const int64_t[]){repeat, first, end}, visit_zone, &scan, error);
    free(scan.sums);
    gtally_map_clear(&scan.names);
    gtally_calculator_release(&calculator);
    return status;
}
