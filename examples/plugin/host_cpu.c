/* A complete plugin: how busy the machine's CPUs are while the GPU works, from /proc/stat.
 * docs/plugins.md walks through it. */
#include <gputally/abi/helpers.h>
#include <gputally/abi/stream.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* What it counts. */

enum { BUSY_TICKS, ALL_TICKS, EVENT_COUNT };

static const gtally_sampler_info sampler = {.struct_size = sizeof sampler,
                                            .name = "proc",
                                            .delivery = GTALLY_DELIVERY_STREAM,
                                            .finest_scope = GTALLY_SCOPE_DEVICE};

static const gtally_block_event events[EVENT_COUNT] = {
    {.struct_size = sizeof *events,
     .id = BUSY_TICKS,
     .name = "busy",
     .flags = GTALLY_EVENT_ELAPSED},
    {.struct_size = sizeof *events, .id = ALL_TICKS, .name = "all", .flags = GTALLY_EVENT_ELAPSED},
};

static const gtally_block_info block = {.struct_size = sizeof block,
                                        .name = "ticks",
                                        .events = events,
                                        .event_count = EVENT_COUNT,
                                        .instance_count = 1,
                                        .slots = EVENT_COUNT};

static const gtally_counter_info counter = {.struct_size = sizeof counter,
                                            .name = "cpu.busy",
                                            .group = "Host",
                                            .unit = "%",
                                            .description = "How busy all CPUs were",
                                            .formula = "100 * ticks.busy / ticks.all"};

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    static const gtally_counter_table ours = {.struct_size = sizeof ours,
                                              .samplers = &sampler,
                                              .sampler_count = 1,
                                              .blocks = &block,
                                              .block_count = 1,
                                              .counters = &counter,
                                              .counter_count = 1};
    *table = &ours;
    return GTALLY_OK;
}

/* How it samples. */

struct gtally_stream_sampler {
    uint32_t wanted[EVENT_COUNT];
    uint32_t wanted_count;
    uint64_t read_ns;
    double ticks[EVENT_COUNT];
    enum { RUNNING, STOPPING, STOPPED } state;
};

static gtally_status read_ticks(gtally_stream_sampler *stream, gtally_error *error)
{
    double user, nice, system, idle, waiting;
    FILE *file = fopen("/proc/stat", "re");
    const bool read = file && fscanf(file, "cpu %lf %lf %lf %lf %lf", &user, &nice, &system, &idle,
                                     &waiting) == 5;
    if (file)
        fclose(file);
    if (!read)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read /proc/stat; mount /proc");
    stream->read_ns = gtally_monotonic_ns();
    stream->ticks[BUSY_TICKS] = user + nice + system;
    stream->ticks[ALL_TICKS] = user + nice + system + idle + waiting;
    return GTALLY_OK;
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    if (!(*stream = calloc(1, sizeof **stream)))
        return GTALLY_FAIL_MEMORY(error);
    (*stream)->wanted_count = config->pass->raw_count;
    for (uint32_t i = 0; i < config->pass->raw_count; i++)
        (*stream)->wanted[i] = config->pass->raws[i].event;
    return GTALLY_OK;
}

static void close_stream(gtally_stream_sampler *stream)
{
    free(stream);
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    stream->state = STOPPING;
    return GTALLY_OK;
}

/* The kernel counts in hundredths of a second, so shorter intervals would say little. */
static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    const gtally_stream_sampler before = *stream;
    *written = 0;
    if (!capacity || stream->state == STOPPED ||
        (stream->state == RUNNING &&
         gtally_monotonic_ns() < stream->read_ns + 100 * GTALLY_NS_PER_MS))
        return GTALLY_OK;
    stream->state = stream->state == RUNNING ? RUNNING : STOPPED;
    const gtally_status status = read_ticks(stream, error);
    if (status != GTALLY_OK)
        return status;
    intervals[0] = (gtally_interval){before.read_ns, stream->read_ns, GTALLY_NO_ORDINAL, 0};
    for (uint32_t i = 0; i < stream->wanted_count; i++)
        values[i] = stream->ticks[stream->wanted[i]] - before.ticks[stream->wanted[i]];
    *written = 1;
    return GTALLY_OK;
}

/* What it serves: every adapter, with no state for the plugin or for any of them. */

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    *source = NULL;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "/proc/stat", NULL};
    return &info;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    *instance = NULL;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters, .attach = attach, .detach = detach, .describe = describe};
    static const gtally_ext_counters counters = {.struct_size = sizeof counters,
                                                 .table = get_table};
    static const gtally_ext_stream stream = {.struct_size = sizeof stream,
                                             .open = open_stream,
                                             .close = close_stream,
                                             .start = read_ticks,
                                             .stop = stop,
                                             .drain = drain};
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0   ? (const void *)&adapters
           : strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? (const void *)&counters
           : strcmp(id, GTALLY_EXT_STREAM) == 0   ? (const void *)&stream
                                                  : NULL;
}

const gtally_plugin gtally_plugin_entry = {sizeof gtally_plugin_entry,
                                           GTALLY_ABI_VERSION,
                                           "host-cpu",
                                           "1.0",
                                           "The load on the machine's CPUs",
                                           create,
                                           destroy,
                                           extension};
