/* The samplers that take trace samples, as the user's settings have them. */
#include "common/counters.h"
#include "common/gpa/route.h"
#include "common/sqtt/waves.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

enum { DEFAULT_MEGABYTES = 32 };

#define TRACE_EVENT(event, its_unit, how, its_modes, text) \
    { \
        .struct_size = sizeof(gtally_block_event), .id = GPA_TRACE_##event, .name = #event, \
        .unit = (its_unit), .description = (text), .combine = GTALLY_COMBINE_##how, \
        .modes = (its_modes) \
    }

static const gtally_block_event trace_events[GPA_TRACE_EVENTS] = {
    TRACE_EVENT(WAVES, "file", MAX, 1U << GPA_MODE_WAVES,
                "Saves a trace of waves as trace-PID-N.rgp, and is that N."),
    TRACE_EVENT(INSTRUCTIONS, "file", MAX, 1U << GPA_MODE_INSTRUCTIONS,
                "Saves a trace of waves and instructions as trace-PID-N.rgp, and is that N."),
    TRACE_EVENT(BYTES, "bytes", SUM, 0, "Saves a trace, and is the size of its file."),
};

static const char *const other_samplers[] = {"amd-gfx*/*", NULL};

static void add_thread_trace(gtally_source *source, gtally_sampler_info info)
{
    static const amd_sampler_kind kind = {.range = &gpa_tracing_functions};
    info.name = "trace";
    info.delivery = GTALLY_DELIVERY_HOST_READ;
    const gtally_block_info block = {.sampler = amd_source_add_sampler(source, info, &kind),
                                     .name = "ThreadTrace",
                                     .events = trace_events,
                                     .event_count = GPA_TRACE_EVENTS,
                                     .instance_count = 1,
                                     .slots = GPA_TRACE_EVENTS};
    amd_source_add_block(source, block, (amd_block_origin){0});
    if (sqtt_is_decodable() && source->gpa->wave_stream_sampler == AMD_NO_SAMPLER)
        sqtt_add_block(source, block.sampler);
}

uint32_t gpa_streaming_slots(const gtally_source *source, const amd_block_origin *origin)
{
    const gpa_block_properties *listed = amd_device_gpa_block(&source->device, origin->vk_block);
    if (!source->adapter)
        return origin->row ? origin->row->streaming_slots : 0;
    return listed && source->device.gpa_features.streamingPerfCounters
               ? listed->maxStreamingCounters
               : 0;
}

/* Each GPU has a variable of its own, since a program may use two. */
static void name_spool_variable(const gtally_source *source)
{
    char *name = stpcpy(source->gpa->spool_variable, "GPUTALLY_AMD_SPOOL_");
    for (size_t i = 0; source->adapter && i < sizeof source->adapter->uuid; i++)
        name += sprintf(name, "%02X", source->adapter->uuid[i]);
}

/* The waves in flight would outgrow a streamed counter's 16 bits, so they come from traces. */
static bool stream_waves(gtally_source *source, gtally_sampler_info info,
                         const amd_sampler_kind *kind)
{
    if (!source->device.gpa_features.sqThreadTracing || !sqtt_is_decodable())
        return true;
    info.name = "waves";
    source->gpa->wave_stream_sampler = amd_source_add_sampler(source, info, kind);
    sqtt_add_block(source, source->gpa->wave_stream_sampler);
    return amd_counters_define(source, &sqtt_waves_counter) &&
           amd_counters_define(source, &sqtt_occupancy_counter);
}

/* Blocks that cannot stream stay with the sampler that they have. */
static bool stream_blocks(gtally_source *source, gtally_sampler_info info)
{
    static const amd_sampler_kind kind = {.range = &gpa_tracing_functions,
                                          .stream = &gpa_stream_functions};
    if (!gpa_read_setting(source, GPA_ENV_STREAM, GPA_FEWEST_INTERVAL_CLOCKS,
                          GPA_MOST_INTERVAL_CLOCKS, &source->gpa->stream_interval_clocks, &info))
        return false;
    name_spool_variable(source);
    info.name = "stream";
    info.flags |= GTALLY_SAMPLER_IN_PROGRAM;
    info.delivery = GTALLY_DELIVERY_FILE;
    info.finest_scope = GTALLY_SCOPE_DEVICE;
    const uint32_t sampler = amd_source_add_sampler(source, info, &kind);
    for (uint32_t i = 0; i < source->table.block_count; i++) {
        const amd_block_origin *origin = &source->block_origins[i];
        const uint32_t slots = origin->is_hardware ? gpa_streaming_slots(source, origin) : 0;
        if (slots) {
            source->blocks[i].sampler = sampler;
            source->blocks[i].slots = slots;
        }
    }
    return stream_waves(source, info, &kind);
}

bool gpa_traces_serve(gtally_source *source)
{
    gtally_sampler_info info = {.flags = GTALLY_SAMPLER_COSTLY, .excludes = other_samplers};
    uint32_t megabytes = DEFAULT_MEGABYTES;
    if (!gpa_read_setting(source, GPA_ENV_TRACE_MEGABYTES, 1, GPA_MOST_TRACE_MEGABYTES, &megabytes,
                          &info))
        return false;
    source->gpa->trace_bytes = (uint64_t)megabytes << 20;
    const char *stream = secure_getenv(GPA_ENV_STREAM);
    if (stream && *stream && !stream_blocks(source, info))
        return false;
    if (source->device.gpa_features.sqThreadTracing)
        add_thread_trace(source, info);
    return true;
}

uint64_t gpa_thread_trace_bytes(const gtally_source *source)
{
    const uint64_t most = source->device.max_thread_trace_bytes;
    return most ? MIN(most, source->gpa->trace_bytes) : source->gpa->trace_bytes;
}

void gpa_add_thread_trace(const gtally_source *source, bool has_instructions,
                          gpa_sample_info *sample)
{
    const VkDeviceSize bytes = gpa_thread_trace_bytes(source);
    sample->sType = GPA_TYPE_SAMPLE_INFO;
    sample->sampleType = GPA_SAMPLE_TRACE;
    sample->sqThreadTraceEnable = VK_TRUE;
    sample->sqThreadTraceSuppressInstructionTokens = !has_instructions;
    /* With instructions, the driver takes four times what it is told. */
    sample->sqThreadTraceDeviceMemoryLimit = has_instructions ? bytes / 4 : bytes;
}

gpa_sample_info gpa_streaming_sample(const gtally_source *source, const gtally_sampler_pass *pass,
                                     uint32_t interval_clocks, gpa_perf_counter *counters)
{
    gpa_sample_info sample = gpa_cumulative_sample(source, pass, counters);
    sample.sampleType = GPA_SAMPLE_TRACE;
    sample.cacheFlushOnCounterCollection = VK_FALSE;
    sample.streamingPerfTraceSampleInterval = interval_clocks;
    sample.perfCounterDeviceMemoryLimit = source->gpa->trace_bytes;
    return sample;
}

/* The hardware pads each engine's values to whole lines, and its even and odd lines to the same
 * number. */
uint64_t gpa_most_interval_bytes(const gtally_source *source, uint64_t value_bytes)
{
    enum { LINE_PAIR_BYTES = 64 };
    return 2 * value_bytes + LINE_PAIR_BYTES * (source->device.shader_engines + UINT64_C(1));
}
