#include "common/gpa/route.h"

#include "common/blocks.h"
#include "common/gpa/probe.h"
#include "common/routes.h"

#include <ctype.h>
#include <gputally/abi/helpers.h>
#include <stddef.h>
#include <stdlib.h>

#define CLOCK_EVENT(event, its_unit, text) \
    { \
        .struct_size = sizeof(gtally_block_event), .id = GPA_##event, .name = #event, \
        .unit = (its_unit), .description = (text), .combine = GTALLY_COMBINE_MEAN \
    }

static const gtally_block_event clock_events[GPA_CLOCK_EVENTS] = {
    CLOCK_EVENT(ENGINE_MHZ, "MHz", "The shader clock, read just after the work."),
    CLOCK_EVENT(MEMORY_MHZ, "MHz", "The memory clock, read just after the work."),
    CLOCK_EVENT(ENGINE_RATIO, "ratio", "The shader clock over its peak, just after the work."),
    CLOCK_EVENT(MEMORY_RATIO, "ratio", "The memory clock over its peak, just after the work."),
};

bool gpa_functions_load(gpa_functions *functions, VkDevice device,
                        PFN_vkGetDeviceProcAddr get_device_proc_addr)
{
#define LOAD(result, name, ...) \
    functions->name = \
        (result(VKAPI_PTR *)(__VA_ARGS__))get_device_proc_addr(device, "vk" #name "AMD");
    GPA_FUNCTIONS(LOAD)
#undef LOAD
    return functions->CreateGpaSession && functions->DestroyGpaSession &&
           functions->SetGpaDeviceClockMode && functions->CmdBeginGpaSession &&
           functions->CmdEndGpaSession && functions->CmdBeginGpaSample &&
           functions->CmdEndGpaSample && functions->GetGpaSessionStatus &&
           functions->GetGpaSessionResults && functions->ResetGpaSession &&
           functions->CmdCopyGpaSessionResults;
}

bool gpa_read_setting(gtally_source *source, const char *variable, uint32_t least, uint32_t most,
                      uint32_t *number, gtally_sampler_info *info)
{
    const char *text = secure_getenv(variable);
    if (!text || !*text)
        return true;
    char *end;
    const unsigned long value = strtoul(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && value >= least && value <= most) {
        *number = (uint32_t)value;
        return true;
    }
    info->unavailable = GTALLY_MISSING_UNSUPPORTED;
    info->problem = amd_source_format(source, "%s is \"%.40s\"; it must be a number from %u to %u",
                                      variable, text, least, most);
    return info->problem;
}

bool gpa_counter_of(const gtally_source *source, const gtally_raw *raw, gpa_perf_counter *counter)
{
    const amd_block_origin *origin = &source->block_origins[raw->block];
    *counter = (gpa_perf_counter){origin->vk_block, raw->instance, raw->event};
    return origin->is_hardware && raw->event < source->blocks[raw->block].event_id_limit;
}

gpa_sample_info gpa_cumulative_sample(const gtally_source *source, const gtally_sampler_pass *pass,
                                      gpa_perf_counter *counters)
{
    gpa_sample_info sample = {
        .sType = GPA_TYPE_SAMPLE_INFO,
        .sampleType = GPA_SAMPLE_CUMULATIVE,
        .cacheFlushOnCounterCollection = VK_TRUE,
        .sqShaderMaskEnable = VK_TRUE,
        .sqShaderMask = amd_mode_stage_mask(pass->mode),
        .pPerfCounters = counters,
    };
    for (uint32_t i = 0; i < pass->raw_count; i++)
        sample.perfCounterCount +=
            gpa_counter_of(source, &pass->raws[i], &counters[sample.perfCounterCount]);
    return sample;
}

gpa_sample_info gpa_timing_sample(uint32_t mode)
{
    return (gpa_sample_info){
        .sType = GPA_TYPE_SAMPLE_INFO,
        .sampleType = GPA_SAMPLE_TIMING,
        .timingPreSample = mode == AMD_MODE_TOP_TO_BOTTOM ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                                                          : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
        .timingPostSample = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
    };
}

static void add_need(gpa_route *route, VkBool32 is_offered, const char *feature, size_t offset)
{
    /* Optional, as GPUPerfAPI's clients enable only the extension, and drivers accept that. */
    if (is_offered)
        route->needs[route->range.need_count++] = (gtally_need){
            .struct_size = sizeof(gtally_need),
            .flags = GTALLY_NEED_OPTIONAL,
            .extension = GPA_EXTENSION_NAME,
            .feature_name = feature,
            .feature = {GPA_TYPE_FEATURES, sizeof(gpa_features), (uint32_t)offset},
        };
}

static void describe_range(gpa_route *route, const amd_device *device)
{
    const gpa_features *offered = &device->gpa_features;
    route->range = (gtally_range_info){.struct_size = sizeof route->range,
                                       .flags = GTALLY_RANGE_CROSSES_PASSES,
                                       .query_type = GTALLY_NO_QUERY_TYPE,
                                       .need_count = 1,
                                       .needs = route->needs};
    route->needs[0] = (gtally_need){.struct_size = sizeof(gtally_need),
                                    .flags = GTALLY_NEED_UNSHARED,
                                    .extension = GPA_EXTENSION_NAME};
#define NEED(feature) add_need(route, offered->feature, #feature, offsetof(gpa_features, feature))
    NEED(perfCounters);
    NEED(streamingPerfCounters);
    NEED(sqThreadTracing);
    NEED(clockModes);
#undef NEED
    route->calibration_need = route->range.need_count;
    if (device->has_calibration)
        route->needs[route->range.need_count++] =
            (gtally_need){.struct_size = sizeof(gtally_need),
                          .flags = GTALLY_NEED_OPTIONAL,
                          .extension = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME};
}

static bool is_in_table(const gtally_source *source, uint32_t vk_block)
{
    for (uint32_t i = 0; i < source->table.block_count; i++) {
        if (source->block_origins[i].is_hardware && source->block_origins[i].vk_block == vk_block)
            return true;
    }
    return false;
}

static bool add_blocks_that_only_the_driver_knows(gtally_source *source)
{
#define NAME(name) #name,
    static const char *const names[] = {GPA_BLOCKS(NAME)};
#undef NAME
    for (uint32_t i = 0; i < source->device.gpa_block_count; i++) {
        const uint32_t id = source->device.gpa_blocks[i].blockType;
        if (is_in_table(source, id))
            continue;
        const char *name =
            id < GTALLY_COUNT_OF(names) ? names[id] : amd_source_format(source, "BLOCK%u", id);
        if (!name)
            return false;
        /* The stage mask may filter it, for all that we know. */
        const gtally_block_info block = {
            .name = name, .instance_count = 1, .modes = 1U << AMD_MODE_ALL_STAGES};
        amd_source_add_block(source, block,
                             (amd_block_origin){.vk_block = id, .is_hardware = true});
    }
    return true;
}

/* A block that the driver does not offer stays with no sampler. */
static void take_block(gtally_source *source, uint32_t index, uint32_t sampler)
{
    gtally_block_info *block = &source->blocks[index];
    if (source->adapter) {
        const gpa_block_properties *listed =
            amd_device_gpa_block(&source->device, source->block_origins[index].vk_block);
        if (!listed)
            return;
        block->instance_count = listed->instanceCount;
        block->event_id_limit = listed->maxEventID + 1;
        if (!block->slots || block->slots > listed->maxGlobalSharedCounters)
            block->slots = listed->maxGlobalSharedCounters;
    }
    if (block->slots)
        block->sampler = sampler;
}

static void release_route(gtally_source *source)
{
    gpa_probe_release(source->gpa);
    pthread_mutex_destroy(&source->gpa->clocks.lock);
    pthread_mutex_destroy(&source->gpa->waiting_lock);
}

static bool is_usable(const gtally_source *source)
{
    return !source->adapter || (source->device.has_gpa && source->device.gpa_block_count);
}

static bool set_budgets(gtally_source *source, gtally_sampler_info *info)
{
    enum { MOST_SUBMIT_MS = 3600 * 1000, MOST_SESSION_MEGABYTES = 1 << 20 };
    uint32_t submit_ms = GPA_DEFAULT_SUBMIT_MS;
    uint32_t megabytes = GPA_DEFAULT_SESSION_MEGABYTES;
    if (!gpa_read_setting(source, GPA_ENV_SUBMIT_MS, 1, MOST_SUBMIT_MS, &submit_ms, info) ||
        !gpa_read_setting(source, GPA_ENV_SESSION_MEGABYTES, GPA_SESSION_MEGABYTES,
                          MOST_SESSION_MEGABYTES, &megabytes, info))
        return false;
    source->gpa->submit_us.limit = submit_ms * UINT64_C(1000);
    source->gpa->session_megabytes.limit = megabytes;
    source->gpa->trace_memory_bytes.limit = (uint64_t)GPA_ALL_TRACES_MEGABYTES << 20;
    return true;
}

static bool serve(gtally_source *source)
{
    static const amd_sampler_kind counting = {.range = &gpa_counting_functions,
                                              .fits = gpa_probe_fits,
                                              .source_destroyed = release_route};
    static const amd_sampler_kind timing = {.range = &gpa_counting_functions};
    static const char *const others[] = {"amd-gfx*/*", NULL};

    gpa_route *route = source->gpa = amd_source_allocate(source, sizeof *route);
    if (!route)
        return false;
    pthread_mutex_init(&route->clocks.lock, NULL);
    pthread_mutex_init(&route->waiting_lock, NULL);
    describe_range(route, &source->device);

    gtally_sampler_info info = {.name = "counters",
                                .flags = GTALLY_SAMPLER_COSTLY,
                                .delivery = GTALLY_DELIVERY_HOST_READ,
                                .max_raw_per_pass = GPA_MOST_PASS_COUNTERS};
    if (!set_budgets(source, &info))
        return false;
    const uint32_t counters = amd_source_add_sampler(source, info, &counting);
    info.name = "timing";
    info.flags = GTALLY_SAMPLER_TIMING;
    info.excludes = others;
    route->timing_sampler = amd_source_add_sampler(source, info, &timing);
    amd_source_find_block(source, AMD_TIME_BLOCK, strlen(AMD_TIME_BLOCK))->sampler =
        route->timing_sampler;

    if (!add_blocks_that_only_the_driver_knows(source))
        return false;
    for (uint32_t i = 0; i < source->table.block_count; i++) {
        if (source->block_origins[i].is_hardware)
            take_block(source, i, counters);
    }
    const gtally_block_info clocks = {.sampler = counters,
                                      .name = "Clocks",
                                      .events = clock_events,
                                      .event_count = GPA_CLOCK_EVENTS,
                                      .instance_count = 1,
                                      .quality = GTALLY_ESTIMATED,
                                      .slots = GPA_CLOCK_EVENTS};
    if (source->device.gpa_features.clockModes)
        amd_source_add_block(source, clocks, (amd_block_origin){0});
    return gpa_traces_serve(source);
}

const amd_route amd_gpa_route = {GPA_EXTENSION_NAME, is_usable, serve};
