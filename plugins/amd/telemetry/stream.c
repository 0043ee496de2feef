/* Runs a probe on a thread of its own, and keeps its rows until the host drains them. */
#include "source.h"

#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_INTERVAL_NS (20 * GTALLY_NS_PER_MS)
#define MIN_INTERVAL_NS GTALLY_NS_PER_MS /* the kernel refreshes its readings no faster */

enum { RING_ROWS = 1024 };

typedef struct row {
    gtally_interval interval;
    double values[MAX_READINGS];
} row;

struct gtally_stream_sampler {
    const probe *probe;
    probe_config config;
    void *probe_state;
    uint64_t interval_ns;
    uint64_t start_ns;
    uint32_t column_count;
    uint32_t readings[MAX_READINGS]; /* of each column */
    pthread_t thread;
    bool is_running;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t stop_signal;
    bool should_stop;
    uint64_t rows_written;
    uint64_t rows_drained;
    row ring[RING_ROWS];
};

/* When the ring is full, its newest row becomes a gap that grows. */
static void push_row(gtally_stream_sampler *stream, const row *next)
{
    pthread_mutex_lock(&stream->lock);
    if (stream->rows_written - stream->rows_drained < RING_ROWS) {
        stream->ring[stream->rows_written++ % RING_ROWS] = *next;
    } else {
        row *gap = &stream->ring[(stream->rows_written - 1) % RING_ROWS];
        gap->interval.end_ns = next->interval.end_ns;
        probe_all_missing(gap->values, GTALLY_MISSING_OVERFLOW);
    }
    pthread_mutex_unlock(&stream->lock);
}

/* False if the stream was stopped first. */
static bool sleep_until(gtally_stream_sampler *stream, uint64_t wake_ns)
{
    const struct timespec wake = {(time_t)(wake_ns / GTALLY_NS_PER_S),
                                  (long)(wake_ns % GTALLY_NS_PER_S)};
    pthread_mutex_lock(&stream->lock);
    while (!stream->should_stop &&
           pthread_cond_clockwait(&stream->stop_signal, &stream->lock, CLOCK_MONOTONIC, &wake) == 0)
        continue;
    const bool goes_on = !stream->should_stop;
    pthread_mutex_unlock(&stream->lock);
    return goes_on;
}

static bool poll_until(gtally_stream_sampler *stream, uint64_t end_ns)
{
    const probe *active = stream->probe;
    for (uint64_t next_ns;
         active->poll && (next_ns = gtally_monotonic_ns() + active->poll_ns) < end_ns;) {
        if (!sleep_until(stream, next_ns))
            return false;
        active->poll(stream->probe_state, &stream->config);
    }
    return sleep_until(stream, end_ns);
}

static void *sample(void *opaque)
{
    gtally_stream_sampler *stream = opaque;
    row next = {.interval = {.end_ns = stream->start_ns, .ordinal = GTALLY_NO_ORDINAL}};
    for (bool goes_on = true; goes_on;) {
        /* Intervals end on a grid, so that one late wake-up does not shift the rest. */
        const uint64_t past = (next.interval.end_ns - stream->start_ns) / stream->interval_ns;
        goes_on = poll_until(stream, stream->start_ns + (past + 1) * stream->interval_ns);
        next.interval.start_ns = next.interval.end_ns;
        next.interval.end_ns = gtally_monotonic_ns();
        stream->probe->read(stream->probe_state, &stream->config, next.values);
        push_row(stream, &next);
    }
    return NULL;
}

static bool is_valid(const gtally_sampler_pass *pass)
{
    if (pass->sampler >= PROBE_COUNT || pass->raw_count > MAX_READINGS)
        return false;
    for (uint32_t i = 0; i < pass->raw_count; i++)
        if (pass->raws[i].event >= probes[pass->sampler]->reading_count)
            return false;
    return true;
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **result, gtally_error *error)
{
    const gtally_sampler_pass *pass = config->pass;
    if (source->is_target)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a target cannot be sampled; choose a GPU");
    if (!is_valid(pass))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the plan is for another version of this plugin");
    gtally_stream_sampler *stream = calloc(1, sizeof *stream);
    void *probe_state = calloc(1, probes[pass->sampler]->state_bytes);
    if (!stream || !probe_state) {
        free(stream);
        free(probe_state);
        return GTALLY_FAIL_MEMORY(error);
    }
    const bool is_for_children = config->flags & GTALLY_STREAM_WATCH_OTHERS;
    stream->probe = probes[pass->sampler];
    stream->probe_state = probe_state;
    stream->config = (probe_config){
        .host = source->host,
        .card = &source->card,
        .process = is_for_children ? getpid() : (pid_t)config->process_id,
        .watch_others = is_for_children,
    };
    stream->interval_ns = config->interval_ns ? config->interval_ns : DEFAULT_INTERVAL_NS;
    if (stream->interval_ns < MIN_INTERVAL_NS)
        stream->interval_ns = MIN_INTERVAL_NS;
    stream->column_count = pass->raw_count;
    for (uint32_t i = 0; i < pass->raw_count; i++) {
        stream->readings[i] = pass->raws[i].event;
        stream->config.wanted |= 1U << pass->raws[i].event;
    }
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->stop_signal, NULL);
    *result = stream;
    return GTALLY_OK;
}

static gtally_status start(gtally_stream_sampler *stream, gtally_error *error)
{
    if (stream->start_ns)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "a stream starts only once");
    stream->start_ns = gtally_monotonic_ns();
    if (stream->probe->begin)
        stream->probe->begin(stream->probe_state, &stream->config);

    /* The host's signals are for its own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int result = pthread_create(&stream->thread, NULL, sample, stream);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (result != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot start a thread: %s",
                           strerror(result));
    stream->is_running = true;
    return GTALLY_OK;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    if (!stream->is_running)
        return GTALLY_OK;
    pthread_mutex_lock(&stream->lock);
    stream->should_stop = true;
    pthread_cond_signal(&stream->stop_signal);
    pthread_mutex_unlock(&stream->lock);
    pthread_join(stream->thread, NULL);
    stream->is_running = false;
    return GTALLY_OK;
}

static void close_stream(gtally_stream_sampler *stream)
{
    stop(stream, NULL);
    if (stream->probe->close)
        stream->probe->close(stream->probe_state);
    pthread_cond_destroy(&stream->stop_signal);
    pthread_mutex_destroy(&stream->lock);
    free(stream->probe_state);
    free(stream);
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    (void)error;
    pthread_mutex_lock(&stream->lock);
    for (*written = 0; *written < capacity && stream->rows_drained < stream->rows_written;) {
        const row *oldest = &stream->ring[stream->rows_drained++ % RING_ROWS];
        intervals[(*written)++] = oldest->interval;
        for (uint32_t i = 0; i < stream->column_count; i++)
            *values++ = oldest->values[stream->readings[i]];
    }
    pthread_mutex_unlock(&stream->lock);
    return GTALLY_OK;
}

static uint64_t interval_ns(gtally_stream_sampler *stream)
{
    return stream->interval_ns;
}

const gtally_ext_stream stream_extension = {
    .struct_size = sizeof stream_extension,
    .open = open_stream,
    .close = close_stream,
    .start = start,
    .stop = stop,
    .drain = drain,
    .interval_ns = interval_ns,
};
