#include "common/gpa/sampler.h"

#include "common/blocks.h"
#include "common/gpa/clocks.h"
#include "common/gpa/probe.h"
#include "common/gpa/recording.h"
#include "common/sampling.h"
#include "common/support.h"

#include <stdlib.h>

/* Where a raw counter's value comes from. */
typedef struct column {
    enum { FROM_NOWHERE, FROM_COUNTER, FROM_TIME, FROM_CLOCKS } origin;
    uint32_t index; /* of the word, or the event of the time or clocks */
} column;

typedef struct slot_results {
    uint64_t was_read;
    double clocks[GPA_CLOCK_EVENTS];
    uint64_t words[]; /* as the driver gives them */
} slot_results;

typedef struct gpa_sampler {
    gtally_range_sampler base;
    gtally_source *source;
    gpa_device device;
    bool holds_clocks;
    bool reads_clocks;
    atomic_flag has_warned;
    gpa_sample_info sample;
    gpa_counter *counters;
    uint32_t word_count;
    uint32_t column_count;
    column columns[];
} gpa_sampler;

typedef struct gpa_pool {
    gtally_pool base;
    gpa_sampler *sampler;
    gpa_recording *recording;
} gpa_pool;

static const gtally_range_info *describe(gtally_source *source, uint32_t sampler)
{
    (void)sampler;
    return &source->gpa->range;
}

static gpa_sample_info timing_sample(uint32_t mode)
{
    return (gpa_sample_info){
        .sType = GPA_TYPE_SAMPLE_INFO,
        .sampleType = GPA_SAMPLE_TIMING,
        .timingPreSample = mode == AMD_MODE_TOP_TO_BOTTOM ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                                                          : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
        .timingPostSample = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
    };
}

static void lay_out(gpa_sampler *self, const gtally_sampler_pass *pass)
{
    const gtally_source *source = self->source;
    uint32_t word = 0;
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        const gtally_raw *raw = &pass->raws[i];
        gpa_counter unused;
        if (pass->sampler == source->gpa->timing_sampler)
            self->columns[i] = (column){FROM_TIME, raw->event % AMD_TIME_EVENTS_PER_MODE};
        else if (!source->block_origins[raw->block].is_hardware)
            self->columns[i] = (column){FROM_CLOCKS, raw->event % GPA_CLOCK_EVENTS};
        else if (gpa_counter_of(source, raw, &unused))
            self->columns[i] = (column){FROM_COUNTER, word++};
        self->reads_clocks |= self->columns[i].origin == FROM_CLOCKS;
    }
    self->column_count = pass->raw_count;
    self->sample =
        word ? gpa_cumulative_sample(source, pass, self->counters) : timing_sample(pass->mode);
    self->word_count = word ? word : 2;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    gpa_sampler *self = (gpa_sampler *)sampler;
    if (self->holds_clocks)
        gpa_clocks_release(self->source, &self->device.gpa, self->device.handle);
    free(self->counters);
    free(self);
}

static gtally_status prepare(gpa_sampler *self, const gtally_range_config *config,
                             gtally_error *error)
{
    self->counters = calloc(config->pass->raw_count + 1, sizeof *self->counters);
    if (!self->counters)
        return AMD_FAIL_MEMORY(error);
    if (!gpa_functions_load(&self->device.gpa, config->device, config->get_device_proc_addr))
        return AMD_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                        "the device has no functions of " GPA_EXTENSION_NAME
                        "; enable the extension when making it");
    lay_out(self, config->pass);
    return gpa_clocks_hold(self->source, &self->device.gpa, config->device,
                           self->sample.perfCounterCount > 0, &self->holds_clocks, error);
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    gpa_probe_release(source->gpa);
    gpa_sampler *self = calloc(1, sizeof *self + config->pass->raw_count * sizeof(column));
    if (!self)
        return AMD_FAIL_MEMORY(error);
    self->source = source;
    self->device.handle = config->device;
    const gtally_status status = prepare(self, config, error);
    if (status == GTALLY_OK)
        *sampler = &self->base;
    else
        close_sampler(&self->base);
    return status;
}

static uint32_t slot_bytes(const gpa_sampler *self)
{
    return sizeof(slot_results) + self->word_count * sizeof(uint64_t);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const gpa_sampler *self = (gpa_sampler *)sampler;
    const amd_device *device = &self->source->device;
    if (family < device->family_count &&
        (device->families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        support->measured_work = GTALLY_WORK_ANY;
    support->flags = GTALLY_QUEUE_HOST_RESET | GTALLY_QUEUE_HOST_READ;
    support->slot_bytes = slot_bytes(self);
}

/* Takes over `recording`, which came with `result`. */
static gtally_status wrap(gpa_sampler *sampler, VkResult result, gpa_recording *recording,
                          gtally_pool **pool, gtally_error *error)
{
    if (result != VK_SUCCESS)
        return AMD_FAIL(error, amd_status_of(result),
                        "cannot make another GPA session (VkResult %d); sample by label or submit "
                        "to need fewer",
                        result);
    gpa_pool *made = calloc(1, sizeof *made);
    if (!made) {
        gpa_recording_release(recording);
        return AMD_FAIL_MEMORY(error);
    }
    *made = (gpa_pool){.sampler = sampler, .recording = recording};
    *pool = &made->base;
    return GTALLY_OK;
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    (void)family;
    gpa_sampler *self = (gpa_sampler *)sampler;
    gpa_recording *recording = NULL;
    const VkResult result = gpa_recording_create(&self->device, slot_count, &recording);
    return wrap(self, result, recording, pool, error);
}

static gtally_status cmd_snapshot(gtally_pool *pool, VkCommandBuffer commands, gtally_pool **copy,
                                  gtally_error *error)
{
    const gpa_pool *self = (gpa_pool *)pool;
    gpa_recording *recording = NULL;
    const VkResult result = gpa_recording_copy(self->recording, commands, &recording);
    return wrap(self->sampler, result, recording, copy, error);
}

static void destroy_pool(gtally_pool *pool)
{
    gpa_recording_release(((gpa_pool *)pool)->recording);
    free(pool);
}

static void cmd_open_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    gpa_recording_begin(&((gpa_pool *)pool)->recording, commands);
}

static void cmd_close_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    gpa_recording_end(((gpa_pool *)pool)->recording, commands);
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    const gpa_pool *self = (gpa_pool *)pool;
    gpa_sampler *sampler = self->sampler;
    const VkResult result =
        gpa_recording_begin_sample(self->recording, commands, slot, &sampler->sample);
    if (result != VK_SUCCESS && !atomic_flag_test_and_set(&sampler->has_warned))
        amd_log(sampler->source->host, GTALLY_LOG_WARNING,
                "the driver refused a sample of %u raw counters (VkResult %d); plan smaller passes "
                "with --pass-size or GPUTALLY_PASS_SIZE, such as GPUPerfAPI's 120",
                sampler->sample.perfCounterCount, result);
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    gpa_recording_end_sample(((gpa_pool *)pool)->recording, commands, slot);
}

static void read_clocks(const gpa_device *device, double clocks[GPA_CLOCK_EVENTS])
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
    const gpa_sampler *sampler = ((gpa_pool *)pool)->sampler;
    const gpa_recording *recording = ((gpa_pool *)pool)->recording;
    const gpa_device *device = &sampler->device;
    const VkResult status = gpa_recording_status(recording);
    if (status != VK_SUCCESS)
        return amd_status_of(status);

    double clocks[GPA_CLOCK_EVENTS] = {0};
    if (sampler->reads_clocks)
        read_clocks(device, clocks);
    for (uint32_t i = 0; i < slot_count; i++) {
        slot_results *results = (slot_results *)((char *)bytes + (size_t)i * slot_bytes(sampler));
        const gpa_slot *slot = &recording->slots[i];
        size_t size = sampler->word_count * sizeof(uint64_t);
        results->was_read =
            slot->has_sample &&
            device->gpa.GetGpaSessionResults(device->handle, recording->session, slot->sample_id,
                                             &size, results->words) == VK_SUCCESS;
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
    const gpa_sampler *self = (gpa_sampler *)sampler;
    const slot_results *results = sample->slots;
    for (uint32_t i = 0; i < self->column_count; i++) {
        const column from = self->columns[i];
        if (from.origin == FROM_NOWHERE)
            values[i] = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
        else if (!results->was_read)
            values[i] = gtally_raw_missing(GTALLY_MISSING_DRIVER);
        else if (from.origin == FROM_COUNTER)
            values[i] = (double)results->words[from.index];
        else if (from.origin == FROM_TIME)
            values[i] = time_of(results->words, from.index);
        else
            values[i] = results->clocks[from.index];
    }
}

const gtally_ext_range gpa_range_functions = {
    .struct_size = sizeof gpa_range_functions,
    .describe = describe,
    .open = open_sampler,
    .close = close_sampler,
    .queue_support = queue_support,
    .create_pool = create_pool,
    .destroy_pool = destroy_pool,
    .cmd_open_pool = cmd_open_pool,
    .cmd_close_pool = cmd_close_pool,
    .cmd_begin = cmd_begin,
    .cmd_end = cmd_end,
    .read = read_pool,
    .cmd_snapshot = cmd_snapshot,
    .decode = decode,
};
