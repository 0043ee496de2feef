/* Trace samples, whose result is an .rgp file. A thread trace is saved for the user, or decoded.
 * Time series are left in the folder that gpa/stream.c reads, in the command's process. */
#include "common/gpa/pools.h"
#include "common/rgp/folder.h"
#include "common/sqtt/waves.h"

#include <gputally/abi/helpers.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* The events of the block ThreadTrace, and then those of Waves. */
enum { TRACE_VALUES = GPA_TRACE_EVENTS + SQTT_EVENTS };

typedef struct tracing_sampler {
    gpa_sampler base;
    char folder[PATH_MAX];
    PFN_vkGetCalibratedTimestampsEXT GetCalibratedTimestamps; /* may be NULL */
    bool saves;
    bool decodes;
    uint32_t column_count;
    uint32_t events[TRACE_VALUES]; /* of a thread trace's columns */
} tracing_sampler;

typedef struct trace_results {
    double values[TRACE_VALUES];
} trace_results;

static void ask_for_thread_trace(tracing_sampler *self, bool has_instructions)
{
    const gtally_source *source = self->base.source;
    gpa_add_thread_trace(source, has_instructions, &self->base.sample);
    self->base.sample_device_bytes = gpa_thread_trace_bytes(source) * source->device.shader_engines;
}

static gtally_status prepare_thread_trace(tracing_sampler *self, const gtally_sampler_pass *pass,
                                          gtally_error *error)
{
    const gtally_source *source = self->base.source;
    const char *folder = secure_getenv(RGP_ENV_FOLDER);
    folder = folder && *folder ? folder : ".";
    /* Resolved now, as the program may change its folder. */
    char current[PATH_MAX] = "";
    if ((folder[0] != '/' && !getcwd(current, sizeof current)) ||
        snprintf(self->folder, sizeof self->folder, "%s%s%s", current, *current ? "/" : "",
                 folder) >= (int)sizeof self->folder)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "the folder for traces has no usable path; set " RGP_ENV_FOLDER);
    for (uint32_t i = 0; i < pass->raw_count && i < TRACE_VALUES; i++) {
        const gtally_raw *raw = &pass->raws[i];
        const bool is_decoded = strcmp(source->blocks[raw->block].name, SQTT_BLOCK) == 0;
        self->events[i] = is_decoded ? GPA_TRACE_EVENTS + raw->event % SQTT_EVENTS
                                     : raw->event % GPA_TRACE_EVENTS;
        self->decodes |= is_decoded;
        self->saves |= !is_decoded;
    }
    ask_for_thread_trace(self, pass->mode == GPA_MODE_INSTRUCTIONS);
    return GTALLY_OK;
}

static gtally_status prepare_streaming(tracing_sampler *self, const gtally_range_config *config,
                                       gtally_error *error)
{
    const gtally_source *source = self->base.source;
    const char *folder = secure_getenv(source->gpa->spool_variable);
    if (!folder)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "nothing collects streamed counters here; use 'gputally record', or "
                           "unset " GPA_ENV_STREAM);
    snprintf(self->folder, sizeof self->folder, "%s", folder);
    if (config->met_needs >> source->gpa->calibration_need & 1)
        self->GetCalibratedTimestamps = GTALLY_DEVICE_PROC(config, vkGetCalibratedTimestampsEXT);

    self->saves = self->base.is_timed = true;
    if (config->pass->sampler == source->gpa->wave_stream_sampler) {
        ask_for_thread_trace(self, false);
        return GTALLY_OK;
    }
    self->base.sample = gpa_streaming_sample(
        source, config->pass, source->gpa->stream_interval_clocks, self->base.counters);
    self->base.sample_device_bytes = source->gpa->trace_bytes;
    return GTALLY_OK;
}

static gtally_status prepare(gpa_sampler *sampler, const gtally_range_config *config,
                             gtally_error *error)
{
    tracing_sampler *self = (tracing_sampler *)sampler;
    self->column_count = config->pass->raw_count;
    sampler->slot_bytes = sizeof(trace_results);
    return sampler->source->samplers[config->pass->sampler].delivery == GTALLY_DELIVERY_FILE
               ? prepare_streaming(self, config, error)
               : prepare_thread_trace(self, config->pass, error);
}

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    return gpa_sampler_open(source, config, sizeof(tracing_sampler), prepare, sampler, error);
}

/* Where the clocks cannot be read together, the work is taken to have just ended. */
static uint64_t find_end_ns(const tracing_sampler *self, uint64_t end_ticks)
{
    static const VkCalibratedTimestampInfoEXT domains[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    uint64_t now[GTALLY_COUNT_OF(domains)];
    if (self->GetCalibratedTimestamps &&
        self->GetCalibratedTimestamps(self->base.device.handle, GTALLY_COUNT_OF(domains), domains,
                                      now, &(uint64_t){0}) == VK_SUCCESS &&
        now[0] >= end_ticks)
        return now[1] -
               (uint64_t)((double)(now[0] - end_ticks) * self->base.source->device.tick_ns);
    return gtally_monotonic_ns();
}

static bool name_stream_file(const gpa_pool *pool, uint32_t slot, uint32_t number, char *name,
                             size_t size)
{
    const tracing_sampler *self = (tracing_sampler *)pool->sampler;
    uint64_t ticks[2];
    if (!gpa_pool_results(pool, slot + 1, &(size_t){sizeof ticks}, ticks) || ticks[1] < ticks[0])
        return false;
    const uint64_t end_ns = find_end_ns(self, ticks[1]);
    const double length_ns = (double)(ticks[1] - ticks[0]) * self->base.source->device.tick_ns;
    snprintf(name, size, GPA_SPOOL_TIMES "%d-%u.rgp", end_ns - (uint64_t)length_ns, end_ns,
             getpid(), number);
    return true;
}

static gtally_missing save(const gpa_pool *pool, uint32_t slot, rgp_bytes trace,
                           trace_results *results)
{
    tracing_sampler *self = (tracing_sampler *)pool->sampler;
    uint32_t number;
    gtally_error error;
    gtally_status status;
    do { /* an earlier run may have had this process's id */
        number = ++self->base.source->gpa->trace_count;
        char name[96];
        if (!self->base.is_timed)
            snprintf(name, sizeof name, "trace-%d-%u.rgp", getpid(), number);
        else if (!name_stream_file(pool, slot, number, name, sizeof name))
            return GTALLY_MISSING_DRIVER;
        status = rgp_save(self->folder, name, trace, &error);
    } while (status == GTALLY_ERROR_BUSY);
    if (status != GTALLY_OK) {
        GPA_WARN_ONCE(&self->base, "%s; set %s to another place", error.message,
                      self->base.is_timed ? "TMPDIR" : RGP_ENV_FOLDER);
        return GTALLY_MISSING_OVERFLOW;
    }
    results->values[GPA_TRACE_WAVES] = results->values[GPA_TRACE_INSTRUCTIONS] = number;
    results->values[GPA_TRACE_BYTES] = (double)trace.length;
    return GTALLY_PRESENT;
}

static gtally_missing count_waves(tracing_sampler *self, const rgp_file *file,
                                  trace_results *results)
{
    const gtally_source *source = self->base.source;
    sqtt_reader *reader = sqtt_reader_create(source, NULL);
    if (!reader)
        return GTALLY_MISSING_OVERFLOW;
    if (!sqtt_reader_load(reader, file,
                          (sqtt_params){.buffer_bytes = gpa_thread_trace_bytes(source)}, 0, 0))
        GPA_WARN_ONCE(&self->base, GPA_GAP_WARNING);
    sqtt_reader_total(reader, results->values + GPA_TRACE_EVENTS);
    free(reader);
    return GTALLY_PRESENT;
}

static gtally_missing use_trace(const gpa_pool *pool, uint32_t slot, rgp_bytes trace,
                                trace_results *results)
{
    tracing_sampler *self = (tracing_sampler *)pool->sampler;
    rgp_file file;
    const char *problem = rgp_parse(trace.start, trace.length, &file);
    if (problem) {
        GPA_WARN_ONCE(&self->base, "a trace from the driver %s; try a newer driver", problem);
        return GTALLY_MISSING_DRIVER;
    }
    const gtally_missing reason =
        self->decodes ? count_waves(self, &file, results) : GTALLY_PRESENT;
    return self->saves && !reason ? save(pool, slot, trace, results) : reason;
}

static gtally_missing read_trace(const gpa_pool *pool, uint32_t slot, trace_results *results)
{
    size_t length = 0;
    if (!pool->tracked->slots[slot].has_sample)
        return GTALLY_MISSING_OVERFLOW;
    if (!gpa_pool_results(pool, slot, &length, NULL))
        return GTALLY_MISSING_DRIVER;
    uint8_t *bytes = malloc(length + 1);
    if (!bytes)
        return GTALLY_MISSING_OVERFLOW;
    const gtally_missing reason = gpa_pool_results(pool, slot, &length, bytes)
                                      ? use_trace(pool, slot, (rgp_bytes){bytes, length}, results)
                                      : GTALLY_MISSING_DRIVER;
    free(bytes);
    return reason;
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    const gpa_pool *self = (gpa_pool *)pool;
    const VkResult status = gpa_session_status(self->tracked);
    const gtally_missing withheld =
        status == VK_SUCCESS ? gpa_pool_check_run(self) : GTALLY_PRESENT;
    trace_results *results = bytes;
    for (uint32_t slot = 0; status == VK_SUCCESS && slot < slot_count; slot++) {
        const gtally_missing reason =
            withheld ? withheld : read_trace(self, slot << self->sampler->is_timed, &results[slot]);
        for (size_t i = 0; reason && i < TRACE_VALUES; i++)
            results[slot].values[i] = gtally_raw_missing(reason);
    }
    return gtally_status_from_vulkan(status);
}

static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    (void)span;
    const tracing_sampler *self = (tracing_sampler *)sampler;
    const trace_results *results = sample->slots;
    for (uint32_t i = 0; i < self->column_count; i++)
        values[i] = self->base.is_timed ? gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED)
                                        : results->values[self->events[i]];
}

/* There is no cmd_snapshot: the driver crashes on a copy of streamed counters, and gives an empty
 * copy of a thread trace. */
const gtally_ext_range gpa_tracing_functions = {GPA_POOL_FUNCTIONS, .open = open_sampler,
                                                .read = read_pool, .decode = decode};
