/* A device-wide sampler for any adapter, whose values follow from the time alone:
 *
 *     beat.elapsed   the nanoseconds of a row
 *     beat.rows      1 in each row, as if the work in it had done one thing
 *     beat.level     always 42
 *     beats.on_demand   beat.rows, as a counter that is not listed
 *
 * METRONOME in the environment makes it fail: "busy" at opening, "gaps" in every row. With "traced"
 * the file "beating" is there while it is open, and it warns of lost samples as it stops. Its one
 * power state exists as the file "held" in the current folder. */
#include <gputally/abi/helpers.h>
#include <gputally/abi/power.h>
#include <gputally/abi/stream.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELAPSED, ROWS, LEVEL, EVENT_COUNT };

struct gtally_stream_sampler {
    const gtally_host *host;
    uint32_t events[EVENT_COUNT];
    uint32_t event_count;
    uint64_t interval_ns;
    uint64_t next_ns;
    uint64_t stop_ns;
};

static bool is_mood(const char *mood)
{
    const char *chosen = getenv("METRONOME");
    return chosen && strcmp(chosen, mood) == 0;
}

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    (void)source, (void)error;
    static const gtally_sampler_info sampler = {.struct_size = sizeof sampler,
                                                .flags = GTALLY_SAMPLER_COUNTS_WORK,
                                                .name = "beats",
                                                .delivery = GTALLY_DELIVERY_STREAM,
                                                .finest_scope = GTALLY_SCOPE_DEVICE};
    static const gtally_block_event events[EVENT_COUNT] = {
        {sizeof *events, ELAPSED, "elapsed", .flags = GTALLY_EVENT_ELAPSED},
        {sizeof *events, ROWS, "rows", .combine = GTALLY_COMBINE_SUM},
        {sizeof *events, LEVEL, "level", .combine = GTALLY_COMBINE_MEAN},
    };
    static const gtally_block_info block = {.struct_size = sizeof block,
                                            .name = "beat",
                                            .events = events,
                                            .event_count = EVENT_COUNT,
                                            .instance_count = 1,
                                            .slots = EVENT_COUNT};
    static const gtally_counter_table whole = {.struct_size = sizeof whole,
                                               .samplers = &sampler,
                                               .blocks = &block,
                                               .sampler_count = 1,
                                               .block_count = 1};
    *table = &whole;
    return GTALLY_OK;
}

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    (void)source;
    static const gtally_counter_info counter = {
        sizeof counter, 0, "beats.on_demand", "Beats", "count", "Rows", .formula = "beat.rows"};
    return strcmp(name, counter.name) == 0 ? &counter : NULL;
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    FILE *trace = is_mood("traced") ? fopen("beating", "wxe") : NULL;
    if (trace)
        fclose(trace);
    *stream = is_mood("busy") || (is_mood("traced") && !trace) ? NULL : calloc(1, sizeof **stream);
    if (!*stream)
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY, "somebody else is beating");
    (*stream)->interval_ns = config->interval_ns ? config->interval_ns : 100000;
    (*stream)->host = (const gtally_host *)source;
    (*stream)->event_count = config->pass->raw_count;
    for (uint32_t i = 0; i < config->pass->raw_count; i++)
        (*stream)->events[i] = config->pass->raws[i].event;
    return GTALLY_OK;
}

static void close_stream(gtally_stream_sampler *stream)
{
    if (is_mood("traced"))
        remove("beating");
    free(stream);
}

static const char *const *stream_environment(gtally_stream_sampler *stream)
{
    (void)stream;
    static const char *const entries[] = {"BEATING=yes", NULL};
    return entries;
}

static gtally_status start(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    stream->next_ns = gtally_monotonic_ns();
    return GTALLY_OK;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    if (is_mood("traced"))
        stream->host->log(stream->host, GTALLY_LOG_WARNING, "some beats were lost");
    stream->stop_ns = gtally_monotonic_ns() + stream->interval_ns;
    return GTALLY_OK;
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    (void)error;
    const double known[EVENT_COUNT] = {(double)stream->interval_ns, 1, 42};
    const uint64_t until_ns = stream->stop_ns ? stream->stop_ns : gtally_monotonic_ns();
    const bool is_gap = is_mood("gaps");
    for (*written = 0; *written < capacity && stream->next_ns + stream->interval_ns <= until_ns;
         stream->next_ns += stream->interval_ns) {
        intervals[(*written)++] = (gtally_interval){
            stream->next_ns, stream->next_ns + stream->interval_ns, GTALLY_NO_ORDINAL, 0};
        for (uint32_t i = 0; i < stream->event_count; i++)
            *values++ =
                is_gap ? gtally_raw_missing(GTALLY_MISSING_OVERFLOW) : known[stream->events[i]];
    }
    return GTALLY_OK;
}

static uint64_t interval_ns(gtally_stream_sampler *stream)
{
    return stream->interval_ns;
}

static const gtally_power_state *power_state(gtally_source *source, uint32_t index)
{
    (void)source;
    static const gtally_power_state stable = {sizeof stable, "stable", "For tests"};
    return index == 0 ? &stable : NULL;
}

static gtally_status hold(gtally_source *source, uint32_t index, gtally_power_hold **held,
                          gtally_error *error)
{
    (void)source, (void)index, (void)error;
    *held = (gtally_power_hold *)fopen("held", "we");
    return *held ? GTALLY_OK : GTALLY_ERROR_IO;
}

static void release(gtally_power_hold *held)
{
    fclose((FILE *)held);
    remove("held");
}

static const char *const *power_environment(gtally_power_hold *held)
{
    (void)held;
    static const char *const entries[] = {"HELD=yes", NULL};
    return entries;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)adapter, (void)vulkan, (void)error;
    *source = (gtally_source *)instance;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe(gtally_source *source)
{
    (void)source;
    static const gtally_source_info info = {sizeof info, "by the clock", NULL};
    return &info;
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {sizeof adapters, attach, detach,
                                                 .describe = describe};
    static const gtally_ext_counters counters = {sizeof counters, .table = get_table,
                                                 .find_counter = find_counter};
    static const gtally_ext_stream stream = {
        sizeof stream, open_stream, close_stream, stream_environment,
        start,         stop,        drain,        interval_ns};
    static const gtally_ext_power power = {sizeof power, power_state, hold, release,
                                           power_environment};
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters;
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &counters;
    if (strcmp(id, GTALLY_EXT_STREAM) == 0)
        return &stream;
    return strcmp(id, GTALLY_EXT_POWER) == 0 ? &power : NULL;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)error;
    *instance = (gtally_plugin_instance *)host;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "metronome",
    .version = "1",
    .description = "A sampler of the time, for tests",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
