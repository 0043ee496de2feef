#include "source.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

const probe *const probes[PROBE_COUNT] = {&sensor_probe, &metrics_probe, &busy_probe,
                                          &process_probe};

/* Above the generic plugin, and below the generations' plugins, which can tell events apart. */
enum { PRIORITY = 1 };

static const gtally_counter_info portable_busy = {
    .struct_size = sizeof portable_busy,
    .name = "gpu.busy",
    .group = "Sensors",
    .unit = "%",
    .description = "How much of the time the GPU had work.",
    .formula = "device.busy",
};

static void add_reading(gtally_source *source, uint32_t probe_index, uint32_t index)
{
    const probe *from = probes[probe_index];
    const probe_reading *what = from->reading(index);
    /* The event is named as the counter is, but can have no dot. */
    char *formula = source->formulas[probe_index][index];
    snprintf(formula, MAX_FORMULA_BYTES, "%s.%s", from->block, what->name);
    char *event_name = formula + strlen(from->block) + 1;
    *strchr(event_name, '.') = '_';

    const bool is_size = strcmp(what->unit, "bytes") == 0;
    source->events[probe_index][index] = (gtally_block_event){
        .struct_size = sizeof(gtally_block_event),
        .id = index,
        .name = event_name,
        .unit = what->unit,
        .description = what->description,
        .combine = from->sums >> index & 1 ? GTALLY_COMBINE_SUM
                   : is_size               ? GTALLY_COMBINE_MAX
                                           : GTALLY_COMBINE_MEAN,
        .quality = what->quality,
    };
    source->counters[source->table.counter_count++] = (gtally_counter_info){
        .struct_size = sizeof(gtally_counter_info),
        .name = what->name,
        .group = from->group,
        .unit = what->unit,
        .description = what->description,
        .formula = formula,
    };
}

static void add_probe(gtally_source *source, uint32_t index)
{
    const probe *from = probes[index];
    gtally_sampler_info *sampler = &source->samplers[index];
    *sampler = (gtally_sampler_info){.struct_size = sizeof *sampler,
                                     .name = from->sampler,
                                     .delivery = GTALLY_DELIVERY_STREAM,
                                     .finest_scope = GTALLY_SCOPE_DEVICE};
    const gtally_status status = from->check && !source->is_target
                                     ? from->check(&source->card, &source->problems[index])
                                     : GTALLY_OK;
    if (status != GTALLY_OK) {
        sampler->unavailable = missing_from_status(status);
        sampler->problem = source->problems[index].message;
    }
    source->blocks[index] = (gtally_block_info){.struct_size = sizeof(gtally_block_info),
                                                .sampler = index,
                                                .name = from->block,
                                                .events = source->events[index],
                                                .event_count = from->reading_count,
                                                .instance_count = 1,
                                                .slots = from->reading_count};
    for (uint32_t i = 0; i < from->reading_count; i++)
        add_reading(source, index, i);
}

gtally_source *source_create(const gtally_host *host, const amd_card *card)
{
    gtally_source *source = calloc(1, sizeof *source);
    if (!source)
        return NULL;
    source->host = host;
    source->is_target = !card;
    if (card)
        source->card = *card;
    source->table = (gtally_counter_table){.struct_size = sizeof source->table,
                                           .priority = PRIORITY,
                                           .samplers = source->samplers,
                                           .blocks = source->blocks,
                                           .counters = source->counters,
                                           .sampler_count = PROBE_COUNT,
                                           .block_count = PROBE_COUNT};
    source->counters[source->table.counter_count++] = portable_busy;
    for (uint32_t i = 0; i < PROBE_COUNT; i++)
        add_probe(source, i);
    return source;
}
