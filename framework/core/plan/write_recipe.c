/* Copying into a plan the parts of the catalog that its counters and columns use. Leaving the rest
 * out cannot change what a name means, since whatever had first claim to it stays. */
#include "core/plan/plan_state.h"

#include <stdlib.h>

typedef struct copier {
    const gtally_catalog *catalog;
    gtally_arena *arena;
    const gtally_counter_entry **entries; /* by entry number; NULL if unused */
    GTALLY_ARRAY(gtally_input) events;
    size_t next_event;
    bool is_out_of_memory;
} copier;

static void use_event(copier *work, const gtally_input *input)
{
    work->is_out_of_memory |= !GTALLY_APPEND(&work->events, *input);
}

static void use_entry(copier *work, const gtally_counter_entry *entry)
{
    if (work->entries[entry->number])
        return;
    work->entries[entry->number] = entry;
    for (uint32_t i = 0; i < entry->formula.term_count; i++) {
        if (entry->referents[i].counter)
            use_entry(work, entry->referents[i].counter);
        else if (entry->referents[i].input.count)
            use_event(work, &entry->referents[i].input);
    }
}

static int compare_events(const void *left_input, const void *right_input)
{
    const gtally_input *left = left_input;
    const gtally_input *right = right_input;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    if (left->id != right->id)
        return left->id < right->id ? -1 : 1;
    /* Two names for one id keep their table's order. */
    return ((uintptr_t)left->event > (uintptr_t)right->event) -
           ((uintptr_t)left->event < (uintptr_t)right->event);
}

#define COPY_TEXT(work, field) ((field) = gtally_arena_text((work)->arena, (field)))

/* Takes the events of the block that comes next. */
static gtally_block_info copy_block(copier *work)
{
    const gtally_input *inputs = work->events.items + work->next_event;
    size_t count = 0;
    while (work->next_event + count < work->events.count && inputs[count].block == inputs->block)
        count++;
    work->next_event += count;
    gtally_block_info block = *work->catalog->blocks.items[inputs->block].info;
    gtally_block_event *events = GTALLY_ARENA_NEW(work->arena, gtally_block_event, count);
    COPY_TEXT(work, block.name);
    block.events = events;
    block.event_count = 0;
    for (size_t i = 0; events && i < count; i++) {
        if (!inputs[i].event || (i && inputs[i].event == inputs[i - 1].event))
            continue;
        gtally_block_event *event = &events[block.event_count++];
        *event = *inputs[i].event;
        COPY_TEXT(work, event->name);
        COPY_TEXT(work, event->unit);
        COPY_TEXT(work, event->description);
    }
    return block;
}

static void copy_blocks(copier *work, const gtally_provider *provider, gtally_counter_table *table)
{
    gtally_block_info *blocks =
        GTALLY_ARENA_NEW(work->arena, gtally_block_info, table->block_count);
    table->blocks = blocks;
    table->block_count = 0;
    while (blocks && work->next_event < work->events.count &&
           work->catalog->blocks.items[work->events.items[work->next_event].block].provider ==
               provider)
        blocks[table->block_count++] = copy_block(work);
}

static bool is_from(const gtally_counter_entry *entry, const gtally_provider *provider)
{
    return entry && entry->info && entry->provider == provider;
}

static void copy_counters(copier *work, const gtally_provider *provider,
                          gtally_counter_table *table)
{
    table->counter_count = 0;
    for (uint32_t i = 0; i < work->catalog->entry_count; i++)
        table->counter_count += is_from(work->entries[i], provider);
    gtally_counter_info *counter =
        GTALLY_ARENA_NEW(work->arena, gtally_counter_info, table->counter_count);
    table->counters = counter;
    for (uint32_t i = 0; counter && i < work->catalog->entry_count; i++) {
        if (!is_from(work->entries[i], provider))
            continue;
        *counter = *work->entries[i]->info;
        COPY_TEXT(work, counter->name);
        COPY_TEXT(work, counter->group);
        COPY_TEXT(work, counter->unit);
        COPY_TEXT(work, counter->description);
        COPY_TEXT(work, counter->formula);
        counter++;
    }
}

/* All of both: they are few, and later formulas may want any constant. */
static void copy_samplers_and_constants(copier *work, gtally_counter_table *table)
{
    gtally_sampler_info *samplers =
        gtally_arena_copy(work->arena, table->samplers, table->sampler_count, sizeof *samplers);
    for (uint32_t i = 0; samplers && i < table->sampler_count; i++) {
        COPY_TEXT(work, samplers[i].name);
        COPY_TEXT(work, samplers[i].problem);
        samplers[i].excludes = NULL;
    }
    table->samplers = samplers;
    gtally_constant *constants =
        gtally_arena_copy(work->arena, table->constants, table->constant_count, sizeof *constants);
    for (uint32_t i = 0; constants && i < table->constant_count; i++)
        COPY_TEXT(work, constants[i].name);
    table->constants = constants;
}

static void copy_providers(copier *work, gtally_recipe *recipe)
{
    const gtally_catalog *catalog = work->catalog;
    gtally_provider *providers =
        GTALLY_ARENA_NEW(work->arena, gtally_provider, catalog->providers.count);
    recipe->providers = providers;
    for (size_t i = 0; providers && i < catalog->providers.count; i++) {
        const gtally_provider *provider = &catalog->providers.items[i];
        gtally_counter_table table = *provider->table;
        copy_counters(work, provider, &table);
        if (provider->kind != GTALLY_PROVIDER_PLUGIN && table.counter_count == 0)
            continue;
        copy_blocks(work, provider, &table);
        copy_samplers_and_constants(work, &table);
        providers[recipe->provider_count++] =
            (gtally_provider){.kind = provider->kind,
                              .name = gtally_arena_text(work->arena, provider->name),
                              .version = gtally_arena_text(work->arena, provider->version),
                              .table = gtally_arena_copy(work->arena, &table, 1, sizeof table)};
    }
}

static void copy_choices(copier *work, const gtally_choices *choices, gtally_recipe *recipe)
{
    gtally_stored_counter *counters =
        GTALLY_ARENA_NEW(work->arena, gtally_stored_counter, choices->list.count);
    recipe->counters = counters;
    for (size_t i = 0; counters && i < choices->list.count; i++) {
        const gtally_selected_counter *choice = &choices->list.items[i];
        use_entry(work, choice->entry);
        counters[recipe->counter_count++] = (gtally_stored_counter){
            .name = gtally_arena_text(work->arena, choice->entry->counter.name),
            .refusal = choice->refusal,
            .problem = gtally_arena_text(work->arena, choice->problem)};
    }
}

static void copy_layout(copier *work, const gtally_layout *layout, gtally_recipe *recipe)
{
    gtally_stored_run *runs =
        GTALLY_ARENA_NEW(work->arena, gtally_stored_run, layout->placements.count);
    recipe->runs = runs;
    recipe->pass_count = layout->pass_count;
    for (size_t i = 0; runs && i < layout->placements.count; i++) {
        const gtally_input *input = &layout->placements.items[i].input;
        const gtally_block_entry *block = &work->catalog->blocks.items[input->block];
        use_event(work, input);
        runs[recipe->run_count++] = (gtally_stored_run){
            .plugin = gtally_arena_text(work->arena, block->provider->name),
            .block = gtally_arena_text(work->arena, block->info->name),
            .event_name = input->event ? gtally_arena_text(work->arena, input->event->name) : NULL,
            .event = input->id,
            .first = input->first,
            .count = input->count,
            .pass = layout->placements.items[i].pass};
    }
}

bool gtally_plan_write_recipe(gtally_plan *plan, const gtally_plan_parts *parts)
{
    copier work = {.catalog = parts->catalog,
                   .arena = &plan->arena,
                   .entries = calloc(parts->catalog->entry_count, sizeof *work.entries)};
    if (!work.entries)
        return false;
    plan->recipe.adapter = parts->catalog->adapter;
    plan->recipe.api = gtally_arena_text(&plan->arena, parts->catalog->api);
    copy_choices(&work, parts->choices, &plan->recipe);
    copy_layout(&work, parts->layout, &plan->recipe);
    if (work.events.count)
        qsort(work.events.items, work.events.count, sizeof(gtally_input), compare_events);
    copy_providers(&work, &plan->recipe);
    free(work.entries);
    free(work.events.items);
    return !work.is_out_of_memory && !plan->arena.failed;
}
