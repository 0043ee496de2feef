#include "compare/level_cache.h"

#include "util/error.h"

typedef struct kept_row {
    struct kept_row *next;
    gtally_grouping level;
    gtally_work work;
    const gtally_value *values;
} kept_row;

typedef struct kept_repeat {
    kept_row *first;
    gtally_frame_range frames;
    bool is_whole;
} kept_repeat;

typedef struct keeper {
    gtally_arena *arena;
    const gtally_run *run;
    kept_row **next;
} keeper;

static gtally_status keep_row(void *user_data, gtally_grouping level, const gtally_row *row,
                              gtally_error *error)
{
    keeper *keep = user_data;
    kept_row *kept = GTALLY_ARENA_NEW(keep->arena, kept_row, 1);
    if (!kept)
        return GTALLY_FAIL_MEMORY(error);
    const uint32_t count = gtally_plan_counter_count(gtally_run_plan(keep->run, row->work.plan));
    *kept = (kept_row){NULL, level, row->work,
                       gtally_arena_copy(keep->arena, row->values, count, sizeof *row->values)};
    kept->work.kind = gtally_arena_text(keep->arena, row->work.kind);
    *keep->next = kept;
    keep->next = &kept->next;
    return keep->arena->failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

gtally_status gtally_cached_levels(gtally_level_cache *cache, gtally_run *run,
                                   const gtally_level_query *query, gtally_level_visitor visit,
                                   void *user_data, gtally_error *error)
{
    if (!cache)
        return gtally_run_levels(run, query, visit, user_data, error);
    /* More labels may fold in another way. */
    const uint32_t labels = query->folding ? gtally_run_describe(run)->label_count : 0;
    kept_repeat *repeat = gtally_map_obtain(
        &cache->repeats, (gtally_key){.numbers = {query->repeat, labels}}, sizeof *repeat);
    if (!repeat)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    if (!repeat->is_whole || !gtally_same_frames(repeat->frames, query->frames)) {
        *repeat = (kept_repeat){.frames = query->frames};
        status = gtally_run_levels(run, query, keep_row,
                                   &(keeper){&cache->arena, run, &repeat->first}, error);
        repeat->is_whole = status == GTALLY_OK;
        cache->has_diverged |= gtally_run_describe(run)->first_divergence != NULL;
    }
    for (const kept_row *kept = repeat->first; status == GTALLY_OK && kept; kept = kept->next)
        status = visit(user_data, kept->level,
                       &(gtally_row){.work = kept->work, .values = kept->values}, error);
    return status;
}

typedef struct kept_zone {
    struct kept_zone *next;
    gtally_zone_row row;
} kept_zone;

typedef struct kept_zones {
    kept_zone *first;
    gtally_zone_frames frames;
    bool is_whole;
} kept_zones;

typedef struct zone_keeper {
    gtally_arena *arena;
    const gtally_run *run;
    kept_zone **next;
} zone_keeper;

static gtally_status keep_zone(void *user_data, const gtally_zone_row *row, gtally_error *error)
{
    zone_keeper *keep = user_data;
    kept_zone *kept = GTALLY_ARENA_NEW(keep->arena, kept_zone, 1);
    if (!kept)
        return GTALLY_FAIL_MEMORY(error);
    kept->row = *row;
    kept->row.name = gtally_arena_text(keep->arena, row->name);
    kept->row.label = NULL;
    if (row->values)
        kept->row.values =
            gtally_arena_copy(keep->arena, row->values,
                              gtally_plan_counter_count(gtally_run_zone_plan(keep->run, row->plan)),
                              sizeof *row->values);
    *keep->next = kept;
    keep->next = &kept->next;
    return keep->arena->failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

gtally_status gtally_cached_zone_rows(gtally_level_cache *cache, gtally_run *run,
                                      const gtally_zone_query *query, gtally_zone_row_visitor visit,
                                      void *user_data, gtally_error *error)
{
    if (!cache)
        return gtally_run_zone_rows(run, query, visit, user_data, error);
    kept_zones *zones =
        gtally_map_obtain(&cache->zones, (gtally_key){.numbers = {query->repeat}}, sizeof *zones);
    if (!zones)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    if (!zones->is_whole || memcmp(&zones->frames, &query->frames, sizeof query->frames) != 0) {
        *zones = (kept_zones){.frames = query->frames};
        status = gtally_run_zone_rows(run, query, keep_zone,
                                      &(zone_keeper){&cache->arena, run, &zones->first}, error);
        zones->is_whole = status == GTALLY_OK;
    }
    for (const kept_zone *kept = zones->first; status == GTALLY_OK && kept; kept = kept->next)
        status = visit(user_data, &kept->row, error);
    return status;
}

void gtally_level_cache_release(gtally_level_cache *cache)
{
    gtally_map_clear(&cache->zones);
    gtally_map_clear(&cache->repeats);
    gtally_arena_release(&cache->arena);
}
