/* What a name means, and what to say when it means nothing. */
#include "core/catalog/advice.h"
#include "core/catalog/apis.h"
#include "core/catalog/catalog_state.h"
#include "core/context/checks.h"
#include "util/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where to look for a name. */
typedef struct name_search {
    gtally_catalog *catalog;
    const gtally_counter_entry *plugin_counter; /* the one whose formula asks, if a plugin's */
    const gtally_provider *only;                /* NULL: every provider */
    const char *name;
    gtally_referent *referent;
} name_search;

static bool covers(const name_search *search, const gtally_provider *provider)
{
    return !search->only || search->only == provider;
}

/* A plugin's formula never changes with the user's files, and never means itself. */
static bool sees(const name_search *search, const gtally_counter_entry *entry)
{
    const gtally_provider_kind kind = entry->provider->kind;
    return covers(search, entry->provider) && !entry->refusal &&
           (!search->plugin_counter ||
            (entry != search->plugin_counter && kind != GTALLY_PROVIDER_USER &&
             kind != GTALLY_PROVIDER_SHIPPED));
}

static gtally_counter_entry *first_seen(const name_search *search, gtally_counter_entry *entry)
{
    while (entry && !sees(search, entry))
        entry = entry->next_of_name;
    return entry;
}

static bool is_plugins(const gtally_counter_entry *entry)
{
    return entry && entry->provider->kind == GTALLY_PROVIDER_PLUGIN;
}

/* A plugin that can give no value yields the name to a later one that can. */
static gtally_status find_known_counter(const name_search *search)
{
    gtally_counter_entry *entry =
        first_seen(search, gtally_name_index_get(&search->catalog->names, search->name));
    if (!entry)
        return GTALLY_ERROR_NOT_FOUND;
    search->referent->counter = entry;
    if (!is_plugins(first_seen(search, entry->next_of_name)) ||
        (entry->info && entry->info->flags & GTALLY_COUNTER_NEVER_YIELDS))
        return GTALLY_OK;
    for (; is_plugins(entry); entry = first_seen(search, entry->next_of_name)) {
        if (!gtally_catalog_resolve(search->catalog, entry))
            return GTALLY_ERROR_MEMORY;
        if (entry->resolution == GTALLY_RESOLVED && !entry->counter.unavailable) {
            search->referent->counter = entry;
            break;
        }
    }
    return GTALLY_OK;
}

static gtally_status find_constant(const name_search *search)
{
    for (size_t i = 0; i < search->catalog->providers.count; i++) {
        const gtally_provider *provider = &search->catalog->providers.items[i];
        for (uint32_t j = 0; covers(search, provider) && j < provider->table->constant_count; j++) {
            if (gtally_same_name(provider->table->constants[j].name, search->name)) {
                search->referent->constant = provider->table->constants[j].value;
                return GTALLY_OK;
            }
        }
    }
    return GTALLY_ERROR_NOT_FOUND;
}

static gtally_status find_numbered_event(const gtally_block_info *block, const char *digits,
                                         gtally_input *input)
{
    const unsigned long long id = strtoull(digits, NULL, 10);
    input->id = (uint32_t)id;
    for (uint32_t i = 0; i < block->event_count && !input->event; i++)
        if (block->events[i].id == id)
            input->event = &block->events[i];
    return input->event || id < block->event_id_limit ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

gtally_status gtally_catalog_event(gtally_catalog *catalog, uint32_t block, const char *name,
                                   gtally_input *input)
{
    gtally_block_entry *entry = &catalog->blocks.items[block];
    const gtally_block_info *info = entry->info;
    *input =
        (gtally_input){.sampler = entry->sampler, .block = block, .count = info->instance_count};
    for (; entry->indexed_events < info->event_count; entry->indexed_events++) {
        const gtally_block_event *event = &info->events[entry->indexed_events];
        if (!gtally_name_index_put(&entry->events, event->name, event))
            return GTALLY_ERROR_MEMORY;
    }
    const gtally_block_event *event = gtally_name_index_get(&entry->events, name);
    if (!event && name[0] && !name[strspn(name, "0123456789")])
        return find_numbered_event(info, name, input);
    const gtally_provider *provider = entry->provider;
    if (!event && provider->extension && provider->extension->find_event)
        event = provider->extension->find_event(provider->source,
                                                (uint32_t)(info - provider->table->blocks), name);
    if (!event || gtally_event_fault(event))
        return GTALLY_ERROR_NOT_FOUND;
    input->event = event;
    input->id = event->id;
    return GTALLY_OK;
}

/* What follows "BLOCK." in `name`, or NULL. */
static const char *after_block(const char *name, const gtally_block_info *block)
{
    const char *own = block->name;
    for (; *own && gtally_fold_case(*own) == gtally_fold_case(*name); own++)
        name++;
    return !*own && *name == '.' ? name + 1 : NULL;
}

static gtally_status find_event(const name_search *search)
{
    for (uint32_t i = 0; i < search->catalog->blocks.count; i++) {
        const gtally_block_entry *block = &search->catalog->blocks.items[i];
        const char *event = after_block(search->name, block->info);
        if (!event || !covers(search, block->provider))
            continue;
        gtally_input input;
        const gtally_status status = gtally_catalog_event(search->catalog, i, event, &input);
        if (status == GTALLY_ERROR_NOT_FOUND)
            continue;
        /* An API's plugin yields an event as it does a counter. */
        const bool yields = status == GTALLY_OK && search->catalog->api &&
                            search->catalog->samplers.items[input.sampler].info->unavailable;
        if (status == GTALLY_OK && (!yields || !search->referent->input.count))
            search->referent->input = input;
        if (!yields)
            return status;
    }
    return search->referent->input.count ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static gtally_status find_counter_on_demand(const name_search *search)
{
    for (size_t i = 0; i < search->catalog->providers.count; i++) {
        const gtally_provider *provider = &search->catalog->providers.items[i];
        if (!covers(search, provider) || !provider->extension || !provider->extension->find_counter)
            continue;
        const gtally_counter_info *info =
            provider->extension->find_counter(provider->source, search->name);
        if (!info || gtally_counter_fault(info))
            continue;
        /* The plugin may know it under another name, which the catalog may have already. */
        gtally_counter_entry *entry = gtally_name_index_get(&search->catalog->names, info->name);
        while (entry && entry->provider != provider)
            entry = entry->next_of_name;
        entry = entry ? entry : gtally_catalog_add_entry(search->catalog, provider, info);
        const bool may_yield = search->catalog->api && !search->only;
        if (!entry || (may_yield && !gtally_catalog_resolve(search->catalog, entry)))
            return GTALLY_ERROR_MEMORY;
        const bool yields = may_yield && entry->counter.unavailable;
        if (!yields || !search->referent->counter)
            search->referent->counter = entry;
        if (!yields)
            break;
    }
    return search->referent->counter ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static gtally_status find_anything(const name_search *search)
{
    gtally_status status = find_known_counter(search);
    if (status == GTALLY_ERROR_NOT_FOUND)
        status = find_constant(search);
    if (status == GTALLY_ERROR_NOT_FOUND)
        status = find_event(search);
    return status == GTALLY_ERROR_NOT_FOUND ? find_counter_on_demand(search) : status;
}

gtally_status gtally_catalog_look_up(gtally_catalog *catalog, const gtally_counter_entry *from,
                                     const char *name, gtally_referent *referent)
{
    *referent = (gtally_referent){0};
    name_search search = {.catalog = catalog, .name = name, .referent = referent};
    if (is_plugins(from)) {
        search.plugin_counter = from;
        search.only = from->provider;
        const gtally_status status = from->info ? find_anything(&search) : find_event(&search);
        if (status != GTALLY_ERROR_NOT_FOUND)
            return status;
        search.only = NULL;
    }
    const gtally_status status = find_anything(&search);
    return status == GTALLY_ERROR_NOT_FOUND && !is_plugins(from)
               ? gtally_catalog_find_elsewhere(catalog, name, &referent->counter)
               : status;
}

/* A counter of one event, over the instances in `brackets` or all of them. */
static gtally_status find_raw_entry(gtally_catalog *catalog, const gtally_input *input,
                                    const char *brackets, gtally_counter_entry **entry)
{
    static const char *const reductions[] = {[GTALLY_COMBINE_SUM] = "sum",
                                             [GTALLY_COMBINE_MAX] = "max",
                                             [GTALLY_COMBINE_MEAN] = "avg",
                                             [GTALLY_COMBINE_MIN] = "min"};
    const gtally_block_entry *block = &catalog->blocks.items[input->block];
    const gtally_block_event *event = input->event;
    gtally_arena *arena = &catalog->arena;
    const char *name =
        event ? gtally_arena_format(arena, "%s.%s%s", block->info->name, event->name, brackets)
              : gtally_arena_format(arena, "%s.%u%s", block->info->name, input->id, brackets);
    if (!name)
        return GTALLY_ERROR_MEMORY;
    if ((*entry = gtally_name_index_get(&catalog->raw_names, name)))
        return GTALLY_OK;
    const char *formula = gtally_arena_format(
        arena, "%s(%s)", reductions[event ? event->combine : GTALLY_COMBINE_SUM], name);
    *entry = formula ? gtally_catalog_add_entry(catalog, block->provider, NULL) : NULL;
    if (!*entry || !gtally_name_index_put(&catalog->raw_names, name, *entry))
        return GTALLY_ERROR_MEMORY;
    gtally_counter *counter = &(*entry)->counter;
    counter->name = name;
    counter->group = block->info->name;
    counter->unit = event && event->unit ? event->unit : "count";
    counter->description = event && event->description ? event->description : "";
    counter->formula = formula;
    return GTALLY_OK;
}

static bool is_instance_list(const char *text)
{
    return text[0] == '[' && strcmp(text + 1 + strspn(text + 1, "0123456789., "), "]") == 0;
}

gtally_status gtally_catalog_entry(gtally_catalog *catalog, const char *name,
                                   gtally_counter_entry **entry)
{
    *entry = NULL;
    const char *brackets = strchrnul(name, '[');
    char bare[2 * GTALLY_LONGEST_NAME + 2];
    if ((size_t)(brackets - name) >= sizeof bare || (*brackets && !is_instance_list(brackets)))
        return GTALLY_ERROR_NOT_FOUND;
    snprintf(bare, sizeof bare, "%.*s", (int)(brackets - name), name);
    gtally_referent referent;
    gtally_status status = gtally_catalog_look_up(catalog, NULL, bare, &referent);
    if (status != GTALLY_OK)
        return status;
    if (referent.input.count)
        status = find_raw_entry(catalog, &referent.input, brackets, entry);
    else if (referent.counter && !*brackets)
        *entry = referent.counter;
    else
        return GTALLY_ERROR_NOT_FOUND;
    return status == GTALLY_OK && gtally_catalog_resolve(catalog, *entry) ? GTALLY_OK
                                                                          : GTALLY_ERROR_MEMORY;
}

static void offer_names(gtally_catalog *catalog, gtally_suggestion *suggestion)
{
    gtally_catalog_list_further(catalog); /* short of memory, it suggests from fewer */
    for (size_t i = 0; i < catalog->listed.count; i++)
        gtally_suggestion_offer(suggestion, catalog->listed.items[i]);
    for (size_t i = 0; i < catalog->blocks.count; i++) {
        const gtally_block_info *block = catalog->blocks.items[i].info;
        for (uint32_t j = 0; j < block->event_count; j++) {
            char name[2 * GTALLY_LONGEST_NAME + 2];
            snprintf(name, sizeof name, "%s.%s", block->name, block->events[j].name);
            gtally_suggestion_offer(suggestion, name);
        }
    }
}

gtally_status gtally_catalog_refuse_name(gtally_catalog *catalog, const char *name,
                                         gtally_error *error)
{
    const char *advice = gtally_catalog_advice_on(catalog, name);
    if (advice)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "unknown counter '%.300s': %s", name,
                           advice);
    gtally_suggestion suggestion = {.wanted = name};
    offer_names(catalog, &suggestion);
    if (catalog->is_stored)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "the run holds no counter '%.300s'%s; record again with it selected",
                           name, suggestion.text);
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                       "unknown counter '%.300s'%s; 'gputally counters' lists those of %s", name,
                       suggestion.text, catalog->adapter.name);
}

gtally_status gtally_catalog_refuse_formula(gtally_catalog *catalog,
                                            const gtally_counter_entry *entry, gtally_error *error)
{
    gtally_suggestion suggestion = {.wanted = entry->unknown_name};
    if (entry->unknown_name)
        offer_names(catalog, &suggestion);
    for (size_t i = 0; entry->unknown_name && i < catalog->providers.count; i++) {
        const gtally_counter_table *table = catalog->providers.items[i].table;
        for (uint32_t j = 0; j < table->constant_count; j++)
            gtally_suggestion_offer(&suggestion, table->constants[j].name);
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s%s", entry->counter.problem, suggestion.text);
}
