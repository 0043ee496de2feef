/* Making a plan, and describing its counters, passes and columns. */
#include "core/plan/plan_json.h"
#include "core/plan/plan_state.h"
#include "core/plan/schedule.h"
#include "util/params.h"

#include <stdlib.h>

static void describe_counter(gtally_plan *plan, const gtally_plan_parts *parts, uint32_t index)
{
    const gtally_selected_counter *choice = &parts->choices->list.items[index];
    gtally_counter *counter = &plan->counters[index];
    *counter = choice->entry->counter;
    if (choice->refusal) {
        counter->unavailable = choice->refusal;
        counter->problem = choice->problem;
    } else if (!counter->unavailable && !gtally_layout_collects(parts->layout, choice->entry)) {
        counter->unavailable = GTALLY_MISSING_NOT_SAMPLED;
        counter->problem = "its inputs were not collected; record again with it selected";
    }
    const char **texts[] = {&counter->name,        &counter->group,   &counter->unit,
                            &counter->description, &counter->formula, &counter->origin,
                            &counter->problem};
    for (size_t i = 0; i < GTALLY_COUNT_OF(texts); i++)
        *texts[i] = gtally_arena_text(&plan->arena, *texts[i]);
}

static void describe_columns(gtally_plan *plan, const gtally_catalog *catalog,
                             const gtally_placement *placement, const gtally_stored_run *run)
{
    const gtally_block_event *event = placement->input.event;
    gtally_column column = {
        .struct_size = sizeof column,
        .pass = placement->pass,
        .block = run->block,
        .event_name = run->event_name,
        .unit = event && event->unit ? gtally_arena_text(&plan->arena, event->unit) : "count",
        .event = run->event,
        .combine = event ? event->combine : GTALLY_COMBINE_SUM,
        .repeatable = event && (event->flags & GTALLY_EVENT_REPEATABLE),
        .quality = catalog->blocks.items[placement->input.block].info->quality |
                   (event ? event->quality : 0)};
    for (uint32_t i = 0; i < run->count; i++) {
        column.instance = run->first + i;
        plan->columns[placement->first_column + i] = column;
    }
}

static void mark_inflated(gtally_plan *plan, const gtally_pass *pass)
{
    const gtally_pass_sampler *end = pass->samplers + pass->sampler_count;
    uint32_t costly_count = 0;
    for (const gtally_pass_sampler *sampler = pass->samplers; sampler < end; sampler++)
        costly_count += (sampler->flags & GTALLY_SAMPLER_COSTLY) != 0;
    for (const gtally_pass_sampler *sampler = pass->samplers; sampler < end; sampler++) {
        const uint32_t own = (sampler->flags & GTALLY_SAMPLER_COSTLY) != 0;
        if ((sampler->flags & GTALLY_SAMPLER_TIMING) && costly_count > own)
            for (uint32_t i = 0; i < sampler->column_count; i++)
                plan->columns[sampler->first_column + i].quality |= GTALLY_INFLATED;
    }
}

/* Describes the sampler's share that starts at placement `*index`, and moves past it. False if no
 * mode suits it. */
static bool describe_share(gtally_plan *plan, const gtally_plan_parts *parts, size_t *index,
                           gtally_pass_sampler *share)
{
    const gtally_placement *placements = parts->layout->placements.items;
    const gtally_placement *first = &placements[*index];
    const gtally_sampler_info *sampler = parts->catalog->samplers.items[first->input.sampler].info;
    *share = (gtally_pass_sampler){.struct_size = sizeof *share,
                                   .flags = sampler->flags,
                                   .plugin = plan->recipe.runs[*index].plugin,
                                   .sampler = gtally_arena_text(&plan->arena, sampler->name),
                                   .delivery = sampler->delivery,
                                   .finest_scope = sampler->finest_scope,
                                   .first_column = first->first_column};
    uint64_t modes = UINT64_MAX;
    for (; *index < parts->layout->placements.count; ++*index) {
        const gtally_placement *placement = &placements[*index];
        if (placement->pass != first->pass || placement->input.sampler != first->input.sampler)
            break;
        describe_columns(plan, parts->catalog, placement, &plan->recipe.runs[*index]);
        modes &= gtally_input_modes(parts->catalog, &placement->input);
        share->column_count += placement->input.count;
    }
    share->mode = modes ? __builtin_ctzll(modes) : 0;
    return modes != 0;
}

static gtally_status describe_passes(gtally_plan *plan, const gtally_plan_parts *parts,
                                     gtally_error *error)
{
    const gtally_layout *layout = parts->layout;
    gtally_pass_sampler *share =
        GTALLY_ARENA_NEW(&plan->arena, gtally_pass_sampler, layout->placements.count);
    plan->passes = GTALLY_ARENA_NEW(&plan->arena, gtally_pass, layout->pass_count);
    plan->columns = GTALLY_ARENA_NEW(&plan->arena, gtally_column, layout->column_count);
    if (!share || !plan->passes || !plan->columns)
        return GTALLY_FAIL_MEMORY(error);
    size_t next = 0;
    for (uint32_t i = 0; i < layout->pass_count; i++) {
        gtally_pass *pass = &plan->passes[i];
        *pass = (gtally_pass){
            .struct_size = sizeof *pass, .first_column = plan->column_count, .samplers = share};
        for (; next < layout->placements.count && layout->placements.items[next].pass == i;
             share++) {
            if (!describe_share(plan, parts, &next, share))
                return GTALLY_FAIL(
                    error, GTALLY_ERROR_INPUT,
                    "pass %u has events that no mode of their sampler counts together", i);
            pass->sampler_count++;
            pass->column_count += share->column_count;
        }
        plan->column_count += pass->column_count;
        mark_inflated(plan, pass);
    }
    return GTALLY_OK;
}

static gtally_status fill(gtally_plan *plan, const gtally_plan_parts *parts, gtally_error *error)
{
    plan->counters = GTALLY_ARENA_NEW(&plan->arena, gtally_counter, parts->choices->list.count);
    if (!plan->counters || !gtally_plan_write_recipe(plan, parts))
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; i < plan->recipe.counter_count; i++)
        describe_counter(plan, parts, i);
    gtally_status status = describe_passes(plan, parts, error);
    if (status == GTALLY_OK)
        status = gtally_plan_compile(plan, parts, error);
    return plan->arena.failed ? GTALLY_FAIL_MEMORY(error) : status;
}

gtally_status gtally_plan_assemble(const gtally_plan_parts *parts, gtally_plan **plan,
                                   gtally_error *error)
{
    gtally_plan *made = calloc(1, sizeof *made);
    const gtally_status status = made ? fill(made, parts, error) : GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK)
        gtally_plan_destroy(made);
    *plan = status == GTALLY_OK ? made : NULL;
    return status;
}

gtally_status gtally_plan_create(gtally_catalog *catalog, const gtally_plan_params *params,
                                 gtally_plan **plan, gtally_error *error)
{
    if (!catalog || !plan)
        return GTALLY_FAIL_NULL(error);
    *plan = NULL;
    gtally_plan_params chosen;
    gtally_choices choices = {0};
    gtally_layout layout = {0};
    gtally_status status = GTALLY_READ_PARAMS(&chosen, params, error);
    if (status == GTALLY_OK)
        status = gtally_choose(catalog, chosen.counters, chosen.sets, &choices, error);
    if (choices.allows_inflated)
        chosen.flags |= GTALLY_PLAN_ALLOW_INFLATED;
    if (status == GTALLY_OK)
        status = gtally_schedule(catalog, &choices, &chosen, &layout, error);
    if (status == GTALLY_OK)
        status =
            gtally_plan_assemble(&(gtally_plan_parts){catalog, &choices, &layout}, plan, error);
    gtally_layout_release(&layout);
    gtally_choices_release(&choices);
    return status;
}

void gtally_plan_destroy(gtally_plan *plan)
{
    if (!plan)
        return;
    gtally_arena_release(&plan->arena);
    free(plan);
}

const gtally_adapter_info *gtally_plan_adapter(const gtally_plan *plan)
{
    return plan ? &plan->recipe.adapter : NULL;
}

const char *gtally_plan_api(const gtally_plan *plan)
{
    return plan->recipe.api;
}

void gtally_plan_take_adapter(gtally_plan *plan, const gtally_adapter_info *described)
{
    static const uint8_t unknown[sizeof described->uuid];
    const gtally_adapter_info known = plan->recipe.adapter;
    gtally_adapter_info *adapter = &plan->recipe.adapter;
    *adapter = *described;
    if (memcmp(adapter->uuid, unknown, sizeof unknown) == 0)
        memcpy(adapter->uuid, known.uuid, sizeof known.uuid);
    if (!*adapter->pci_address)
        memcpy(adapter->pci_address, known.pci_address, sizeof known.pci_address);
    if (!*adapter->name)
        memcpy(adapter->name, known.name, sizeof known.name);
    adapter->vendor_id = adapter->vendor_id ? adapter->vendor_id : known.vendor_id;
    adapter->device_id = adapter->device_id ? adapter->device_id : known.device_id;
    adapter->device_type = adapter->device_type ? adapter->device_type : known.device_type;
}

uint32_t gtally_plan_counter_count(const gtally_plan *plan)
{
    return plan ? plan->recipe.counter_count : 0;
}

uint32_t gtally_plan_pass_count(const gtally_plan *plan)
{
    return plan ? plan->recipe.pass_count : 0;
}

uint32_t gtally_plan_column_count(const gtally_plan *plan)
{
    return plan ? plan->column_count : 0;
}

const gtally_counter *gtally_plan_counter(const gtally_plan *plan, uint32_t index)
{
    return index < gtally_plan_counter_count(plan) ? &plan->counters[index] : NULL;
}

const gtally_pass *gtally_plan_pass(const gtally_plan *plan, uint32_t index)
{
    return index < gtally_plan_pass_count(plan) ? &plan->passes[index] : NULL;
}

const gtally_column *gtally_plan_column(const gtally_plan *plan, uint32_t index)
{
    return index < gtally_plan_column_count(plan) ? &plan->columns[index] : NULL;
}
