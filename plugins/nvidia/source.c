#include "source.h"

/* Above the generic plugin. */
enum { PRIORITY = 1 };

static void add_sampler(gtally_source *source, uint32_t index, const char *name, const char *block,
                        gtally_status status)
{
    source->samplers[index] = (gtally_sampler_info){
        .struct_size = sizeof(gtally_sampler_info),
        .flags = index == PM_SAMPLER ? GTALLY_SAMPLER_COUNTS_WORK : 0,
        .name = name,
        .delivery = GTALLY_DELIVERY_STREAM,
        .finest_scope = GTALLY_SCOPE_DEVICE,
        .unavailable = status == GTALLY_OK ? GTALLY_PRESENT : GTALLY_MISSING_UNSUPPORTED,
        .problem = status == GTALLY_OK ? NULL : source->problems[index].message,
    };
    source->blocks[index] = (gtally_block_info){.struct_size = sizeof(gtally_block_info),
                                                .sampler = index,
                                                .name = block,
                                                .instance_count = 1,
                                                .slots = MOST_PARTS_IN_A_PASS};
    if (status != GTALLY_OK && !source->info.advice && index != REPLAY_SAMPLER)
        source->info.advice = source->problems[index].message;
}

static void add_sensor(gtally_source *source, uint32_t index)
{
    const sensor *from = &sensors[index];
    source->sensor_events[index] = (gtally_block_event){
        .struct_size = sizeof(gtally_block_event),
        .id = index,
        .name = from->formula + strlen(SENSOR_BLOCK "."),
        .unit = from->unit,
        .description = from->description,
        .combine = from->combine,
        .flags = from->combine == GTALLY_COMBINE_SUM ? GTALLY_EVENT_ELAPSED : 0,
        /* The driver's totals move in steps of about 100 ms. */
        .quality = from->combine == GTALLY_COMBINE_SUM ? GTALLY_ESTIMATED : 0,
    };
    source->counters[PORTABLE_COUNT + index] = (gtally_counter_info){
        .struct_size = sizeof(gtally_counter_info),
        .name = from->name,
        .group = "Sensors",
        .unit = from->unit,
        .description = from->description,
        .formula = from->formula,
    };
}

/* Starting CUDA's driver is left until a hardware counter is wanted. A target has no later moment
 * at which to fail. */
static gtally_status probe_cupti(gtally_source *source, gtally_error *error)
{
    cupti_api cupti;
    if (source->target)
        return catalog_open(&source->catalog, error);
    return source->catalog.stays_closed ? GTALLY_OK : cupti_load(&cupti, error);
}

void source_probe(gtally_source *source)
{
    if (source->table.struct_size)
        return;
    source->info = (gtally_source_info){sizeof source->info,
                                        "CUPTI's device-wide sampling, and NVML's sensors", NULL};
    nvml_api nvml;
    add_sampler(source, PM_SAMPLER, "hardware", PM_BLOCK,
                probe_cupti(source, &source->problems[PM_SAMPLER]));
    add_sampler(source, SENSOR_SAMPLER, "sensors", SENSOR_BLOCK,
                source->target || source->catalog.stays_closed
                    ? GTALLY_OK
                    : nvml_load(&nvml, &source->problems[SENSOR_SAMPLER]));
    add_sampler(source, REPLAY_SAMPLER, "replay", REPLAY_BLOCK,
                GTALLY_FAIL(&source->problems[REPLAY_SAMPLER], GTALLY_ERROR_UNSUPPORTED,
                            "this chip lacks the metric, or takes several passes over the same "
                            "work for it, and a sample has only one; look for a "
                            "metric like it with _realtime or Triage in its name"));
    source->blocks[SENSOR_SAMPLER].events = source->sensor_events;
    source->blocks[SENSOR_SAMPLER].event_count = SENSOR_COUNT;
    for (uint32_t i = 0; i < PORTABLE_COUNT; i++)
        source->counters[i] = portable_names[i].listed;
    for (uint32_t i = 0; i < SENSOR_COUNT; i++)
        add_sensor(source, i);
    memcpy(&source->counters[PORTABLE_COUNT + SENSOR_COUNT], derived_names, sizeof derived_names);
    source->table = (gtally_counter_table){.struct_size = sizeof source->table,
                                           .priority = PRIORITY,
                                           .samplers = source->samplers,
                                           .blocks = source->blocks,
                                           .counters = source->counters,
                                           .sampler_count = SAMPLER_COUNT,
                                           .block_count = SAMPLER_COUNT,
                                           .counter_count = GTALLY_COUNT_OF(source->counters)};
}

uint32_t source_compute_capability(const gtally_source *source)
{
    if (source->target)
        return source->target->compute_capability;
    nvml_gpu gpu = {0};
    gtally_error ignored;
    int major = 0;
    int minor = 0;
    if (nvml_open(&gpu, source->pci_address, &ignored) == GTALLY_OK)
        gpu.api.nvmlDeviceGetCudaComputeCapability(gpu.device, &major, &minor);
    nvml_close(&gpu);
    return (uint32_t)(major * 10 + minor);
}

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    (void)error;
    source_probe(source);
    *table = &source->table;
    return GTALLY_OK;
}

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    return catalog_find_counter(&source->catalog, name);
}

static const gtally_block_event *find_event(gtally_source *source, uint32_t block, const char *name)
{
    return block != SENSOR_SAMPLER ? catalog_find_event(&source->catalog, name) : NULL;
}

static gtally_status fits(gtally_source *source, const gtally_sampler_pass *pass,
                          gtally_error *error)
{
    return pass->sampler == PM_SAMPLER ? catalog_fits(&source->catalog, pass, error) : GTALLY_OK;
}

static const char *counter_name(gtally_source *source, uint32_t index)
{
    return catalog_counter_name(&source->catalog, index);
}

const gtally_ext_counters counters_extension = {
    .struct_size = sizeof counters_extension,
    .table = get_table,
    .find_counter = find_counter,
    .find_event = find_event,
    .fits = fits,
    .counter_name = counter_name,
};
