#include "source.h"

#include "performance_catalog.h"
#include "sampler.h"

#include <stdio.h>
#include <stdlib.h>

void source_add_block(gtally_source *source, sampler_entry *entry, const char *name)
{
    entry->block = &source->blocks[source->table.block_count++];
    *entry->block = (gtally_block_info){.struct_size = sizeof *entry->block,
                                        .sampler = (uint32_t)(entry - source->entries),
                                        .name = name,
                                        .instance_count = 1};
}

sampler_entry *source_add_sampler(gtally_source *source, const sampler_kind *kind, const char *name,
                                  const char *block, VkQueryType query_type)
{
    const uint32_t index = source->table.sampler_count++;
    sampler_entry *entry = &source->entries[index];
    *entry = (sampler_entry){
        .kind = kind,
        .info = &source->samplers[index],
        .range = {.struct_size = sizeof entry->range,
                  .query_type = query_type,
                  .needs = entry->needs},
    };
    *entry->info = (gtally_sampler_info){.struct_size = sizeof *entry->info, .name = name};
    source_add_block(source, entry, block);

    if (source->adapter.host_reset) {
        const gtally_need need = {
            .flags = GTALLY_NEED_OPTIONAL,
            .extension =
                source->adapter.host_reset_is_core ? NULL : VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME,
            .feature_name = "hostQueryReset",
            .feature = FEATURE(VkPhysicalDeviceHostQueryResetFeatures,
                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES,
                               hostQueryReset),
            .promoted =
                FEATURE(VkPhysicalDeviceVulkan12Features,
                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, hostQueryReset),
        };
        entry->host_reset_need = source_add_need(entry, need);
    }
    return entry;
}

uint64_t source_add_need(sampler_entry *entry, gtally_need need)
{
    need.struct_size = sizeof need;
    entry->needs[entry->range.need_count] = need;
    return UINT64_C(1) << entry->range.need_count++;
}

bool source_add_counters(gtally_source *source, sampler_entry *entry, const char *group,
                         const counter_row *rows, size_t count)
{
    gtally_counter_table *table = &source->table;
    gtally_counter_info *counters =
        reallocarray((void *)table->counters, table->counter_count + count, sizeof *counters);
    if (!counters)
        return false;
    table->counters = counters;
    gtally_block_event *events = calloc(count, sizeof *events);
    if (!events)
        return false;
    entry->block->events = events;
    entry->block->event_count = entry->block->slots = (uint32_t)count;

    for (size_t i = 0; i < count; i++) {
        const counter_row *row = &rows[i];
        const bool repeats = row->repeats == ALWAYS_REPEATS ||
                             (row->repeats == REPEATS_ON_CPU && source->adapter.runs_on_cpu);
        events[i] = (gtally_block_event){
            .struct_size = sizeof *events,
            .id = row->id,
            .name = row->event,
            .unit = row->unit,
            .description = row->description,
            .combine = row->combine,
            .flags = repeats ? GTALLY_EVENT_REPEATABLE : 0,
        };
        if (!row->counter)
            continue;
        char *formula;
        if (asprintf(&formula, "%s.%s", entry->block->name, row->event) < 0)
            return false;
        counters[table->counter_count++] = (gtally_counter_info){
            .struct_size = sizeof *counters,
            .name = row->counter,
            .group = group,
            .unit = row->unit,
            .description = row->description,
            .formula = formula,
        };
    }
    return true;
}

gtally_status source_create(const gtally_vulkan_adapter *vulkan, const capabilities *adapter,
                            gtally_source **source)
{
    gtally_source *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_ERROR_MEMORY;
    made->vulkan = vulkan;
    made->adapter = *adapter;
    made->table = (gtally_counter_table){
        .struct_size = sizeof made->table, .samplers = made->samplers, .blocks = made->blocks};
    if (!timestamps_add(made) || !statistics_add(made) || !occlusion_add(made) ||
        !direct_add(made) || !performance_add(made)) {
        source_destroy(made);
        return GTALLY_ERROR_MEMORY;
    }
    made->info = (gtally_source_info){
        .struct_size = sizeof made->info,
        .route =
            made->performance ? "Vulkan queries and VK_KHR_performance_query" : "Vulkan queries",
        .advice = made->info.advice,
    };
    *source = made;
    return GTALLY_OK;
}

void source_destroy(gtally_source *source)
{
    for (uint32_t i = 0; i < source->table.counter_count; i++)
        free((void *)source->table.counters[i].formula);
    free((void *)source->table.counters);
    for (uint32_t i = 0; i < source->table.block_count; i++)
        free((void *)source->blocks[i].events);
    performance_catalog_destroy(source->performance);
    free(source);
}
