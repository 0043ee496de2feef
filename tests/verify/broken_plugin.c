/* A sound plugin with a stream sampler, but for the one fault that the variable FAULT names. */
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <gputally/abi/power.h>
#include <gputally/abi/stream.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): the ABI sets the signatures */

static bool has(const char *fault)
{
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

/* Tells a test, through a file, that it has come this far. */
static void wait_for_ever(void)
{
    if (getenv("WAITING"))
        close(creat(getenv("WAITING"), 0600));
    for (;;)
        pause();
}

static void enter(const char *function)
{
    const char *chosen = getenv("WAITS_IN");
    if (chosen && strcmp(chosen, function) == 0)
        wait_for_ever();
}

enum { TICKS, HEAT, EVENT_COUNT };

static const struct {
    const char *fault, *name, *unit, *formula;
} portable_faults[] = {
    {"miscounts", "input.vertices", "count", "statistics.input_vertices + 1"},
    {"doubles", "input.vertices", "count", "2 * statistics.input_vertices"},
    {"takes-time", "gpu.time", "ns", "clock.ticks"},
    {"time-in-ms", "gpu.time", "ms", "timestamp.elapsed / 1e6"},
    {"time-too-short", "gpu.time", "ns", "timestamp.elapsed / 1000"},
    {"wrong-unit", "gpu.power", "mW", "clock.heat"},
    {"sum-as-level", "gpu.power", "W", "clock.ticks"},
    {"wrong-scale", "gpu.temperature", "°C", "clock.heat"},
};

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    static gtally_sampler_info sampler;
    static gtally_block_event events[EVENT_COUNT];
    static gtally_block_info block;
    static gtally_counter_info counter;
    static gtally_counter_table ours;
    enter("table");
    sampler = (gtally_sampler_info){
        sizeof sampler, .name = "ticker", .finest_scope = GTALLY_SCOPE_DEVICE,
        .delivery = has("no-range") ? GTALLY_DELIVERY_GPU_COPY : GTALLY_DELIVERY_STREAM,
        .unavailable = has("no-excuse") ? GTALLY_MISSING_PERMISSION : GTALLY_PRESENT};
    events[TICKS] = (gtally_block_event){sizeof *events, TICKS, .name = "ticks"};
    events[HEAT] =
        (gtally_block_event){sizeof *events, HEAT, "heat", .combine = GTALLY_COMBINE_MEAN};
    block =
        (gtally_block_info){sizeof block,        .sampler = has("bad-sampler"), .name = "clock",
                            .events = events,    .event_count = EVENT_COUNT,    .instance_count = 1,
                            .slots = EVENT_COUNT};
    counter = (gtally_counter_info){sizeof counter, .name = "ticks", .unit = "count",
                                    .description = "Ticks", .formula = "clock.ticks"};
    counter.formula = has("bad-formula")     ? "clock.ticks +"
                      : has("unknown-event") ? "clock.tocks"
                                             : counter.formula;
    counter.description = has("no-description") ? NULL : counter.description;
    for (size_t i = 0; i < GTALLY_COUNT_OF(portable_faults); i++) {
        if (!has(portable_faults[i].fault))
            continue;
        counter.name = portable_faults[i].name;
        counter.unit = portable_faults[i].unit;
        counter.formula = portable_faults[i].formula;
    }
    ours = (gtally_counter_table){sizeof ours,      .priority = 1,        .samplers = &sampler,
                                  .blocks = &block, .counters = &counter, .sampler_count = 1,
                                  .block_count = 1, .counter_count = 1};
    if (has("crashes"))
        raise(SIGSEGV);
    *table = &ours;
    return GTALLY_OK;
}

struct gtally_stream_sampler {
    uint32_t event_count;
    uint32_t events[EVENT_COUNT];
    uint64_t read_ns;
    bool is_stopped;
    bool is_empty;
};

static uint64_t now_ns(void)
{
    return gtally_clock_ns(has("wrong-clock") ? CLOCK_REALTIME : CLOCK_MONOTONIC);
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    if (has("fails-silently"))
        return GTALLY_ERROR_DRIVER;
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return GTALLY_ERROR_MEMORY;
    (*stream)->event_count = has("fixed-count") ? EVENT_COUNT : config->pass->raw_count;
    for (uint32_t i = 0; i < config->pass->raw_count; i++)
        (*stream)->events[i] = has("fixed-order") ? i : config->pass->raws[i].event;
    if (has("leaks-file"))
        eventfd(0, EFD_CLOEXEC);
    return GTALLY_OK;
}

static void close_stream(gtally_stream_sampler *stream)
{
    free(stream);
}

static gtally_status start(gtally_stream_sampler *stream, gtally_error *error)
{
    stream->read_ns = now_ns();
    return GTALLY_OK;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    stream->is_stopped = true;
    return GTALLY_OK;
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    if (has("waits"))
        wait_for_ever();
    if (has("waits-for-row"))
        usleep(10000);
    const bool is_eager = has("always-a-row") || has("repeats-a-row");
    const uint64_t start_ns = stream->read_ns, end_ns = has("repeats-a-row") ? start_ns : now_ns();
    *written = 0;
    if (!is_eager && (stream->is_empty || (!stream->is_stopped && end_ns - start_ns < 10000000)))
        return GTALLY_OK;
    stream->read_ns = end_ns;
    stream->is_empty = stream->is_stopped && !has("never-empty");
    intervals[0] = has("backwards") ? (gtally_interval){end_ns, start_ns, GTALLY_NO_ORDINAL, 0}
                                    : (gtally_interval){start_ns, end_ns, GTALLY_NO_ORDINAL, 0};
    const double all[EVENT_COUNT] = {
        [TICKS] = has("no-result") ? gtally_raw_missing(GTALLY_MISSING_DRIVER) : 1, [HEAT] = 45000};
    for (uint32_t i = 0; i < stream->event_count && !has("unwritten"); i++)
        values[(has("overruns") ? capacity * stream->event_count : 0) + i] = all[stream->events[i]];
    *written = 1;
    return GTALLY_OK;
}

static const gtally_power_state *power_state(gtally_source *source, uint32_t index)
{
    static const gtally_power_state state = {sizeof state, "stable", "Steady clocks"};
    return index == 0 || has("endless-states") ? &state : NULL;
}

static gtally_status hold(gtally_source *source, uint32_t index, gtally_power_hold **held,
                          gtally_error *error)
{
    abort(); /* no check may set a power state */
}

static void release(gtally_power_hold *held)
{
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    enter("attach");
    if (has("needs-vulkan") && !vulkan)
        raise(SIGSEGV);
    *source = NULL;
    return GTALLY_OK;
}

static const gtally_target_info *target(gtally_plugin_instance *instance, uint32_t index)
{
    static const gtally_target_info only = {sizeof only, "metronome", "A chip that ticks"};
    return index == 0 || has("endless-targets") ? &only : NULL;
}

static gtally_status attach_target(gtally_plugin_instance *instance, const char *name,
                                   gtally_adapter_info *adapter, gtally_source **source,
                                   gtally_error *error)
{
    *source = NULL;
    const bool is_ours = strcmp(name, "metronome") == 0 && !has("refuses-target");
    return is_ours || has("takes-any-target") ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static gtally_status discover(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *info)
{
    enter("discover");
    return GTALLY_ERROR_NOT_FOUND;
}

static void detach(gtally_source *source)
{
    enter("detach");
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "a clock", NULL};
    enter("describe");
    if (has("prints"))
        puts("hello");
    if (has("exits"))
        exit(3);
    if (has("closes-files"))
        closefrom(STDERR_FILENO + 1);
    if (has("hangs") || has("closes-files"))
        wait_for_ever();
    return &info;
}

static int instance_count;

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    enter("create");
    if (has("disturbs-program") && getenv("GPUTALLY_ENABLE"))
        puts("inside");
    *instance = NULL;
    return has("one-instance") && instance_count++ ? GTALLY_ERROR_BUSY : GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    enter("destroy");
}

static const void *extension(const char *id)
{
    static gtally_ext_adapters adapters = {sizeof adapters,
                                           attach,
                                           detach,
                                           describe,
                                           .target = target,
                                           .attach_target = attach_target,
                                           .discover = discover};
    static const gtally_ext_counters counters = {sizeof counters, .table = get_table};
    static const gtally_ext_stream stream = {sizeof stream,  open_stream,  close_stream,
                                             .start = start, .stop = stop, .drain = drain};
    static const gtally_ext_power power = {sizeof power, power_state, hold, .release = release};
    if (has("no-detach"))
        adapters.detach = NULL;
    if (has("any-revision") && strstr(id, "gtally.counters/"))
        return &counters;
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0   ? (const void *)&adapters
           : strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? (const void *)&counters
           : strcmp(id, GTALLY_EXT_STREAM) == 0   ? (const void *)&stream
           : strcmp(id, GTALLY_EXT_POWER) == 0    ? (const void *)&power
                                                  : NULL;
}

const gtally_plugin gtally_plugin_entry = {sizeof gtally_plugin_entry,
                                           GTALLY_ABI_VERSION,
                                           "broken",
                                           "1",
                                           "Faults on request",
                                           create,
                                           destroy,
                                           extension};
/* NOLINTEND(misc-unused-parameters) */
