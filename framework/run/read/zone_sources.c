#include "run/read/zone_sources.h"

#include "core/plan/plan_json.h"
#include "run/alike_plans.h"
#include "run/zones.h"
#include "util/arena.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct source_loader {
    gtally_run *run;
    gtally_map plans; /* one more than its index, by its text */
} source_loader;

static gtally_status add_plan(gtally_run *run, const char *json, uint32_t *index,
                              gtally_error *error)
{
    if (!GTALLY_RESERVE(&run->zone_plans, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_plan *plan = NULL;
    gtally_error cause;
    if (gtally_plan_from_json(json, strlen(json), &plan, &cause))
        return gtally_run_damaged(run, cause.message, error);
    for (*index = 0; *index < run->zone_plans.count; ++*index) {
        if (gtally_plans_are_alike(run->zone_plans.items[*index].calculator.plan, plan)) {
            gtally_plan_destroy(plan);
            return GTALLY_OK;
        }
    }
    gtally_zone_plan *added = &run->zone_plans.items[run->zone_plans.count++];
    added->is_left_out = false;
    return gtally_calculator_init(&added->calculator, plan, error);
}

static gtally_status load_source(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    source_loader *load = user_data;
    gtally_run *run = load->run;
    const uint64_t repeat = (uint64_t)sqlite3_column_int64(row, 1);
    if (sqlite3_column_int64(row, 0) != (int64_t)run->zone_sources.count ||
        repeat >= GTALLY_MAX_REPEATS)
        return gtally_run_damaged(run, "a source of zones makes no sense", error);
    run->facts.repeat_count = MAX(run->facts.repeat_count, (uint32_t)repeat + 1);
    gtally_zone_source source = {(uint32_t)repeat, GTALLY_NO_ZONE_PLAN};
    const char *json = (const char *)sqlite3_column_text(row, 2);
    if (json && *json) {
        uint32_t *known =
            gtally_map_obtain(&load->plans, (gtally_key){.text = json}, sizeof *known);
        if (!known)
            return GTALLY_FAIL_MEMORY(error);
        source.plan = *known - 1;
        const gtally_status status = *known ? GTALLY_OK : add_plan(run, json, &source.plan, error);
        if (status != GTALLY_OK)
            return status;
        *known = source.plan + 1;
    }
    return GTALLY_APPEND(&run->zone_sources, source) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status load_frames(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    const uint64_t source = (uint64_t)sqlite3_column_int64(row, 0);
    if (source >= run->zone_sources.count)
        return gtally_run_damaged(run, "a source of zones is missing", error);
    gtally_zone_extent *extent = &run->zone_extents[run->zone_sources.items[source].repeat];
    const bool is_first = !extent->frames.sides[0].end && !extent->frames.sides[1].end;
    const int64_t first_row = sqlite3_column_int64(row, 4);
    extent->first_row = is_first ? first_row : MIN(extent->first_row, first_row);
    extent->last_row = MAX(extent->last_row, sqlite3_column_int64(row, 5));
    gtally_frame_range *frames = &extent->frames.sides[sqlite3_column_int(row, 1) != 0];
    const uint64_t first = (uint64_t)sqlite3_column_int64(row, 2);
    frames->first = frames->end ? MIN(frames->first, first) : first;
    frames->end = MAX(frames->end, (uint64_t)sqlite3_column_int64(row, 3) + 1);
    run->facts.has_dropped_zones |= sqlite3_column_int(row, 6) != 0;
    return GTALLY_OK;
}

gtally_status gtally_run_load_zone_sources(gtally_run *run, gtally_error *error)
{
    source_loader load = {.run = run};
    const gtally_status status =
        gtally_run_select(run, "SELECT id, repeat, plan FROM zone_sources ORDER BY id", NULL,
                          load_source, &load, error);
    gtally_map_clear(&load.plans);
    if (status != GTALLY_OK)
        return status;
    run->zone_extents = calloc(run->facts.repeat_count, sizeof *run->zone_extents);
    if (!run->zone_extents)
        return GTALLY_FAIL_MEMORY(error);
    return gtally_run_select(run,
                             "SELECT source, gpu, min(number), max(number), min(id), max(id),"
                             " max(dropped_zones) > 0 FROM zone_frames GROUP BY 1, 2",
                             NULL, load_frames, run, error);
}

static gtally_status look_up(const gtally_plan *stored, const gtally_definitions *definitions,
                             const char *name, gtally_error *error)
{
    const gtally_plan_params one = {.struct_size = sizeof one, .counters = name};
    gtally_plan *plan = NULL;
    const gtally_status status = gtally_plan_reselect(stored, definitions, &one, &plan, error);
    gtally_plan_destroy(plan);
    return status;
}

static void add_name(const char **list, const char *name, gtally_arena *arena)
{
    *list = gtally_arena_format(arena, "%s%s%s", *list ? *list : "", *list ? "," : "", name);
}

gtally_status gtally_run_reselect_events(gtally_run *run, uint32_t index,
                                         const gtally_definitions *definitions,
                                         const gtally_plan_params *params, gtally_error *error)
{
    if (!run->zone_sources.count || !params->counters)
        return gtally_run_reselect_plan(run, index, definitions, params, error);
    const gtally_plan *stored = gtally_run_plan(run, index);
    gtally_arena arena = {0};
    gtally_plan_params known = *params;
    known.counters = NULL;
    char *names = gtally_arena_text(&arena, params->counters);
    for (const char *name; (name = strsep(&names, ", "));) {
        const bool is_zone_time = gtally_same_name(name, GTALLY_ZONE_TIME_COUNTER) ||
                                  gtally_same_name(name, GTALLY_CPU_ZONE_TIME);
        if (!is_zone_time || look_up(stored, definitions, name, NULL) == GTALLY_OK)
            add_name(&known.counters, name, &arena);
        else if (look_up(stored, definitions, "gpu.time", NULL) == GTALLY_OK)
            add_name(&known.counters, "gpu.time", &arena);
    }
    const gtally_status status =
        arena.failed ? GTALLY_FAIL_MEMORY(error)
                     : gtally_run_reselect_plan(run, index, definitions, &known, error);
    gtally_arena_release(&arena);
    return status;
}

/* Of a list of names, those that the plan knows. A zone has its time whatever its plan is. */
static gtally_status keep_known(const gtally_run *run, const gtally_plan *stored,
                                const gtally_definitions *definitions, const char **list,
                                gtally_arena *arena, gtally_error *error)
{
    char *names = gtally_arena_text(arena, *list);
    *list = NULL;
    for (const char *name; (name = strsep(&names, ", "));) {
        if (!*name)
            continue;
        const gtally_status status = look_up(stored, definitions, name, error);
        if (status == GTALLY_OK)
            add_name(list, name, arena);
        else if (status != GTALLY_ERROR_NOT_FOUND ||
                 (!run->plans.count && !gtally_name_matches("*.time", name)))
            return status;
    }
    return arena->failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

gtally_status gtally_run_reselect_zones(gtally_run *run, const gtally_definitions *definitions,
                                        const gtally_plan_params *params, gtally_error *error)
{
    gtally_arena arena = {0};
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < run->zone_plans.count; i++) {
        gtally_zone_plan *zones = &run->zone_plans.items[i];
        gtally_plan_params known = *params;
        status =
            keep_known(run, zones->calculator.plan, definitions, &known.counters, &arena, error);
        zones->is_left_out = params->counters && !known.counters && !known.sets;
        if (status == GTALLY_OK && !zones->is_left_out)
            status = gtally_run_reselect_plan(run, (uint32_t)run->plans.count + i, definitions,
                                              &known, error);
    }
    gtally_arena_release(&arena);
    return status;
}
