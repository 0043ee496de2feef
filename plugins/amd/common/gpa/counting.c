/* Cumulative and timing samples. */
#include "common/blocks.h"
#include "common/gpa/pools.h"

#include <gputally/abi/helpers.h>

/* Where a raw counter's value comes from. */
typedef struct counting_column {
    enum { FROM_NOWHERE, FROM_COUNTER, FROM_TIME, FROM_CLOCKS } origin;
    uint32_t index; /* of the word, or the event of the time or clocks */
} counting_column;

typedef struct counting_results {
    gtally_missing missing;
    double clocks[GPA_CLOCK_EVENTS];
    uint64_t words[]; /* as the driver gives them */
} counting_results;

typedef struct counting_sampler {
    gpa_sampler base;
    bool reads_clocks;
    uint32_t word_count;
    uint32_t column_count;
    counting_column columns[];
} counting_sampler;

static gtally_status lay_out(gpa_sampler *sampler, const gtally_range_config *config,
                             gtally_error *error)
{
    (void)error;
    counting_sampler *self = (counting_sampler *)sampler;
    const gtally_sampler_pass *pass = config->pass;
    const gtally_source *source = sampler->source;
    uint32_t word = 0;
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        const gtally_raw *raw = &pass->raws[i];
        gpa_perf_counter unused;
        if (pass->sampler == source->gpa->timing_sampler)
            self->columns[i] = (counting_column){FROM_TIME, raw->event % AMD_TIME_EVENTS_PER_MODE};
        else if (!source->block_origins[raw->block].is_hardware)
            self->columns[i] = (counting_column){FROM_CLOCKS, raw->event % GPA_CLOCK_EVENTS};
        else if (gpa_counter_of(source, raw, &unused))
            self->columns[i] = (counting_column){FROM_COUNTER, word++};
        self->reads_clocks |= self->columns[i].origin == FROM_CLOCKS;
    }
    self->column_count = pass->raw_count;
    self->word_count = word ? word : 2;
    sampler->sample = word ? gpa_cumulative_sample(source, pass, sampler->counters)
                           : gpa_timing_sample(pass->mode);
    sampler->sample_us = word ? GPA_DRAIN_US + word * GPA_COUNTER_US : 0;
    sampler->slot_bytes = sizeof(counting_results) + self->word_count * sizeof(uint64_t);
    return GTALLY_OK;
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    const size_t bytes =
        sizeof(counting_sampler) + config->pass->raw_count * sizeof(counting_column);
    return gpa_sampler_open(source, config, bytes, lay_out, sampler, error);
}

static void read_clocks(const gpa_dispatch *device, double clocks[GPA_CLOCK_EVENTS])
{
    gpa_clock_info info = {.sType = GPA_TYPE_CLOCK_INFO};
    const bool known = device->gpa.GetGpaDeviceClockInfo &&
                       device->gpa.GetGpaDeviceClockInfo(device->handle, &info) == VK_SUCCESS;
    clocks[GPA_ENGINE_MHZ] = info.engineClockFrequency;
    clocks[GPA_MEMORY_MHZ] = info.memoryClockFrequency;
    clocks[GPA_ENGINE_RATIO] = info.engineClockRatioToPeak;
    clocks[GPA_MEMORY_RATIO] = info.memoryClockRatioToPeak;
    for (size_t i = 0; !known && i < GPA_CLOCK_EVENTS; i++)
        clocks[i] = gtally_raw_missing(GTALLY_MISSING_DRIVER);
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    const gpa_pool *self = (gpa_pool *)pool;
    const counting_sampler *sampler = (counting_sampler *)self->sampler;
    const VkResult status = gpa_session_status(self->tracked);
    if (status != VK_SUCCESS)
        return gtally_status_from_vulkan(status);

    const gtally_missing withheld = gpa_pool_check_run(self);
    double clocks[GPA_CLOCK_EVENTS] = {0};
    if (sampler->reads_clocks)
        read_clocks(&sampler->base.device, clocks);
    for (uint32_t i = 0; i < slot_count; i++) {
        counting_results *results = (void *)((char *)bytes + (size_t)i * sampler->base.slot_bytes);
        size_t size = sampler->word_count * sizeof(uint64_t);
        results->missing =
            gpa_pool_results(self, i, &size, results->words) ? withheld : gpa_pool_absence(self, i);
        memcpy(results->clocks, clocks, sizeof clocks);
    }
    return GTALLY_OK;
}

static double time_of(const uint64_t stamps[2], uint32_t part)
{
    if (stamps[1] < stamps[0])
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    return (double)(part == AMD_TIME_DURATION ? stamps[1] - stamps[0]
                                              : stamps[part == AMD_TIME_END]);
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    (void)span;
    const counting_sampler *self = (counting_sampler *)sampler;
    const counting_results *results = sample->slots;
    for (uint32_t i = 0; i < self->column_count; i++) {
        const counting_column from = self->columns[i];
        if (from.origin == FROM_NOWHERE)
            values[i] = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
        else if (results->missing)
            values[i] = gtally_raw_missing(results->missing);
        else if (from.origin == FROM_COUNTER)
            values[i] = (double)results->words[from.index];
        else if (from.origin == FROM_TIME)
            values[i] = time_of(results->words, from.index);
        else
            values[i] = results->clocks[from.index];
    }
}

const gtally_ext_range gpa_counting_functions = {
    GPA_POOL_FUNCTIONS, .open = open_sampler, .read = read_pool,
    .cmd_snapshot = gpa_pool_cmd_snapshot, .decode = decode};
