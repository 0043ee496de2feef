/* Making a plan again from its recipe, with the same counters or with others. */
#include "core/plan/plan_json.h"
#include "core/plan/plan_state.h"
#include "util/params.h"

#include <stdio.h>

static bool is_block_of(const gtally_block_entry *block, const gtally_stored_run *run)
{
    return strcmp(block->info->name, run->block) == 0 &&
           strcmp(block->provider->name, run->plugin) == 0;
}

static bool follows(const gtally_placement *before, const gtally_placement *placement)
{
    if (before->pass != placement->pass)
        return before->pass < placement->pass;
    return gtally_same_event(&before->input, &placement->input)
               ? before->input.first + before->input.count < placement->input.first
               : gtally_compare_inputs(&before->input, &placement->input) < 0;
}

static gtally_status place_run(gtally_catalog *catalog, const gtally_stored_run *run,
                               gtally_layout *layout, gtally_error *error)
{
    uint32_t block = 0;
    while (block < catalog->blocks.count && !is_block_of(&catalog->blocks.items[block], run))
        block++;
    char number[16];
    snprintf(number, sizeof number, "%u", run->event);
    const char *event = run->event_name ? run->event_name : number;
    gtally_placement placement = {.pass = run->pass};
    const gtally_status status = block < catalog->blocks.count
                                     ? gtally_catalog_event(catalog, block, event, &placement.input)
                                     : GTALLY_ERROR_NOT_FOUND;
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK || placement.input.id != run->event || run->count == 0 ||
        (uint64_t)run->first + run->count > placement.input.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its tables lack a column of %.100s.%.100s",
                           run->block, event);
    placement.input.first = run->first;
    placement.input.count = run->count;
    const size_t count = layout->placements.count;
    if (run->pass >= layout->pass_count ||
        (count && !follows(&layout->placements.items[count - 1], &placement)))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "its columns are out of order at %.100s.%.100s", run->block, event);
    return GTALLY_APPEND(&layout->placements, placement) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status choose_stored(gtally_catalog *catalog, const gtally_recipe *recipe,
                                   gtally_choices *choices, gtally_error *error)
{
    for (uint32_t i = 0; i < recipe->counter_count; i++) {
        const gtally_status status =
            gtally_choose_name(catalog, recipe->counters[i].name, choices, error);
        if (status != GTALLY_OK)
            return status;
    }
    return GTALLY_OK;
}

/* A counter that the planner refused keeps its reason for as long as its inputs are lacking. */
static bool restore_refusals(const gtally_recipe *recipe, const gtally_layout *layout,
                             gtally_choices *choices)
{
    gtally_name_index refused = {0};
    bool has_memory = true;
    for (uint32_t i = 0; i < recipe->counter_count && has_memory; i++)
        if (recipe->counters[i].refusal)
            has_memory =
                gtally_name_index_put(&refused, recipe->counters[i].name, &recipe->counters[i]);
    for (size_t i = 0; i < choices->list.count; i++) {
        gtally_selected_counter *choice = &choices->list.items[i];
        const gtally_stored_counter *stored =
            gtally_name_index_get(&refused, choice->entry->counter.name);
        if (stored && !gtally_layout_collects(layout, choice->entry)) {
            choice->refusal = stored->refusal;
            choice->problem =
                stored->problem ? stored->problem : gtally_missing_text(stored->refusal);
        }
    }
    gtally_name_index_release(&refused);
    return has_memory;
}

static bool is_collected(const void *layout, const gtally_counter_entry *entry)
{
    return gtally_layout_collects(layout, entry);
}

gtally_status gtally_plan_from_recipe(const gtally_recipe *recipe,
                                      const gtally_definitions *definitions,
                                      const gtally_plan_params *params, gtally_plan **plan,
                                      gtally_error *error)
{
    gtally_catalog *catalog = NULL;
    gtally_layout layout = {.pass_count = recipe->pass_count};
    gtally_choices choices = {.is_wanted = is_collected, .user_data = &layout};
    gtally_status status = gtally_catalog_of_stored(
        &recipe->adapter, recipe->providers, recipe->provider_count, definitions, &catalog, error);
    if (status == GTALLY_OK)
        catalog->api = recipe->api;
    for (uint32_t i = 0; i < recipe->run_count && status == GTALLY_OK; i++)
        status = place_run(catalog, &recipe->runs[i], &layout, error);
    if (status == GTALLY_OK)
        status = gtally_layout_finish(&layout, error);
    if (status == GTALLY_OK)
        status = params ? gtally_choose(catalog, params->counters, params->sets, &choices, error)
                        : choose_stored(catalog, recipe, &choices, error);
    if (status == GTALLY_OK && !restore_refusals(recipe, &layout, &choices))
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status =
            gtally_plan_assemble(&(gtally_plan_parts){catalog, &choices, &layout}, plan, error);
    gtally_choices_release(&choices);
    gtally_layout_release(&layout);
    gtally_catalog_destroy(catalog);
    return status;
}

gtally_status gtally_plan_reselect(const gtally_plan *stored, const gtally_definitions *definitions,
                                   const gtally_plan_params *params, gtally_plan **plan,
                                   gtally_error *error)
{
    *plan = NULL;
    gtally_plan_params chosen;
    gtally_definitions *shipped = NULL;
    gtally_status status = GTALLY_READ_PARAMS(&chosen, params, error);
    if (status == GTALLY_OK && !definitions)
        status = gtally_definitions_create(&shipped, error);
    const bool keeps_counters =
        gtally_names_nothing(chosen.counters) && gtally_names_nothing(chosen.sets);
    if (status == GTALLY_OK)
        status = gtally_plan_from_recipe(&stored->recipe, definitions ? definitions : shipped,
                                         keeps_counters ? NULL : &chosen, plan, error);
    gtally_definitions_destroy(shipped);
    return status;
}
