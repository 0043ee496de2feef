#include "vulkan/gpa/listing.h"

#include "vulkan/gpa/aliases.h"

#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t usage_of(const char *unit)
{
    static const char *const units[] = {
        [GPA_USAGE_RATIO] = "ratio",   [GPA_USAGE_PERCENTAGE] = "%",
        [GPA_USAGE_CYCLES] = "cycles", [GPA_USAGE_MILLISECONDS] = "ms",
        [GPA_USAGE_BYTES] = "bytes",   [GPA_USAGE_ITEMS] = "count",
        [GPA_USAGE_KILOBYTES] = "kB",  [GPA_USAGE_NANOSECONDS] = "ns"};
    for (uint32_t usage = 0; usage < GTALLY_COUNT_OF(units); usage++) {
        if (strcmp(unit, units[usage]) == 0)
            return usage;
    }
    return GPA_USAGE_RATIO;
}

static bool is_zero(const uint8_t uuid[16])
{
    return memcmp(uuid, (uint8_t[16]){0}, 16) == 0;
}

/* Clients save a selection by uuid, so a counter with none of AMD's gets one from its name. */
static bool add(gpa_listing *listing, gpa_counter counter)
{
    if (!counter.name || !counter.selector || !counter.group)
        return false;
    if (is_zero(counter.uuid))
        XXH128_canonicalFromHash((XXH128_canonical_t *)counter.uuid,
                                 XXH3_128bits(counter.name, strlen(counter.name)));
    return GTALLY_APPEND(&listing->counters, counter) &&
           gtally_name_index_put(&listing->names, counter.name, (void *)listing->counters.count);
}

static gpa_counter describe(const gtally_counter *counter)
{
    gpa_counter described = {.name = counter->name,
                             .selector = counter->name,
                             .group = counter->group,
                             .description = counter->description,
                             .type = GPA_TYPE_FLOAT64,
                             .usage = usage_of(counter->unit)};
    memcpy(described.uuid, counter->uuid, sizeof described.uuid);
    return described;
}

static bool add_amds_derived(gpa_listing *listing, const gpa_device *device, const char *plugin)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_catalog_counter(device->catalog, i)); i++) {
        if (strcmp(counter->origin, plugin) == 0 && !is_zero(counter->uuid) &&
            !add(listing, describe(counter)))
            return false;
    }
    return true;
}

static bool add_instance(gpa_listing *listing, const gtally_block_info *block, uint32_t instance)
{
    gtally_arena *arena = &listing->arena;
    const char *group = block->instance_count == 1
                            ? block->name
                            : gtally_arena_format(arena, "%s%u", block->name, instance);
    for (uint32_t i = 0; group && i < block->event_count; i++) {
        const gtally_block_event *event = &block->events[i];
        /* GPUPerfAPI lacks it, and listing it would move the indices of those that follow. */
        if (strstr(event->name, "PERF_SEL_WAVE_CYCLES"))
            continue;
        const gpa_counter counter = {
            .name = gtally_arena_format(arena, "%s_%s", group, event->name),
            .selector = gtally_arena_format(arena, "%s.%s[%u]", block->name, event->name, instance),
            .group = group,
            .description = event->description ? event->description : "",
            .type = GPA_TYPE_UINT64,
            .usage = GPA_USAGE_ITEMS,
        };
        if (!add(listing, counter))
            return false;
    }
    return group;
}

/* The clocks' estimates are no hardware counters, and nor is what comes of thread traces or of
 * RADV's queries. */
static bool add_amds_raw(gpa_listing *listing, const gpa_device *device, const char *plugin)
{
    const gtally_block_info *block;
    const char *owner;
    for (uint32_t i = 0; (block = gtally_catalog_block(device->catalog, i, &owner)); i++) {
        if (strcmp(owner, plugin) != 0 || (block->quality & GTALLY_ESTIMATED) ||
            strcmp(block->name, "ThreadTrace") == 0 || strcmp(block->name, "Waves") == 0 ||
            strncmp(block->name, "RADV", strlen("RADV")) == 0)
            continue;
        for (uint32_t instance = 0; instance < block->instance_count; instance++) {
            if (!add_instance(listing, block, instance))
                return false;
        }
    }
    return true;
}

static bool samples_each_event(const gtally_plan *plan)
{
    const gtally_pass *pass;
    for (uint32_t p = 0; (pass = gtally_plan_pass(plan, p)); p++) {
        for (uint32_t i = 0; i < pass->sampler_count; i++) {
            const gtally_pass_sampler *sampler = &pass->samplers[i];
            if (sampler->finest_scope != GTALLY_SCOPE_EVENT ||
                sampler->delivery > GTALLY_DELIVERY_HOST_READ)
                return false;
        }
    }
    return gtally_plan_column_count(plan) > 0;
}

/* For other counters, an extension that the program may have only tells what work to expect. */
static bool counts_meshes(const gtally_plan *plan)
{
    for (uint32_t i = 0; i < gtally_plan_column_count(plan); i++) {
        if (strcmp(gtally_plan_column(plan, i)->block, "mesh_statistics") == 0)
            return true;
    }
    return false;
}

static bool has_extensions_for(const gpa_device *device, const gtally_plan *plan)
{
    gtally_requirements *requirements = NULL;
    bool has_all =
        gtally_requirements_create(device->adapter, plan, &requirements, NULL) == GTALLY_OK;
    const gtally_need *need;
    for (uint32_t i = 0; has_all && (need = gtally_requirements_need(requirements, i)); i++) {
        const bool gives_counts = (need->flags & GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION) &&
                                  need->feature_name && counts_meshes(plan);
        const bool is_dispensable = (need->flags & GTALLY_NEED_OPTIONAL) && !gives_counts;
        has_all =
            is_dispensable || !need->extension || gpa_device_has_extension(device, need->extension);
    }
    gtally_requirements_destroy(requirements);
    return has_all;
}

/* The others are ratios from the shipped sets, which would fail each sample that divides by 0. */
static bool is_a_plugins(const gpa_device *device, const gtally_counter *counter)
{
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(device->adapter, i)); i++) {
        if (strcmp(route->plugin, counter->origin) == 0)
            return true;
    }
    return false;
}

/* NULL unless the device can deliver it for a sample. */
static const gtally_counter *find_deliverable(const gpa_device *device, const char *name)
{
    const gtally_plan_params params = {.struct_size = sizeof params, .counters = name};
    const gtally_counter *counter;
    gtally_plan *plan = NULL;
    const bool deliverable =
        gtally_catalog_find(device->catalog, name, &counter, NULL) == GTALLY_OK &&
        !counter->unavailable && is_a_plugins(device, counter) &&
        gtally_plan_create(device->catalog, &params, &plan, NULL) == GTALLY_OK &&
        samples_each_event(plan) && has_extensions_for(device, plan);
    gtally_plan_destroy(plan);
    return deliverable ? counter : NULL;
}

static bool add_alias(gpa_listing *listing, const gpa_device *device, const gpa_alias *alias)
{
    const gtally_counter *counter =
        find_deliverable(device, alias->replaces ? alias->counter.formula : alias->counter.name);
    if (!counter)
        return true;
    gpa_counter renamed = describe(counter);
    renamed.name = alias->name;
    renamed.group = alias->counter.group;
    const uint64_t uuid[2] = {htobe64(alias->uuid[0]), htobe64(alias->uuid[1])};
    memcpy(renamed.uuid, uuid, sizeof uuid);
    return add(listing, renamed) &&
           (!alias->replaces ||
            gtally_name_index_put(&listing->names, counter->name, (void *)listing->counters.count));
}

/* "all" leaves out the names that a plugin describes only on demand, which may be thousands. */
static bool add_deliverable(gpa_listing *listing, const gpa_device *device)
{
    bool added = true;
    for (size_t i = 0; added && gpa_alias_at(i); i++)
        added = add_alias(listing, device, gpa_alias_at(i));

    const gtally_plan_params params = {.struct_size = sizeof params, .counters = "all"};
    gtally_plan *all = NULL;
    added &= gtally_plan_create(device->catalog, &params, &all, NULL) != GTALLY_ERROR_MEMORY;
    for (uint32_t i = 0; added && all && i < gtally_plan_counter_count(all); i++) {
        const char *name = gtally_plan_counter(all, i)->name;
        const gtally_counter *counter =
            gtally_name_index_get(&listing->names, name) ? NULL : find_deliverable(device, name);
        added = !counter || add(listing, describe(counter));
    }
    gtally_plan_destroy(all);
    return added;
}

gpa_status gpa_listing_fill(gpa_listing *listing, const gpa_device *device, uint32_t open_flags)
{
    /* On RADV, only the direct route gives this one for each sample. */
    const bool has_amds = device->has_amd_interface || find_deliverable(device, "CSBusyCycles");
    const char *plugin = has_amds ? gpa_device_amd_plugin(device) : NULL;
    listing->is_amds = plugin && device->has_amd_interface;
    /* A list may begin inside a render pass, where no command can reset a query. */
    if (!listing->is_amds && !device->has_host_reset)
        return GPA_FAIL(GPA_DRIVER_NOT_SUPPORTED,
                        "the device can sample nothing; enable hostQueryReset on it, from Vulkan "
                        "1.2 or VK_EXT_host_query_reset, or else VK_AMD_gpa_interface");
    bool added = true;
    if (!(open_flags & GPA_OPEN_HIDE_DERIVED))
        added =
            plugin ? add_amds_derived(listing, device, plugin) : add_deliverable(listing, device);
    if (added && plugin && (open_flags & GPA_OPEN_HARDWARE_COUNTERS))
        added = add_amds_raw(listing, device, plugin);
    return added ? GPA_OK : GPA_FAIL_MEMORY();
}

void gpa_listing_release(gpa_listing *listing)
{
    gtally_name_index_release(&listing->names);
    gtally_arena_release(&listing->arena);
    free(listing->counters.items);
}

gpa_status gpa_listing_check_index(const gpa_listing *listing, uint32_t index)
{
    if (index >= listing->counters.count)
        return GPA_FAIL(GPA_INDEX_OUT_OF_RANGE, "there is no counter %u: there are %zu, from 0",
                        index, listing->counters.count);
    return GPA_OK;
}

/* The index of names holds each counter's index plus 1. */
gpa_status gpa_listing_find(const gpa_listing *listing, const char *name, uint32_t *index)
{
    if (!name || !index)
        return GPA_FAIL_NULL();
    const uintptr_t found = (uintptr_t)gtally_name_index_get(&listing->names, name);
    if (!found)
        return GPA_FAIL(GPA_COUNTER_NOT_FOUND,
                        "this device has no counter '%.200s'; GpaGetCounterName lists them", name);
    *index = (uint32_t)found - 1;
    return GPA_OK;
}
