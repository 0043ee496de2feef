/* The portable names. A plugin maps them onto what it has; where none does, they stay known, and
 * their values are missing. */
#include "core/catalog/apis.h"
#include "core/catalog/catalog_state.h"
#include "core/context/binding.h"

#include <gputally/abi/helpers.h>

#define PORTABLE(name_, unit_, description_) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = (name_), \
        .group = GTALLY_PORTABLE_GROUP, .unit = (unit_), .description = (description_), \
        .formula = "" \
    }

static const gtally_counter_info names[] = {
    PORTABLE("gpu.time", "ns", "Time from the end of the work before to the end of this work"),
    PORTABLE("input.vertices", "count", "Vertices read by the input assembler"),
    PORTABLE("input.primitives", "count", "Primitives made by the input assembler"),
    PORTABLE("vertex.invocations", "count", "Runs of the vertex shader"),
    PORTABLE("fragment.invocations", "count", "Runs of the fragment shader"),
    PORTABLE("compute.invocations", "count", "Runs of the compute shader"),
    PORTABLE("samples.passed", "count", "Samples that passed the depth and stencil tests"),
    PORTABLE("shader.waves", "count", "Waves, or warps, launched"),
    PORTABLE("shader.instructions", "count", "Instructions run, counted once for each wave"),
    PORTABLE("shader.occupancy", "%", "Share of the wave slots in use"),
    PORTABLE("alu.utilization", "%", "Share of its peak that the busiest arithmetic unit reached"),
    PORTABLE("memory.utilization", "%",
             "Share of its peak that the busiest level of memory reached"),
    PORTABLE("dram.read_bytes", "bytes", "Bytes read from the GPU's memory"),
    PORTABLE("dram.write_bytes", "bytes", "Bytes written to the GPU's memory"),
    PORTABLE("l2.hit_rate", "%", "Share of the L2 cache's requests that hit"),
    PORTABLE("gpu.busy", "%", "Share of the time that the GPU had work"),
    PORTABLE("gpu.clock", "MHz", "The shader cores' clock"),
    PORTABLE("gpu.power", "W", "Power drawn"),
    PORTABLE("gpu.temperature", "°C", "The chip's temperature"),
    PORTABLE("memory.used", "bytes", "The GPU's memory in use"),
};

const gtally_counter_table gtally_portable_names = {.struct_size = sizeof gtally_portable_names,
                                                    .counters = names,
                                                    .counter_count = GTALLY_COUNT_OF(names)};

static bool times_work(const gtally_catalog *catalog, const gtally_counter_entry *entry)
{
    for (uint32_t i = 0; i < entry->input_count; i++) {
        const gtally_sampler_info *sampler = catalog->samplers.items[entry->inputs[i].sampler].info;
        if (!(sampler->flags & GTALLY_SAMPLER_TIMING) ||
            sampler->delivery == GTALLY_DELIVERY_STREAM ||
            sampler->delivery == GTALLY_DELIVERY_FILE ||
            sampler->delivery == GTALLY_DELIVERY_COMMANDS)
            return false;
    }
    /* One that has no value here yields the name, if it may. */
    return entry->input_count ||
           (entry->counter.unavailable && !(entry->info->flags & GTALLY_COUNTER_NEVER_YIELDS));
}

static bool guard_name(gtally_catalog *catalog, const gtally_counter_info *portable,
                       gtally_counter_entry *entry)
{
    if (entry->counter.unit[0] && strcmp(entry->counter.unit, portable->unit) != 0)
        return (entry->refusal = gtally_arena_format(
                    &catalog->arena,
                    "its %s is in '%.40s', but that portable name is in '%s'; convert it in the "
                    "formula, or rename it",
                    portable->name, entry->counter.unit, portable->unit));
    if (strcmp(portable->name, "gpu.time") != 0)
        return true;
    if (!gtally_catalog_resolve(catalog, entry))
        return false;
    if (!times_work(catalog, entry))
        entry->refusal = "its gpu.time does not time each piece of work; rename it, or make it of "
                         "a range sampler that has GTALLY_SAMPLER_TIMING";
    return true;
}

/* Backwards, so that gpu.time is resolved once the other names are settled. */
bool gtally_catalog_guard_portable_names(gtally_catalog *catalog, const gtally_context *context)
{
    for (size_t i = GTALLY_COUNT_OF(names); i-- > 0;) {
        gtally_counter_entry *entry = gtally_name_index_get(&catalog->names, names[i].name);
        for (; entry; entry = entry->next_of_name) {
            if (entry->provider->kind != GTALLY_PROVIDER_PLUGIN)
                continue;
            if (!guard_name(catalog, &names[i], entry))
                return false;
            if (entry->refusal && gtally_catalog_warns_of(catalog, context, entry->provider->name))
                gtally_log(context, GTALLY_LOG_WARNING, "ignored a counter of the plugin %s: %s",
                           entry->provider->name, entry->refusal);
        }
    }
    return true;
}
