/* Gathering providers into a catalog, and listing it. Formulas are left unread until they are
 * needed, so a large table costs little. */
#include "core/catalog/apis.h"
#include "core/catalog/catalog_state.h"
#include "core/context/binding.h"
#include "core/definitions/definitions_state.h"
#include "util/params.h"

#include <stdlib.h>

static bool goes_before(const gtally_provider *left, const gtally_provider *right)
{
    return left->kind != right->kind ? left->kind < right->kind
                                     : left->table->priority > right->table->priority;
}

/* Among equals, the first added comes first. */
static bool add_provider(gtally_catalog *catalog, gtally_provider provider)
{
    if (!GTALLY_RESERVE(&catalog->providers, 1))
        return false;
    gtally_provider *providers = catalog->providers.items;
    size_t place = catalog->providers.count++;
    for (; place > 0 && goes_before(&provider, &providers[place - 1]); place--)
        providers[place] = providers[place - 1];
    providers[place] = provider;
    return true;
}

static bool add_files(gtally_catalog *catalog, gtally_provider_kind kind)
{
    for (size_t i = catalog->definitions ? catalog->definitions->files.count : 0; i-- > 0;) {
        const gtally_definition_file *file = &catalog->definitions->files.items[i];
        const gtally_provider provider = {.kind = kind,
                                          .name = file->ini.path,
                                          .version = "",
                                          .table = file->table,
                                          .formula_lines = file->formula_lines};
        if (file->is_shipped == (kind == GTALLY_PROVIDER_SHIPPED) &&
            !add_provider(catalog, provider))
            return false;
    }
    return true;
}

static bool add_plugin(gtally_catalog *catalog, gtally_adapter *adapter, gtally_api_choice choice,
                       const gtally_binding *binding)
{
    gtally_provider provider = {.kind = GTALLY_PROVIDER_PLUGIN,
                                .name = binding->plugin->name,
                                .version = binding->plugin->version,
                                .extension = binding->plugin->extension(GTALLY_EXT_COUNTERS),
                                .source = binding->source};
    gtally_error problem;
    const gtally_status status = gtally_binding_table(binding, &provider.table, &problem);
    if (status != GTALLY_OK && status != GTALLY_ERROR_MEMORY &&
        gtally_catalog_warns_of(catalog, gtally_adapter_context(adapter), provider.name))
        gtally_log(gtally_adapter_context(adapter), GTALLY_LOG_WARNING, "left out %s",
                   problem.message);
    if (status != GTALLY_OK)
        return status != GTALLY_ERROR_MEMORY;
    const gtally_source_info *info = gtally_binding_describe(binding);
    provider.advice = info ? info->advice : NULL;
    if (gtally_binding_is_abandoned(binding))
        return true;
    if (choice.api && !gtally_catalog_fit_table(catalog, choice, binding, &provider.table))
        return false;
    return !provider.table || add_provider(catalog, provider);
}

static bool add_plugins(gtally_catalog *catalog, gtally_adapter *adapter, gtally_api_choice choice)
{
    bool has_memory =
        !choice.api || add_plugin(catalog, adapter, choice,
                                  gtally_adapter_find_binding(adapter, choice.api->plugin));
    const gtally_binding *binding = NULL;
    for (uint32_t i = 0; has_memory && (binding = gtally_adapter_binding(adapter, i)); i++)
        has_memory = add_plugin(catalog, adapter, choice, binding);
    return has_memory;
}

static const char *text_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

gtally_counter_entry *gtally_catalog_add_entry(gtally_catalog *catalog,
                                               const gtally_provider *provider,
                                               const gtally_counter_info *info)
{
    gtally_counter_entry *entry = GTALLY_ARENA_NEW(&catalog->arena, gtally_counter_entry, 1);
    if (!entry)
        return NULL;
    entry->provider = provider;
    entry->info = info;
    entry->number = catalog->entry_count++;
    entry->counter.struct_size = sizeof entry->counter;
    entry->counter.origin = provider->name;
    if (!info)
        return entry;
    entry->counter.name = info->name;
    entry->counter.group = text_or(info->group, "");
    entry->counter.unit = text_or(info->unit, "");
    entry->counter.description = text_or(info->description, "");
    entry->counter.formula = info->formula;
    memcpy(entry->counter.uuid, info->uuid, sizeof info->uuid);

    gtally_counter_entry *last = gtally_name_index_get(&catalog->names, info->name);
    if (!last)
        return gtally_name_index_put(&catalog->names, info->name, entry) ? entry : NULL;
    while (last->next_of_name)
        last = last->next_of_name;
    return last->next_of_name = entry;
}

static bool index_provider(gtally_catalog *catalog, const gtally_provider *provider)
{
    const gtally_counter_table *table = provider->table;
    if (!GTALLY_RESERVE(&catalog->samplers, table->sampler_count) ||
        !GTALLY_RESERVE(&catalog->blocks, table->block_count))
        return false;
    for (uint32_t i = 0; i < table->block_count; i++)
        catalog->blocks.items[catalog->blocks.count++] =
            (gtally_block_entry){.provider = provider,
                                 .info = &table->blocks[i],
                                 .sampler = catalog->samplers.count + table->blocks[i].sampler};
    for (uint32_t i = 0; i < table->sampler_count; i++)
        catalog->samplers.items[catalog->samplers.count++] =
            (gtally_sampler_entry){provider, &table->samplers[i]};
    for (uint32_t i = 0; i < table->counter_count; i++) {
        gtally_counter_entry *entry =
            gtally_catalog_add_entry(catalog, provider, &table->counters[i]);
        if (!entry)
            return false;
        entry->line = provider->formula_lines ? provider->formula_lines[i] : 0;
    }
    return true;
}

/* Lists the names that the provider has first claim to, and checks a user's formulas. */
static gtally_status list_provider(gtally_catalog *catalog, const gtally_provider *provider,
                                   gtally_error *error)
{
    for (uint32_t i = 0; i < provider->table->counter_count; i++) {
        const char *name = provider->table->counters[i].name;
        gtally_counter_entry *entry = gtally_name_index_get(&catalog->names, name);
        if (entry->provider != provider)
            continue;
        const bool is_users = provider->kind == GTALLY_PROVIDER_USER;
        if (!GTALLY_APPEND(&catalog->listed, name) ||
            (is_users && !gtally_catalog_resolve(catalog, entry)))
            return GTALLY_FAIL_MEMORY(error);
        if (is_users && entry->resolution == GTALLY_MALFORMED)
            return gtally_catalog_refuse_formula(catalog, entry, error);
    }
    return GTALLY_OK;
}

/* `context` is NULL for a plan's copies, which are as they were when it was made. */
static gtally_status index_providers(gtally_catalog *catalog, const gtally_context *context,
                                     gtally_error *error)
{
    static const gtally_provider_kind listing_order[] = {
        GTALLY_PROVIDER_PLUGIN, GTALLY_PROVIDER_USER, GTALLY_PROVIDER_SHIPPED,
        GTALLY_PROVIDER_UNSUPPORTED, GTALLY_PROVIDER_UNSAMPLED};
    const gtally_provider portable = {.kind = catalog->is_stored ? GTALLY_PROVIDER_UNSAMPLED
                                                                 : GTALLY_PROVIDER_UNSUPPORTED,
                                      .name = "gputally",
                                      .version = "",
                                      .table = &gtally_portable_names};
    if (!add_files(catalog, GTALLY_PROVIDER_SHIPPED) || !add_provider(catalog, portable))
        return GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; i < catalog->providers.count; i++)
        if (!index_provider(catalog, &catalog->providers.items[i]))
            return GTALLY_FAIL_MEMORY(error);
    if (context && !gtally_catalog_guard_portable_names(catalog, context))
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    for (size_t rank = 0; rank < GTALLY_COUNT_OF(listing_order); rank++)
        for (size_t i = 0; i < catalog->providers.count && status == GTALLY_OK; i++)
            if (catalog->providers.items[i].kind == listing_order[rank])
                status = list_provider(catalog, &catalog->providers.items[i], error);
    catalog->tabled_count = catalog->listed.count;
    return status;
}

static gtally_status keep_if_made(gtally_status status, gtally_catalog **catalog)
{
    if (status != GTALLY_OK) {
        gtally_catalog_destroy(*catalog);
        *catalog = NULL;
    }
    return status;
}

typedef enum catalog_role { FOR_VULKAN_ALONE, KNOWING_OTHERS, QUIET } catalog_role;

static gtally_status create(gtally_adapter *adapter, const gtally_definitions *definitions,
                            gtally_api_choice choice, catalog_role role, gtally_catalog **catalog,
                            gtally_error *error)
{
    *catalog = NULL;
    gtally_status status =
        choice.api ? gtally_api_check_adapter(choice.api, adapter, error) : GTALLY_OK;
    if (status != GTALLY_OK)
        return status;
    gtally_catalog *made = *catalog = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->adapter = *gtally_adapter_describe(adapter);
    made->is_quiet = role == QUIET;
    made->api = choice.api ? choice.api->name : NULL;
    if (!definitions)
        status = gtally_definitions_create(&made->own_definitions, error);
    made->definitions = definitions ? definitions : made->own_definitions;
    if (status == GTALLY_OK && role == KNOWING_OTHERS)
        status = gtally_catalog_add_others(made, adapter, choice, error);
    if (status == GTALLY_OK)
        status = add_files(made, GTALLY_PROVIDER_USER) && add_plugins(made, adapter, choice)
                     ? index_providers(made, gtally_adapter_context(adapter), error)
                     : GTALLY_FAIL_MEMORY(error);
    return keep_if_made(status, catalog);
}

gtally_status gtally_catalog_create(gtally_adapter *adapter, const gtally_definitions *definitions,
                                    gtally_catalog **catalog, gtally_error *error)
{
    if (!adapter || !catalog)
        return GTALLY_FAIL_NULL(error);
    return create(adapter, definitions, (gtally_api_choice){0}, FOR_VULKAN_ALONE, catalog, error);
}

gtally_status gtally_catalog_create_alone(gtally_adapter *adapter,
                                          const gtally_definitions *definitions,
                                          gtally_api_choice choice, gtally_catalog **catalog,
                                          gtally_error *error)
{
    return create(adapter, definitions, choice, QUIET, catalog, error);
}

gtally_status gtally_catalog_create_for_api(gtally_adapter *adapter,
                                            const gtally_definitions *definitions,
                                            gtally_api_choice choice, gtally_catalog **catalog,
                                            gtally_error *error)
{
    return create(adapter, definitions, choice, KNOWING_OTHERS, catalog, error);
}

gtally_status gtally_catalog_of_stored(const gtally_adapter_info *adapter,
                                       const gtally_provider *providers, size_t provider_count,
                                       const gtally_definitions *definitions,
                                       gtally_catalog **catalog, gtally_error *error)
{
    gtally_catalog *made = *catalog = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->adapter = *adapter;
    made->is_stored = true;
    made->definitions = definitions;
    bool has_memory = add_files(made, GTALLY_PROVIDER_USER);
    for (size_t i = 0; i < provider_count && has_memory; i++)
        has_memory = add_provider(made, providers[i]);
    return keep_if_made(has_memory ? index_providers(made, NULL, error) : GTALLY_FAIL_MEMORY(error),
                        catalog);
}

void gtally_catalog_destroy(gtally_catalog *catalog)
{
    if (!catalog)
        return;
    for (size_t i = 0; i < catalog->blocks.count; i++)
        gtally_name_index_release(&catalog->blocks.items[i].events);
    for (size_t i = 0; i < catalog->others.count; i++)
        gtally_catalog_destroy(catalog->others.items[i]);
    free(catalog->others.items);
    gtally_name_index_release(&catalog->names);
    gtally_name_index_release(&catalog->raw_names);
    free(catalog->providers.items);
    free(catalog->samplers.items);
    free(catalog->blocks.items);
    free(catalog->listed.items);
    gtally_arena_release(&catalog->arena);
    gtally_definitions_destroy(catalog->own_definitions);
    free(catalog);
}

static bool list_once(gtally_catalog *catalog, gtally_name_index *seen, const char *name)
{
    return gtally_name_index_get(seen, name) ||
           (gtally_name_index_put(seen, name, catalog) && GTALLY_APPEND(&catalog->listed, name));
}

bool gtally_catalog_list_further(gtally_catalog *catalog)
{
    if (catalog->has_further_names)
        return true;
    gtally_name_index seen = {0};
    bool has_memory = true;
    catalog->listed.count = catalog->tabled_count;
    for (size_t i = 0; i < catalog->listed.count && has_memory; i++)
        has_memory = gtally_name_index_put(&seen, catalog->listed.items[i], catalog);
    for (size_t i = 0; i < catalog->providers.count; i++) {
        const gtally_provider *provider = &catalog->providers.items[i];
        if (!provider->extension || !provider->extension->counter_name)
            continue;
        const char *name = NULL;
        for (uint32_t own = 0;
             has_memory && (name = provider->extension->counter_name(provider->source, own)); own++)
            has_memory = list_once(catalog, &seen, name);
    }
    for (size_t i = 0; i < catalog->others.count && has_memory; i++) {
        gtally_catalog *other = catalog->others.items[i];
        has_memory = gtally_catalog_list_further(other);
        for (size_t j = 0; j < other->listed.count && has_memory; j++)
            has_memory = list_once(catalog, &seen, other->listed.items[j]);
    }
    gtally_name_index_release(&seen);
    return catalog->has_further_names = has_memory;
}

const gtally_counter *gtally_catalog_counter(gtally_catalog *catalog, uint32_t index)
{
    if (!catalog || (index >= catalog->tabled_count && !gtally_catalog_list_further(catalog)))
        return NULL;
    while (index < catalog->listed.count) {
        const char **name = &catalog->listed.items[index];
        gtally_counter_entry *entry = NULL;
        const gtally_status status = gtally_catalog_entry(catalog, *name, &entry);
        if (status != GTALLY_ERROR_NOT_FOUND)
            return status == GTALLY_OK ? &entry->counter : NULL;
        /* Its plugin names it but cannot describe it, which must not end the list. */
        memmove(name, name + 1, (--catalog->listed.count - index) * sizeof *name);
    }
    return NULL;
}

gtally_status gtally_catalog_find(gtally_catalog *catalog, const char *name,
                                  const gtally_counter **counter, gtally_error *error)
{
    if (!catalog || !name || !counter)
        return GTALLY_FAIL_NULL(error);
    gtally_counter_entry *entry = NULL;
    const gtally_status status = gtally_catalog_entry(catalog, name, &entry);
    *counter = status == GTALLY_OK ? &entry->counter : NULL;
    if (status == GTALLY_ERROR_NOT_FOUND)
        return gtally_catalog_refuse_name(catalog, name, error);
    return status == GTALLY_OK ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_catalog_constant(gtally_catalog *catalog, const char *name, double *value,
                                      gtally_error *error)
{
    if (!catalog || !name || !value)
        return GTALLY_FAIL_NULL(error);
    gtally_referent referent;
    const gtally_status status = gtally_catalog_look_up(catalog, NULL, name, &referent);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK || referent.counter || referent.input.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "%s has no constant '%.300s'",
                           catalog->adapter.name, name);
    *value = referent.constant;
    return GTALLY_OK;
}

const gtally_block_info *gtally_catalog_block(const gtally_catalog *catalog, uint32_t index,
                                              const char **plugin)
{
    if (!catalog || index >= catalog->blocks.count)
        return NULL;
    if (plugin)
        *plugin = catalog->blocks.items[index].provider->name;
    return catalog->blocks.items[index].info;
}
