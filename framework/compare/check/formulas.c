#include "compare/check/formulas.h"

#include "util/names.h"

static bool has_counter(const gtally_plan *plan, const char *name)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (gtally_same_name(counter->name, name))
            return true;
    }
    return false;
}

static const gtally_plan *plan_at(const gtally_run *run, uint32_t index)
{
    const uint32_t count = gtally_run_describe(run)->plan_count;
    return index < count ? gtally_run_plan(run, index) : gtally_run_zone_plan(run, index - count);
}

/* An unknown name is no error here: the limit that has it will fail, and say so. */
static gtally_status add_counter(gtally_run *run, uint32_t index, const char *name,
                                 const gtally_definitions *definitions, gtally_error *error)
{
    const gtally_plan *plan = plan_at(run, index);
    if (gtally_is_pattern(name) || gtally_same_name(name, "all") ||
        gtally_same_name(name, GTALLY_EXACT_COUNTS) || has_counter(plan, name))
        return GTALLY_OK;
    gtally_arena arena = {0};
    gtally_plan_params params = {.struct_size = sizeof params, .counters = name};
    for (uint32_t i = gtally_plan_counter_count(plan); params.counters && i-- > 0;)
        params.counters = gtally_arena_format(&arena, "%s,%s", gtally_plan_counter(plan, i)->name,
                                              params.counters);
    const gtally_status status =
        arena.failed ? GTALLY_FAIL_MEMORY(error)
                     : gtally_run_reselect_plan(run, index, definitions, &params, error);
    gtally_arena_release(&arena);
    return status == GTALLY_ERROR_NOT_FOUND ? GTALLY_OK : status;
}

gtally_status gtally_add_limited_counters(gtally_run *run, const gtally_limits *limits,
                                          const gtally_definitions *definitions,
                                          gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < limits->list.count; i++) {
        const gtally_limit *limit = &limits->list.items[i];
        for (uint32_t name = 0; name < limit->counters.count; name++) {
            for (uint32_t plan = 0; status == GTALLY_OK && plan_at(run, plan); plan++)
                status = add_counter(run, plan, limit->counters.items[name], definitions, error);
        }
    }
    return status;
}
