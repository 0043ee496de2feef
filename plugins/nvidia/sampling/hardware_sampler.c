/* Turns the performance monitor's samples into rows on CLOCK_MONOTONIC, with every loss a gap.
 *
 * Reading a sample takes CUPTI 20 to 60 us. At intervals too short for that it samples in bursts:
 * as many samples as the image holds, and then a gap while they are read. */
#include "sampling/monitor.h"
#include "sampling/worker.h"
#include "source.h"

#include <stdlib.h>
#include <sys/param.h>

#define USUAL_INTERVAL_NS (100 * NS_PER_US)
#define SHORTEST_INTERVAL_NS NS_PER_US
#define SHORTEST_STEADY_INTERVAL_NS (50 * NS_PER_US)
/* Some counters have only 32 bits. */
#define LONGEST_INTERVAL_NS (10 * NS_PER_MS)
#define DECODE_PERIOD_NS (10 * NS_PER_MS)
/* The two host clocks run at one rate, so more than this between them is a step. */
#define CLOCK_STEP_NS (100 * NS_PER_US)
#define MEBIBYTES(count) ((size_t)(count) << 20)

/* Either rides out a stall of about 100 ms at the usual interval. */
static const monitor_settings steady = {
    .buffer_bytes = MEBIBYTES(40), .most_image_bytes = MEBIBYTES(56), .most_samples = 4096};
/* Stopping takes a few milliseconds, in which the buffer goes on filling. */
static const monitor_settings bursting = {
    .buffer_bytes = MEBIBYTES(512), .most_image_bytes = MEBIBYTES(384), .most_samples = 8192};

typedef struct hardware_state {
    const gtally_host *host;
    pm_monitor monitor;
    bool is_bursting;
    uint64_t started_ns;
    uint64_t realtime_lead_ns;
    gtally_quality quality;

    size_t next_sample;  /* in the image */
    bool skips_sample;   /* the first after a start */
    uint64_t reached_ns; /* the end of the latest row, or 0 */
    uint64_t lost_ns;
} hardware_state;

/* The tightest of a few readings, in case the thread was interrupted in one. */
static uint64_t measure_realtime_lead(void)
{
    uint64_t lead_ns = 0;
    uint64_t tightest_ns = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        const uint64_t before_ns = clock_ns(CLOCK_MONOTONIC);
        const uint64_t realtime_ns = clock_ns(CLOCK_REALTIME);
        const uint64_t taken_ns = clock_ns(CLOCK_MONOTONIC) - before_ns;
        if (taken_ns < tightest_ns)
            lead_ns = realtime_ns - before_ns - taken_ns / 2;
        tightest_ns = MIN(tightest_ns, taken_ns);
    }
    return lead_ns;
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
    state->is_bursting = *interval_ns < SHORTEST_STEADY_INTERVAL_NS;
    monitor_settings settings = state->is_bursting ? bursting : steady;
    settings.catalog = &source->catalog;
    settings.interval_ns = *interval_ns;
    status = monitor_open(&state->monitor, &settings, config->pass, error);
    if (status == GTALLY_OK && monitor_goes_by_cycles(&state->monitor))
        state->quality = GTALLY_UNCONFIRMED;
    state->realtime_lead_ns = measure_realtime_lead();
    return status;
}

static void sleep_for(uint64_t duration_ns)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)duration_ns}, NULL);
}

static gtally_status start_hardware(void *opaque, gtally_error *error)
{
    hardware_state *state = opaque;
    state->skips_sample = true;
    const gtally_status status = monitor_start(&state->monitor, error);
    state->started_ns = clock_ns(CLOCK_MONOTONIC);
    if (!state->is_bursting)
        sleep_for(state->monitor.settings.interval_ns);
    return status;
}

static void add_gap(hardware_state *state, gtally_stream_sampler *stream, uint64_t end_ns)
{
    worker_add_row(stream, (gtally_interval){state->reached_ns, end_ns, GTALLY_NO_ORDINAL, 0},
                   NULL);
    state->lost_ns += end_ns - state->reached_ns;
    state->reached_ns = end_ns;
}

/* Each time that CUPTI fits the clocks again, its times jump by a fraction of a microsecond. */
static void add_sample(hardware_state *state, gtally_stream_sampler *stream, gtally_interval row,
                       const double *raw)
{
    row.start_ns -= state->realtime_lead_ns;
    row.end_ns -= state->realtime_lead_ns;
    row.quality = state->quality;
    if (state->reached_ns) {
        if (row.start_ns > state->reached_ns + (row.end_ns - row.start_ns) / 2)
            add_gap(state, stream, row.start_ns);
        row.start_ns = state->reached_ns;
        row.end_ns = MAX(row.end_ns, row.start_ns + 1);
    }
    state->reached_ns = row.end_ns;
    worker_add_row(stream, row, raw);
}

static void watch_clock(hardware_state *state)
{
    const int64_t step_ns = (int64_t)(measure_realtime_lead() - state->realtime_lead_ns);
    if ((uint64_t)llabs(step_ns) < CLOCK_STEP_NS || (state->quality & GTALLY_UNRELIABLE))
        return;
    state->quality |= GTALLY_UNRELIABLE;
    warn_user(state->host, "the system's clock was set during the run, so later hardware counters "
                           "may have gone to the wrong work; measure again");
}

static gtally_status read_samples(hardware_state *state, gtally_stream_sampler *stream,
                                  size_t count, gtally_error *error)
{
    for (; state->next_sample < count; state->next_sample++) {
        gtally_interval row;
        double raw[MOST_PARTS_IN_A_PASS];
        const gtally_status status =
            monitor_read(&state->monitor, state->next_sample, &row, raw, error);
        if (status != GTALLY_OK)
            return status;
        if (!state->skips_sample)
            add_sample(state, stream, row, raw);
        state->skips_sample = false;
    }
    return GTALLY_OK;
}

/* Clearing the image is slow, and would tear a sample that is half decoded, so it is put off. */
static gtally_status collect(hardware_state *state, gtally_stream_sampler *stream,
                             gtally_error *error)
{
    pm_monitor *monitor = &state->monitor;
    image_contents contents;
    watch_clock(state);
    gtally_status status = monitor_decode(monitor, &contents, error);
    if (status == GTALLY_OK)
        status = read_samples(state, stream, contents.whole_samples, error);
    const bool is_full = contents.whole_samples + 1 >= monitor->capacity;
    const bool wants_room = contents.whole_samples >= monitor->capacity / 3;
    if (status != GTALLY_OK || !(contents.has_overflowed || is_full || !monitor->is_started ||
                                 (wants_room && !contents.has_part_sample)))
        return status;
    state->next_sample = 0;
    /* After dropped records, the next sample may lack some of its own. */
    state->skips_sample = is_full;
    return contents.has_overflowed ? monitor_reset(monitor, error)
                                   : monitor_clear_image(monitor, error);
}

static gtally_status take_turn(hardware_state *state, gtally_stream_sampler *stream, bool is_last,
                               gtally_error *error)
{
    pm_monitor *monitor = &state->monitor;
    /* A sample that has not ended is not delivered. */
    if (is_last)
        sleep_for(2 * monitor->settings.interval_ns);
    gtally_status status = is_last || state->is_bursting ? monitor_stop(monitor, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = collect(state, stream, error);
    return status == GTALLY_OK && !is_last && !monitor->is_started ? start_hardware(state, error)
                                                                   : status;
}

static gtally_status run_hardware(void *opaque, gtally_stream_sampler *stream, gtally_error *error)
{
    hardware_state *state = opaque;
    const uint64_t interval_ns = state->monitor.settings.interval_ns;
    const uint64_t burst_ns = state->monitor.capacity * interval_ns;
    gtally_status status = GTALLY_OK;
    uint64_t turn_ns = state->started_ns;
    for (bool is_last = false; !is_last && status == GTALLY_OK;) {
        is_last = !worker_sleep_until(stream, state->is_bursting ? state->started_ns + burst_ns
                                                                 : turn_ns + DECODE_PERIOD_NS);
        turn_ns = clock_ns(CLOCK_MONOTONIC);
        status = take_turn(state, stream, is_last, error);
    }
    if (!state->reached_ns)
        state->reached_ns = state->started_ns;
    if (status == GTALLY_OK && state->reached_ns + interval_ns < turn_ns)
        add_gap(state, stream, turn_ns);

    if (state->lost_ns && state->is_bursting)
        warn_user(state->host,
                  "at this interval the hardware is sampled in bursts of %.3g ms, and work between "
                  "them has no values; an interval of %dus or more leaves no gaps",
                  (double)burst_ns / 1e6, (int)(SHORTEST_STEADY_INTERVAL_NS / NS_PER_US));
    else if (state->lost_ns)
        warn_user(state->host,
                  "samples came faster than they could be read, which left gaps of %.3g ms in all; "
                  "take a longer interval or fewer counters",
                  (double)state->lost_ns / 1e6);
    return status;
}

static void close_hardware(void *opaque)
{
    monitor_close(&((hardware_state *)opaque)->monitor);
}

const sampler_kind hardware_sampler = {sizeof(hardware_state), open_hardware, start_hardware,
                                       run_hardware, close_hardware};
