#include "launch/totals/totals_plan.h"

#include "core/plan/plan_state.h"
#include "records/totals.h"
#include "util/error.h"

#include <sys/param.h>

#define PROVIDER_NAME "totals"
#define BLOCK_NAME "program"
#define WALL_EVENT "elapsed"
#define WALL_TEXT "Time from the start of the program to its end"

static const gtally_sampler_info sampler = {.struct_size = sizeof sampler,
                                            .name = "clock",
                                            .delivery = GTALLY_DELIVERY_HOST_READ,
                                            .finest_scope = GTALLY_SCOPE_DEVICE};

static const gtally_block_event wall_event = {
    .struct_size = sizeof wall_event, .name = WALL_EVENT, .unit = "ns", .description = WALL_TEXT};

static const gtally_block_info block = {.struct_size = sizeof block,
                                        .name = BLOCK_NAME,
                                        .events = &wall_event,
                                        .event_count = 1,
                                        .instance_count = 1,
                                        .slots = 1};

/* The last is only for an adapter that gives its power and not its energy. */
static const gtally_counter_info counters[] = {
    {.struct_size = sizeof *counters,
     .name = GTALLY_WALL_COUNTER,
     .group = "Totals",
     .unit = "ns",
     .description = WALL_TEXT,
     .formula = BLOCK_NAME "." WALL_EVENT},
    {.struct_size = sizeof *counters,
     .name = "gpu.energy",
     .group = "Totals",
     .unit = "J",
     .description = "The mean power times the wall time",
     .formula = "gpu.power * " GTALLY_WALL_COUNTER " / 1000000000",
     .quality = GTALLY_ESTIMATED},
};

static bool is_streamed(gtally_delivery delivery, uint32_t flags)
{
    return delivery == GTALLY_DELIVERY_STREAM && !(flags & GTALLY_SAMPLER_IN_PROGRAM);
}

bool gtally_samples_any_program(const gtally_pass_sampler *pass_sampler)
{
    return is_streamed(pass_sampler->delivery, pass_sampler->flags);
}

static bool is_streamed_run(const gtally_recipe *recipe, const gtally_stored_run *run)
{
    for (uint32_t i = 0; i < recipe->provider_count; i++) {
        const gtally_counter_table *table = recipe->providers[i].table;
        for (uint32_t j = 0; j < table->block_count; j++) {
            const gtally_sampler_info *info = &table->samplers[table->blocks[j].sampler];
            if (strcmp(recipe->providers[i].name, run->plugin) == 0 &&
                strcmp(table->blocks[j].name, run->block) == 0)
                return is_streamed(info->delivery, info->flags);
        }
    }
    return false;
}

static bool gives(const gtally_plan *plan, const char *name)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (gtally_same_name(counter->name, name))
            return !counter->unavailable;
    }
    return false;
}

/* Leaves out those of events. One whose sampler cannot work here stays, to say why. */
static uint32_t keep_counters(const gtally_plan *trial, gtally_stored_counter *stored)
{
    uint32_t count = 0;
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(trial, i)); i++) {
        if (counter->unavailable != GTALLY_MISSING_NOT_SAMPLED &&
            counter->unavailable != GTALLY_MISSING_UNSUPPORTED)
            stored[count++] = trial->recipe.counters[i];
    }
    return count;
}

gtally_status gtally_totals_plan_create(const gtally_plan *source, uint32_t most_passes,
                                        gtally_plan **plan, gtally_error *error)
{
    static const gtally_recipe none = {
        .adapter = {.struct_size = sizeof none.adapter, .name = "none with device-wide counters"}};
    const gtally_recipe *from = source ? &source->recipe : &none;
    const gtally_counter_table table = {
        .struct_size = sizeof table,
        .priority = INT32_MAX, /* which puts its column first */
        .samplers = &sampler,
        .blocks = &block,
        .counters = counters,
        .sampler_count = 1,
        .block_count = 1,
        .counter_count = gives(source, "gpu.power") && !gives(source, "gpu.energy") ? 2 : 1};
    gtally_arena arena = {0};
    gtally_provider *providers =
        GTALLY_ARENA_NEW(&arena, gtally_provider, from->provider_count + 1);
    gtally_stored_run *runs = GTALLY_ARENA_NEW(&arena, gtally_stored_run, from->run_count + 1);
    gtally_stored_counter *stored =
        GTALLY_ARENA_NEW(&arena, gtally_stored_counter, from->counter_count + table.counter_count);
    if (!providers || !runs || !stored) {
        gtally_arena_release(&arena);
        return GTALLY_FAIL_MEMORY(error);
    }
    gtally_recipe recipe = {.adapter = from->adapter,
                            .providers = providers,
                            .counters = stored,
                            .runs = runs,
                            .pass_count = 1};
    uint32_t at = 0;
    while (at < from->provider_count && from->providers[at].kind == GTALLY_PROVIDER_USER)
        providers[recipe.provider_count++] = from->providers[at++];
    providers[recipe.provider_count++] = (gtally_provider){.kind = GTALLY_PROVIDER_PLUGIN,
                                                           .name = PROVIDER_NAME,
                                                           .version = GTALLY_VERSION_TEXT,
                                                           .table = &table};
    while (at < from->provider_count)
        providers[recipe.provider_count++] = from->providers[at++];

    runs[recipe.run_count++] =
        (gtally_stored_run){PROVIDER_NAME, BLOCK_NAME, WALL_EVENT, .count = 1};
    for (uint32_t i = 0; i < from->run_count; i++) {
        if (from->runs[i].pass < most_passes && is_streamed_run(from, &from->runs[i])) {
            runs[recipe.run_count++] = from->runs[i];
            recipe.pass_count = MAX(recipe.pass_count, from->runs[i].pass + 1);
        }
    }
    for (uint32_t i = 0; i < table.counter_count; i++)
        stored[recipe.counter_count++] = (gtally_stored_counter){.name = counters[i].name};
    for (uint32_t i = 0; i < from->counter_count; i++)
        stored[recipe.counter_count++] = from->counters[i];

    gtally_plan *trial = NULL;
    gtally_status status = gtally_plan_from_recipe(&recipe, NULL, NULL, &trial, error);
    if (status == GTALLY_OK) {
        recipe.counter_count = keep_counters(trial, stored);
        status = gtally_plan_from_recipe(&recipe, NULL, NULL, plan, error);
    }
    gtally_plan_destroy(trial);
    gtally_arena_release(&arena);
    return status;
}
