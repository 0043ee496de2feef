#include "core/catalog/apis.h"

#include "core/catalog/catalog_state.h"
#include "core/plan/plan_state.h"
#include "util/error.h"

static bool is_device_wide(const gtally_sampler_info *sampler)
{
    return sampler->delivery == GTALLY_DELIVERY_STREAM &&
           sampler->finest_scope == GTALLY_SCOPE_DEVICE;
}

static void withhold(gtally_sampler_info *sampler, gtally_missing reason, const char *problem)
{
    sampler->unavailable = reason;
    sampler->problem = problem;
}

bool gtally_catalog_fit_table(gtally_catalog *catalog, gtally_api_choice choice,
                              const gtally_binding *binding, const gtally_counter_table **table)
{
    const bool is_own = strcmp(binding->plugin->name, choice.api->plugin) == 0;
    gtally_arena *arena = &catalog->arena;
    gtally_counter_table *copy = gtally_arena_copy(arena, *table, 1, sizeof *copy);
    gtally_sampler_info *samplers =
        gtally_arena_copy(arena, (*table)->samplers, (*table)->sampler_count, sizeof *samplers);
    if (arena->failed)
        return false;
    bool is_of_use = is_own;
    for (uint32_t i = 0; i < copy->sampler_count; i++) {
        gtally_sampler_info *sampler = &samplers[i];
        is_of_use |= is_device_wide(sampler);
        if (!is_device_wide(sampler) && !(is_own && sampler->delivery == GTALLY_DELIVERY_EVENTS))
            withhold(sampler, GTALLY_MISSING_UNSUPPORTED, "only Vulkan's work has it");
        else if (sampler->flags & GTALLY_SAMPLER_ISOLATES && !choice.isolates &&
                 !sampler->unavailable)
            withhold(sampler, GTALLY_MISSING_NOT_SAMPLED,
                     "it is counted only while each event runs alone: add --isolate");
    }
    copy->samplers = samplers;
    copy->priority = is_own ? INT32_MAX : copy->priority;
    *table = is_of_use ? copy : NULL;
    return true;
}

bool gtally_catalog_warns_of(const gtally_catalog *catalog, const gtally_context *context,
                             const char *plugin)
{
    const gtally_api *api;
    for (uint32_t i = 0; (api = gtally_context_api(context, i)); i++) {
        if (strcmp(api->plugin, plugin) == 0)
            break;
    }
    return !catalog->is_quiet && !catalog->api == !api;
}

static gtally_status add_other(gtally_catalog *catalog, gtally_adapter *adapter,
                               gtally_api_choice choice, gtally_error *error)
{
    if (!GTALLY_RESERVE(&catalog->others, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_catalog **other = &catalog->others.items[catalog->others.count];
    const gtally_status status =
        gtally_catalog_create_alone(adapter, catalog->definitions, choice, other, NULL);
    catalog->others.count += status == GTALLY_OK;
    return status == GTALLY_ERROR_MEMORY ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

static gtally_status add_planned(gtally_catalog *catalog, const gtally_recipe *recipe,
                                 gtally_error *error)
{
    if (recipe->api && catalog->api ? strcmp(recipe->api, catalog->api) == 0
                                    : recipe->api == catalog->api)
        return GTALLY_OK;
    if (!GTALLY_RESERVE(&catalog->others, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_catalog **other = &catalog->others.items[catalog->others.count];
    const gtally_status status = gtally_catalog_of_stored(
        &recipe->adapter, recipe->providers, recipe->provider_count, NULL, other, error);
    if (status == GTALLY_OK) {
        (*other)->api = recipe->api;
        catalog->others.count++;
    }
    return status;
}

gtally_status gtally_catalog_add_others(gtally_catalog *catalog, gtally_adapter *adapter,
                                        gtally_api_choice choice, gtally_error *error)
{
    const gtally_api *own = choice.api;
    gtally_status status = GTALLY_OK;
    choice.api = NULL;
    if (own)
        status = add_other(catalog, adapter, choice, error);
    const gtally_context *context = gtally_adapter_context(adapter);
    for (uint32_t i = 0; status == GTALLY_OK && (choice.api = gtally_context_api(context, i));
         i++) {
        if (choice.api != own)
            status = add_other(catalog, adapter, choice, error);
    }
    for (size_t i = 0; status == GTALLY_OK && i < choice.plan_count; i++)
        status = add_planned(catalog, &choice.plans[i]->recipe, error);
    return status;
}

static gtally_counter_entry *add_absent(gtally_catalog *catalog, const gtally_catalog *other,
                                        const gtally_counter *counter)
{
    const gtally_counter_info info = {.struct_size = sizeof info,
                                      .name = counter->name,
                                      .group = other->api ? other->api : "Vulkan",
                                      .unit = counter->unit,
                                      .description = counter->description,
                                      .formula = ""};
    const gtally_counter_info *kept = gtally_arena_copy(&catalog->arena, &info, 1, sizeof info);
    const gtally_provider *unsupported = &catalog->providers.items[catalog->providers.count - 1];
    return kept ? gtally_catalog_add_entry(catalog, unsupported, kept) : NULL;
}

gtally_status gtally_catalog_find_elsewhere(gtally_catalog *catalog, const char *name,
                                            gtally_counter_entry **entry)
{
    for (size_t i = 0; i < catalog->others.count; i++) {
        gtally_catalog *other = catalog->others.items[i];
        gtally_counter_entry *theirs;
        const gtally_status status = gtally_catalog_entry(other, name, &theirs);
        if (status == GTALLY_ERROR_NOT_FOUND ||
            (status == GTALLY_OK && theirs->provider->kind != GTALLY_PROVIDER_PLUGIN))
            continue;
        if (status != GTALLY_OK)
            return status;
        /* They may know it under another name, which this catalog may have already. */
        *entry = gtally_name_index_get(&catalog->names, theirs->counter.name);
        if (!*entry)
            *entry = add_absent(catalog, other, &theirs->counter);
        return *entry ? GTALLY_OK : GTALLY_ERROR_MEMORY;
    }
    return GTALLY_ERROR_NOT_FOUND;
}
