/* Decodes the performance monitor's records into one image while the reader empties the other.
 *
 * Decoding a sample takes CUPTI 10 to 60 us. At intervals too short for that it samples in bursts:
 * as many samples as one image holds, and then a gap while they are read. */
#include "sampling/reader.h"
#include "source.h"

#include <sys/param.h>

#define USUAL_INTERVAL_NS (100 * GTALLY_NS_PER_US)
#define SHORTEST_INTERVAL_NS GTALLY_NS_PER_US
#define SHORTEST_STEADY_INTERVAL_NS (50 * GTALLY_NS_PER_US)
/* Some counters have only 32 bits. */
#define LONGEST_INTERVAL_NS (10 * GTALLY_NS_PER_MS)
#define DECODE_PERIOD_NS (10 * GTALLY_NS_PER_MS)
/* Clearing an image is slow, so one with much room left is kept for this long. */
#define HANDOVER_PERIOD_NS (100 * GTALLY_NS_PER_MS)
#define LONGEST_IMAGE_NS (2 * GTALLY_NS_PER_S)
#define MEBIBYTES(count) ((size_t)(count) << 20)

/* With the largest shipped set at the usual interval, an image rides out the 50 ms for which the
 * driver holds up decoding while a program makes its device. */
static const monitor_settings steady = {.buffer_bytes = MEBIBYTES(20),
                                        .image_count = 2,
                                        .most_image_bytes = MEBIBYTES(46),
                                        .most_samples = 4096};
/* Stopping takes a few milliseconds, in which the buffer goes on filling. */
static const monitor_settings bursting = {.buffer_bytes = MEBIBYTES(512),
                                          .image_count = 1,
                                          .most_image_bytes = MEBIBYTES(384),
                                          .most_samples = 8192};

typedef struct hardware_state {
    const gtally_host *host;
    pm_monitor monitor;
    sample_reader reader;
    bool is_bursting;
    uint32_t filling; /* which of the monitor's images */
    uint64_t started_ns;
    uint64_t handed_over_ns;
} hardware_state;

/* CUPTI's work grows with the size of a sample: 5 KB for each counter of an H100's SMs. This leaves
 * it about twice the time that it needs. */
static uint64_t easy_interval_ns(const pm_monitor *monitor)
{
    enum { NS_PER_BYTE = 4 };
    const uint64_t wanted_ns = NS_PER_BYTE * monitor->image_bytes / monitor->capacity;
    return MIN(roundup(wanted_ns, USUAL_INTERVAL_NS), GTALLY_NS_PER_MS);
}

static gtally_status open_hardware(void *opaque, gtally_source *source,
                                   const gtally_stream_config *config, uint64_t *interval_ns,
                                   gtally_error *error)
{
    hardware_state *state = opaque;
    gtally_status status = catalog_open(&source->catalog, error);
    if (status != GTALLY_OK)
        return status;
    const uint64_t wanted_ns = config->interval_ns ? config->interval_ns : USUAL_INTERVAL_NS;
    *interval_ns = MIN(MAX(wanted_ns, SHORTEST_INTERVAL_NS), LONGEST_INTERVAL_NS);
    state->host = source->host;
    const bool is_too_short =
        *interval_ns < SHORTEST_STEADY_INTERVAL_NS && (config->flags & GTALLY_STREAM_THROUGHOUT);
    if (is_too_short)
        *interval_ns = USUAL_INTERVAL_NS;
    state->is_bursting = *interval_ns < SHORTEST_STEADY_INTERVAL_NS;
    monitor_settings settings = state->is_bursting ? bursting : steady;
    settings.catalog = &source->catalog;
    settings.interval_ns = *interval_ns;
    settings.most_samples = (uint32_t)MIN(settings.most_samples, LONGEST_IMAGE_NS / *interval_ns);
    status = monitor_open(&state->monitor, &settings, config->pass, error);
    if (status == GTALLY_OK && (is_too_short || !config->interval_ns) &&
        easy_interval_ns(&state->monitor) > *interval_ns) {
        *interval_ns = state->monitor.settings.interval_ns = easy_interval_ns(&state->monitor);
        status = monitor_reset(&state->monitor, error);
    }
    if (status == GTALLY_OK && is_too_short)
        gtally_host_log(state->host, GTALLY_LOG_WARNING,
                        "the interval is %.0fus and not %.3gus, at which the hardware is sampled "
                        "only in bursts; events that are kept apart need no short interval",
                        (double)*interval_ns / GTALLY_NS_PER_US,
                        (double)wanted_ns / GTALLY_NS_PER_US);
    return status;
}

static void sleep_for(uint64_t duration_ns)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)duration_ns}, NULL);
}

static gtally_status start_hardware(void *opaque, gtally_error *error)
{
    hardware_state *state = opaque;
    state->monitor.images[state->filling].has_stale_first_sample = true;
    const gtally_status status = monitor_start(&state->monitor, error);
    state->started_ns = gtally_monotonic_ns();
    if (!state->is_bursting)
        sleep_for(state->monitor.settings.interval_ns);
    return status;
}

/* A sample that is half decoded would be torn. */
static bool is_ready(hardware_state *state, const pm_image *image)
{
    return !image->has_part_sample && image->whole_samples > 0 &&
           (image->whole_samples >= state->monitor.capacity / 3 ||
            gtally_monotonic_ns() >= state->handed_over_ns + HANDOVER_PERIOD_NS) &&
           reader_is_idle(&state->reader);
}

static gtally_status collect(hardware_state *state, gtally_error *error)
{
    pm_monitor *monitor = &state->monitor;
    pm_image *image = &monitor->images[state->filling];
    bool has_overflowed;
    gtally_status status = monitor_decode(monitor, image, &has_overflowed, error);
    const bool is_full = image->whole_samples + 1 >= monitor->capacity;
    const bool has_ended = has_overflowed || !monitor->is_started;
    if (status != GTALLY_OK || !(has_ended || is_full || is_ready(state, image)))
        return status;

    status = reader_wait(&state->reader, error);
    if (status != GTALLY_OK)
        return status;
    reader_take(&state->reader, image);
    state->handed_over_ns = gtally_monotonic_ns();
    state->filling = (state->filling + 1) % monitor->settings.image_count;
    if (has_ended)
        status = reader_wait(&state->reader, error);
    else /* After dropped records, the next sample may lack some of its own. */
        monitor->images[state->filling].has_stale_first_sample = is_full;
    return status == GTALLY_OK && has_overflowed ? monitor_reset(monitor, error) : status;
}

static gtally_status run_period(hardware_state *state, bool is_last, gtally_error *error)
{
    pm_monitor *monitor = &state->monitor;
    /* A sample that has not ended is not delivered. */
    if (is_last)
        sleep_for(2 * monitor->settings.interval_ns);
    gtally_status status = is_last || state->is_bursting ? monitor_stop(monitor, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = collect(state, error);
    return status == GTALLY_OK && !is_last && !monitor->is_started ? start_hardware(state, error)
                                                                   : status;
}

static void explain_gaps(const hardware_state *state, uint64_t burst_ns)
{
    if (state->is_bursting)
        gtally_host_log(
            state->host, GTALLY_LOG_WARNING,
            "at this interval the hardware is sampled in bursts of %.3g ms, and work between "
            "them has no values; from an interval of %dus it is sampled throughout",
            (double)burst_ns / 1e6, (int)(SHORTEST_STEADY_INTERVAL_NS / GTALLY_NS_PER_US));
    else
        gtally_host_log(
            state->host, GTALLY_LOG_WARNING,
            "samples came faster than they could be read, which left gaps of %.1f ms in all; "
            "take a longer --interval or fewer counters",
            (double)state->reader.lost_ns / 1e6);
}

static gtally_status run_hardware(void *opaque, gtally_stream_sampler *stream, gtally_error *error)
{
    hardware_state *state = opaque;
    gtally_status status =
        reader_start(&state->reader, &state->monitor, state->host, stream, error);
    if (status != GTALLY_OK)
        return status;
    const uint64_t burst_ns = state->monitor.capacity * state->monitor.settings.interval_ns;
    const uint64_t first_start_ns = state->started_ns;
    uint64_t period_start_ns = first_start_ns;
    for (bool is_last = false; !is_last && status == GTALLY_OK;) {
        is_last =
            !worker_sleep_until(stream, state->is_bursting ? state->started_ns + burst_ns
                                                           : period_start_ns + DECODE_PERIOD_NS);
        period_start_ns = gtally_monotonic_ns();
        status = run_period(state, is_last, error);
    }
    gtally_error later_problem;
    reader_wait(&state->reader, &later_problem);
    if (status == GTALLY_OK)
        reader_cover(&state->reader, first_start_ns, period_start_ns);
    reader_stop(&state->reader);
    if (state->reader.lost_ns)
        explain_gaps(state, burst_ns);
    return status;
}

static void close_hardware(void *opaque)
{
    monitor_close(&((hardware_state *)opaque)->monitor);
}

const worker_kind hardware_sampler = {sizeof(hardware_state), open_hardware, start_hardware,
                                      run_hardware, close_hardware};
