#include "cuda/counters.h"

#include <gputally/abi/events.h>

#define ACTIVITY_BLOCK "activity"

/* Above the plugin that samples the whole GPU. */
enum { PRIORITY = 2 };

static const struct {
    const char *name;
    const char *formula;
    const char *unit;
    gtally_combine combine;
    uint32_t flags;
    const char *description;
} activity_counters[ACTIVITY_VALUE_COUNT] = {
    [VALUE_ELAPSED] = {"gpu.time", ACTIVITY_BLOCK ".elapsed", "ns", GTALLY_COMBINE_SUM, 0,
                       "Time from the start of this work to its end, less what overlaps the work "
                       "before it in its stream. It adds up within a stream."},
    [VALUE_DURATION] = {"gpu.time_top_to_bottom", ACTIVITY_BLOCK ".duration", "ns",
                        GTALLY_COMBINE_SUM, 0, "Time from the start of this work to its end."},
    [VALUE_THREADS] = {"compute.invocations", ACTIVITY_BLOCK ".threads", "count",
                       GTALLY_COMBINE_SUM, GTALLY_EVENT_REPEATABLE, "Threads launched."},
    [VALUE_GROUPS] = {"direct.groups", ACTIVITY_BLOCK ".groups", "count", GTALLY_COMBINE_SUM,
                      GTALLY_EVENT_REPEATABLE, "Thread blocks launched."},
    [VALUE_BYTES] = {"direct.bytes", ACTIVITY_BLOCK ".bytes", "bytes", GTALLY_COMBINE_SUM,
                     GTALLY_EVENT_REPEATABLE, "Bytes that copies and fills write."},
    [VALUE_REGISTERS] = {"kernel.registers", ACTIVITY_BLOCK ".registers", "count",
                         GTALLY_COMBINE_MAX, GTALLY_EVENT_REPEATABLE,
                         "Registers of each thread; of several kernels, the most."},
    [VALUE_SHARED_BYTES] = {"kernel.shared_bytes", ACTIVITY_BLOCK ".shared_bytes", "bytes",
                            GTALLY_COMBINE_MAX, GTALLY_EVENT_REPEATABLE,
                            "Static and dynamic shared memory of each thread block; of several "
                            "kernels, the most."},
    [VALUE_OCCUPANCY] = {"kernel.occupancy", ACTIVITY_BLOCK ".occupancy", "%", GTALLY_COMBINE_MEAN,
                         0,
                         "Theoretical occupancy: the share of an SM's warp slots that the "
                         "kernel's registers, shared memory and block size let it fill."},
};

static const gtally_sampler_info samplers[CUDA_SAMPLER_COUNT] = {
    [ACTIVITY_SAMPLER] = {sizeof(gtally_sampler_info), GTALLY_SAMPLER_TIMING, "activity",
                          .delivery = GTALLY_DELIVERY_EVENTS},
    [KERNEL_REPLAY_SAMPLER] = {sizeof(gtally_sampler_info), GTALLY_SAMPLER_ISOLATES, "replay",
                               GTALLY_DELIVERY_EVENTS,
                               .excludes = (const char *const[]){"nvidia/hardware", NULL}},
    [LACKING_SAMPLER] = {sizeof(gtally_sampler_info), GTALLY_SAMPLER_ISOLATES, "lacking",
                         GTALLY_DELIVERY_EVENTS, .unavailable = GTALLY_MISSING_UNSUPPORTED,
                         .problem = "this chip has no such metric for a kernel; 'gputally "
                                    "counters' lists those that it has"},
};

static void add_activity_counter(gtally_source *source, activity_value id)
{
    const __typeof__(activity_counters[0]) *row = &activity_counters[id];
    source->events[id] = (gtally_block_event){
        .struct_size = sizeof(gtally_block_event),
        .id = id,
        .name = row->formula + strlen(ACTIVITY_BLOCK "."),
        .unit = row->unit,
        .description = row->description,
        .combine = row->combine,
        .flags = row->flags,
    };
    source->counters[id] = (gtally_counter_info){
        .struct_size = sizeof(gtally_counter_info),
        .name = row->name,
        .group = "Kernels",
        .unit = row->unit,
        .description = row->description,
        .formula = row->formula,
    };
}

static void fill_table(gtally_source *source)
{
    static const char *const block_names[] = {ACTIVITY_BLOCK, PM_BLOCK, REPLAY_BLOCK};
    for (uint32_t i = 0; i < CUDA_SAMPLER_COUNT; i++)
        source->blocks[i] = (gtally_block_info){.struct_size = sizeof(gtally_block_info),
                                                .sampler = i,
                                                .name = block_names[i],
                                                .instance_count = 1,
                                                .slots = MOST_PARTS_IN_A_PASS};
    source->blocks[ACTIVITY_SAMPLER].events = source->events;
    source->blocks[ACTIVITY_SAMPLER].event_count = ACTIVITY_VALUE_COUNT;
    uint32_t count = 0;
    while (count < ACTIVITY_VALUE_COUNT)
        add_activity_counter(source, count++);
    for (uint32_t i = 0; i < PORTABLE_COUNT; i++)
        source->counters[count++] = portable_names[i].listed;
    for (uint32_t i = 0; i < DERIVED_COUNT; i++)
        source->counters[count++] = derived_names[i];
    source->table = (gtally_counter_table){.struct_size = sizeof source->table,
                                           .priority = PRIORITY,
                                           .samplers = samplers,
                                           .blocks = source->blocks,
                                           .counters = source->counters,
                                           .sampler_count = CUDA_SAMPLER_COUNT,
                                           .block_count = CUDA_SAMPLER_COUNT,
                                           .counter_count = count};
}

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    (void)error;
    if (!source->table.struct_size)
        fill_table(source);
    *table = &source->table;
    return GTALLY_OK;
}

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    return catalog_find_counter(&source->catalog, name);
}

static const gtally_block_event *find_event(gtally_source *source, uint32_t block, const char *name)
{
    return block != ACTIVITY_SAMPLER ? catalog_find_event(&source->catalog, name) : NULL;
}

static const char *counter_name(gtally_source *source, uint32_t index)
{
    return catalog_counter_name(&source->catalog, index);
}

const gtally_ext_counters cuda_counters_extension = {
    .struct_size = sizeof cuda_counters_extension,
    .table = get_table,
    .find_counter = find_counter,
    .find_event = find_event,
    .counter_name = counter_name,
};
