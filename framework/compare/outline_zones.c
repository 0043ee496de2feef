#include "compare/outline_zones.h"

#include "records/timing.h"
#include "util/error.h"
#include "util/names.h"

/* A zone's counters are these, and then those of its plan. */
enum { CALLS, TIME, FIRST_OF_PLAN };

static const gtally_counter calls = {
    .name = GTALLY_CALLS_COUNTER, .unit = "count", .repeatable = true};

static const struct {
    gtally_grouping level;
    const char *total;
    gtally_counter time;
} sides[] = {{GTALLY_BY_CPU_ZONE, "CPU zones", {.name = GTALLY_CPU_ZONE_TIME, .unit = "ns"}},
             {GTALLY_BY_GPU_ZONE, "GPU zones", {.name = "gpu.time", .unit = "ns"}}};

/* Every zone has a time of its own, which a plan may give only to the outermost. */
static bool is_time(const gtally_counter *counter)
{
    return gtally_same_name(counter->name, sides[true].time.name);
}

static bool describe_total(gtally_outline *outline, const gtally_zone_row *row,
                           gtally_outline_node *total)
{
    const gtally_plan *plan = gtally_run_zone_plan(outline->run, row->plan);
    const uint32_t count = plan ? gtally_plan_counter_count(plan) : 0;
    const gtally_counter **counters =
        GTALLY_ARENA_NEW(&outline->arena, const gtally_counter *, FIRST_OF_PLAN + count);
    if (!counters)
        return false;
    *total = (gtally_outline_node){sides[row->gpu].level, plan, .counters = counters,
                                   .counter_count = FIRST_OF_PLAN, .name = sides[row->gpu].total};
    counters[CALLS] = &calls;
    counters[TIME] = &sides[row->gpu].time;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_time(gtally_plan_counter(plan, i)))
            counters[total->counter_count++] = gtally_plan_counter(plan, i);
    }
    /* The first release kept a plan only for zones with counters. */
    if (!plan && row->gpu && gtally_run_describe(outline->run)->plan_count == 1)
        total->plan = gtally_run_plan(outline->run, 0);
    total->adapter = total->plan ? gtally_plan_adapter(total->plan)->name : "";
    return true;
}

static gtally_key key_of(const gtally_zone_row *row, uint32_t path)
{
    return (gtally_key){.numbers = {row->plan, path, UINT64_MAX - row->gpu}};
}

/* Its parent's row has come before. */
static gtally_outline_node *obtain(gtally_outline *outline, const gtally_zone_row *row)
{
    const gtally_plan *plan = gtally_run_zone_plan(outline->run, row->plan);
    const size_t most_counters = FIRST_OF_PLAN + (plan ? gtally_plan_counter_count(plan) : 0);
    gtally_outline_node *node =
        gtally_map_obtain(&outline->nodes, key_of(row, row->path),
                          sizeof *node + most_counters * sizeof *node->summaries);
    if (!node || node->counters)
        return node;
    gtally_outline_node *parent =
        row->path ? gtally_map_find(&outline->nodes, key_of(row, row->parent_path)) : outline->root;
    if (row->path)
        *node = (gtally_outline_node){parent->level,    parent->plan,     row->path,
                                      parent->adapter,  parent->counters, parent->counter_count,
                                      .name = row->name};
    else if (!describe_total(outline, row, node))
        return NULL;
    gtally_outline_adopt(parent, node);
    return node;
}

static gtally_status add_row(void *user_data, const gtally_zone_row *row, gtally_error *error)
{
    gtally_outline *outline = user_data;
    gtally_outline_node *node = obtain(outline, row);
    if (!node)
        return GTALLY_FAIL_MEMORY(error);
    gtally_summary_observe(&node->summaries[CALLS], (gtally_value){.number = (double)row->calls});
    gtally_value time_ns = row->time_ns;
    /* A CPU driver compiles at first use, unless its cache is warm. */
    if (node->plan && gtally_runs_on_cpu(node->plan))
        time_ns.number -= row->first_use_ns;
    gtally_summary_observe(&node->summaries[TIME], time_ns);
    const gtally_plan *plan = gtally_run_zone_plan(outline->run, row->plan);
    for (uint32_t i = 0, place = FIRST_OF_PLAN; row->values && place < node->counter_count; i++) {
        if (!is_time(gtally_plan_counter(plan, i)))
            gtally_summary_observe(&node->summaries[place++], row->values[i]);
    }
    return GTALLY_OK;
}

gtally_status gtally_outline_zones(gtally_outline *outline, uint32_t repeat, gtally_error *error)
{
    const gtally_zone_frames own = gtally_run_zone_frames(outline->run, repeat);
    outline->zone_repeats += own.sides[false].end || own.sides[true].end;
    const gtally_zone_query query = {repeat, .frames = outline->choice ? outline->choice->zones
                                                                       : GTALLY_ALL_ZONE_FRAMES};
    return gtally_cached_zone_rows(outline->cache, outline->run, &query, add_row, outline, error);
}
