/* The trace extension: one trace sample, whose .rgp file goes to the host program. */
#include "common/gpa/clocks.h"
#include "common/gpa/probe.h"
#include "common/gpa/session.h"
#include "common/rgp/file.h"
#include "common/sampling.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

enum { DEFAULT_INTERVAL_CLOCKS = 4096, MOST_CLOCKS_PER_NS = 4, MEGABYTE = 1 << 20 };

struct gtally_tracer {
    gtally_source *source;
    gpa_dispatch device;
    bool holds_clocks;
    uint32_t clock_stops; /* when the trace was begun */
    gpa_tracked_session *tracked;
    void *file; /* NULL until it has been read */
    size_t file_bytes;
    gpa_sample_info sample;
    gpa_perf_counter counters[];
};

static gtally_trace_contents offers(gtally_source *source)
{
    if (!source->gpa || !source->adapter)
        return 0;
    const gpa_features *features = &source->device.gpa_features;
    return (features->streamingPerfCounters ? GTALLY_TRACE_COUNTERS : 0) |
           (features->sqThreadTracing ? GTALLY_TRACE_THREADS | GTALLY_TRACE_INSTRUCTIONS : 0);
}

/* Those that suit all the raw counters, as a mask. */
static uint32_t common_modes(const gtally_source *source, const gtally_raw *raws, uint32_t count)
{
    uint32_t modes = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = source->blocks[raws[i].block].modes;
        modes &= own ? own : UINT32_MAX;
    }
    return modes;
}

static gtally_status fits(gtally_source *source, const gtally_raw *raws, uint32_t raw_count,
                          gtally_error *error)
{
    if (!common_modes(source, raws, raw_count))
        return GTALLY_FAIL(
            error, GTALLY_ERROR_LIMIT,
            "the counters are of different shader stages, and a trace has one; choose "
            "fewer");
    for (uint32_t i = 0; i < raw_count; i++) {
        const char *block = source->blocks[raws[i].block].name;
        const uint32_t slots =
            gpa_counter_of(source, &raws[i], &(gpa_perf_counter){0})
                ? gpa_streaming_slots(source, &source->block_origins[raws[i].block])
                : 0;
        if (!slots)
            return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                               "the block %s cannot stream; leave out the counters that use it",
                               block);
        uint32_t taken = 0;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            taken +=
                raws[earlier].block == raws[i].block && raws[earlier].instance == raws[i].instance;
        if (taken >= slots)
            return GTALLY_FAIL(
                error, GTALLY_ERROR_LIMIT,
                "the block %s can stream only %u events at once; choose fewer counters", block,
                slots);
    }
    return GTALLY_OK;
}

static gtally_status add_counters(gtally_tracer *self, const gtally_trace_config *config,
                                  gtally_error *error)
{
    const gtally_source *source = self->source;
    const uint32_t interval =
        config->interval_clocks ? config->interval_clocks : DEFAULT_INTERVAL_CLOCKS;
    if (interval < GPA_FEWEST_INTERVAL_CLOCKS || interval > GPA_MOST_INTERVAL_CLOCKS)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the interval is %u clocks; it must be from %d to %d", interval,
                           GPA_FEWEST_INTERVAL_CLOCKS, GPA_MOST_INTERVAL_CLOCKS);
    const double megabytes =
        (double)config->duration_ns * MOST_CLOCKS_PER_NS / interval *
        (double)gpa_most_interval_bytes(source, config->raw_count * sizeof(uint32_t)) / MEGABYTE;
    if (megabytes >= GPA_MOST_TRACE_MEGABYTES)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_LIMIT,
            "the trace may need more than %d MiB; shorten it, lengthen its interval, "
            "or choose fewer counters",
            GPA_MOST_TRACE_MEGABYTES);

    const gtally_sampler_pass pass = {
        .mode = (uint32_t)__builtin_ctz(common_modes(source, config->raws, config->raw_count)),
        .raw_count = config->raw_count,
        .raws = config->raws};
    self->sample = gpa_streaming_sample(source, &pass, interval, self->counters);
    self->sample.perfCounterDeviceMemoryLimit =
        MAX(source->gpa->trace_bytes, ((uint64_t)megabytes + 1) * MEGABYTE);
    return GTALLY_OK;
}

static void close_tracer(gtally_tracer *self)
{
    gpa_session_release(self->tracked);
    if (self->holds_clocks)
        gpa_clocks_release(self->source, &self->device);
    free(self->file);
    free(self);
}

static gtally_status check(VkResult result, const char *action, gtally_error *error)
{
    if (result == VK_SUCCESS)
        return GTALLY_OK;
    return GTALLY_FAIL(error,
                       gtally_status_from_vulkan(result) < 0 ? gtally_status_from_vulkan(result)
                                                             : GTALLY_ERROR_DRIVER,
                       "the driver cannot %s (VkResult %d); close any other profiler, or "
                       "lower " GPA_ENV_TRACE_MEGABYTES,
                       action, result);
}

static gtally_status prepare(gtally_tracer *self, const gtally_trace_config *config,
                             gtally_error *error)
{
    if (!gpa_functions_load(&self->device.gpa, config->device, config->get_device_proc_addr))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a trace needs a device that was made with " GPA_EXTENSION_NAME);
    const bool has_counters = config->contents & GTALLY_TRACE_COUNTERS;
    gtally_status status = has_counters ? add_counters(self, config, error) : GTALLY_OK;
    if (config->contents & GTALLY_TRACE_THREADS)
        gpa_add_thread_trace(self->source, config->contents & GTALLY_TRACE_INSTRUCTIONS,
                             &self->sample);
    if (status == GTALLY_OK)
        status = gpa_clocks_hold(self->source, &self->device, true, &self->holds_clocks, error);
    return status == GTALLY_OK ? check(gpa_session_create(&self->device, 1, &self->tracked),
                                       "make a session", error)
                               : status;
}

static gtally_status open_tracer(gtally_source *source, const gtally_trace_config *config,
                                 gtally_tracer **tracer, gtally_error *error)
{
    gpa_probe_release(source->gpa);
    gtally_tracer *self = calloc(1, sizeof *self + config->raw_count * sizeof *self->counters);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    self->source = source;
    self->device.handle = config->device;
    self->device.session_megabytes = &source->gpa->session_megabytes;
    const gtally_status status = prepare(self, config, error);
    if (status == GTALLY_OK)
        *tracer = self;
    else
        close_tracer(self);
    return status;
}

static gtally_status cmd_begin(gtally_tracer *self, VkCommandBuffer commands, gtally_error *error)
{
    self->clock_stops = gpa_clocks_check(self->source, &self->device);
    gpa_session_begin(&self->tracked, commands);
    return check(gpa_session_begin_sample(self->tracked, commands, 0, &self->sample),
                 "begin a trace", error);
}

static gtally_status cmd_end(gtally_tracer *self, VkCommandBuffer commands, gtally_error *error)
{
    (void)error; /* the session's status tells of a failure */
    gpa_session_end_sample(self->tracked, commands, 0);
    gpa_session_end(self->tracked, commands);
    return GTALLY_OK;
}

static VkResult get_results(gtally_tracer *self, void *file)
{
    return self->device.gpa.GetGpaSessionResults(self->device.handle, self->tracked->session,
                                                 self->tracked->slots->sample_id, &self->file_bytes,
                                                 file);
}

static gtally_status fetch(gtally_tracer *self, gtally_error *error)
{
    const VkResult state = gpa_session_status(self->tracked);
    if (state == VK_NOT_READY)
        return GTALLY_NOT_READY;
    if (gpa_clocks_check(self->source, &self->device) != self->clock_stops)
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                           "the process that held the profiling clocks let go of them during the "
                           "trace; take it again");
    gtally_status status =
        check(state == VK_SUCCESS ? get_results(self, NULL) : state, "finish a trace", error);
    if (status != GTALLY_OK)
        return status;
    void *file = malloc(self->file_bytes + 1);
    if (!file)
        return GTALLY_FAIL_MEMORY(error);
    status = check(get_results(self, file), "read a trace", error);
    const char *problem =
        status == GTALLY_OK ? rgp_parse(file, self->file_bytes, &(rgp_file){0}) : NULL;
    if (problem)
        status = GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                             "a trace from the driver %s; try a newer driver", problem);
    if (status == GTALLY_OK)
        self->file = file;
    else
        free(file);
    return status;
}

static gtally_status read_trace(gtally_tracer *self, const void **bytes, uint64_t *length,
                                gtally_error *error)
{
    const gtally_status status = self->file ? GTALLY_OK : fetch(self, error);
    if (status == GTALLY_OK) {
        *bytes = self->file;
        *length = self->file_bytes;
    }
    return status;
}

const gtally_ext_trace amd_trace_extension = {
    .struct_size = sizeof amd_trace_extension,
    .offers = offers,
    .fits = fits,
    .open = open_tracer,
    .close = close_tracer,
    .cmd_begin = cmd_begin,
    .cmd_end = cmd_end,
    .read = read_trace,
};
