/* Runs a sampler on a thread of its own, and keeps its rows until the host drains them. */
#include "sampling/other_processes.h"
#include "sampling/worker.h"
#include "source.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* Two whole bursts of the hardware sampler. Pages that are never reached cost nothing. */
enum { RING_ROWS = 16384 };

struct gtally_stream_sampler {
    const worker_kind *kind;
    void *state;
    uint64_t interval_ns;
    uint32_t column_count;
    process_watch others;
    pthread_t thread;
    bool is_running;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t stop_signal;
    bool should_stop;
    gtally_status failure;
    gtally_error problem;
    size_t oldest;
    size_t waiting;
    gtally_interval *intervals;
    double *values;
};

bool worker_sleep_until(gtally_stream_sampler *stream, uint64_t monotonic_ns)
{
    const struct timespec wake = {.tv_sec = (time_t)(monotonic_ns / GTALLY_NS_PER_S),
                                  .tv_nsec = (long)(monotonic_ns % GTALLY_NS_PER_S)};
    int result = 0;
    pthread_mutex_lock(&stream->lock);
    while (result == 0 && !stream->should_stop)
        result =
            pthread_cond_clockwait(&stream->stop_signal, &stream->lock, CLOCK_MONOTONIC, &wake);
    const bool is_stopped = stream->should_stop;
    pthread_mutex_unlock(&stream->lock);
    return !is_stopped;
}

/* When the ring is full, its newest row becomes a gap that grows. */
void worker_add_row(gtally_stream_sampler *stream, gtally_interval interval, const double *raw)
{
    pthread_mutex_lock(&stream->lock);
    const bool is_full = stream->waiting == RING_ROWS;
    stream->waiting += !is_full;
    const size_t place = (stream->oldest + stream->waiting - 1) % RING_ROWS;
    if (is_full)
        interval.start_ns = stream->intervals[place].start_ns;
    stream->intervals[place] = interval;
    for (uint32_t i = 0; i < stream->column_count; i++)
        stream->values[place * stream->column_count + i] =
            raw && !is_full ? raw[i] : gtally_raw_missing(GTALLY_MISSING_OVERFLOW);
    pthread_mutex_unlock(&stream->lock);
}

static void *work(void *opaque)
{
    gtally_stream_sampler *stream = opaque;
    gtally_error problem = {""};
    const gtally_status status = stream->kind->run(stream->state, stream, &problem);
    pthread_mutex_lock(&stream->lock);
    stream->failure = status;
    stream->problem = problem;
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static gtally_status start(gtally_stream_sampler *stream, gtally_error *error)
{
    if (stream->is_running || stream->should_stop)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "a stream starts only once");
    const gtally_status status = stream->kind->start(stream->state, error);
    if (status != GTALLY_OK)
        return status;
    /* The host's signals are for its own threads. */
    sigset_t blocked;
    sigfillset(&blocked);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    const int result = pthread_create(&stream->thread, &attributes, work, stream);
    pthread_attr_destroy(&attributes);
    stream->is_running = result == 0;
    return result ? GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot start a thread: %s",
                                strerror(result))
                  : GTALLY_OK;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    pthread_mutex_lock(&stream->lock);
    stream->should_stop = true;
    pthread_cond_signal(&stream->stop_signal);
    pthread_mutex_unlock(&stream->lock);
    if (stream->is_running)
        pthread_join(stream->thread, NULL);
    stream->is_running = false;
    return GTALLY_OK;
}

static void close_stream(gtally_stream_sampler *stream)
{
    stop(stream, NULL);
    if (stream->state)
        stream->kind->close(stream->state);
    process_watch_close(&stream->others);
    pthread_cond_destroy(&stream->stop_signal);
    pthread_mutex_destroy(&stream->lock);
    free(stream->state);
    free(stream->intervals);
    free(stream->values);
    free(stream);
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **result, gtally_error *error)
{
    if (source->target)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a target cannot be sampled; choose a GPU");
    gtally_stream_sampler *stream = malloc(sizeof *stream);
    if (!stream)
        return GTALLY_FAIL_MEMORY(error);
    const uint32_t columns = config->pass->raw_count;
    const worker_kind *kind =
        config->pass->sampler == PM_SAMPLER ? &hardware_sampler : &sensor_sampler;
    *stream = (gtally_stream_sampler){.kind = kind,
                                      .state = calloc(1, kind->state_bytes),
                                      .column_count = columns,
                                      .lock = PTHREAD_MUTEX_INITIALIZER,
                                      .stop_signal = PTHREAD_COND_INITIALIZER,
                                      .intervals = calloc(RING_ROWS, sizeof *stream->intervals),
                                      .values = calloc(RING_ROWS, (columns + 1) * sizeof(double))};
    const gtally_status status =
        stream->state && stream->intervals && stream->values
            ? kind->open(stream->state, source, config, &stream->interval_ns, error)
            : GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK) {
        close_stream(stream);
        return status;
    }
    if (config->flags & GTALLY_STREAM_WATCH_OTHERS)
        process_watch_open(&stream->others, source->host, source->pci_address);
    *result = stream;
    return GTALLY_OK;
}

/* A failure comes after the rows from before it. */
static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    if (stream->is_running)
        process_watch_check(&stream->others);
    const size_t columns = stream->column_count;
    pthread_mutex_lock(&stream->lock);
    for (*written = 0; *written < capacity && stream->waiting; ++*written, stream->waiting--) {
        intervals[*written] = stream->intervals[stream->oldest];
        memcpy(values + *written * columns, stream->values + stream->oldest * columns,
               columns * sizeof *values);
        stream->oldest = (stream->oldest + 1) % RING_ROWS;
    }
    if (stream->waiting == 0)
        stream->oldest = 0;
    const gtally_status status = *written ? GTALLY_OK : stream->failure;
    if (status != GTALLY_OK)
        *error = stream->problem;
    pthread_mutex_unlock(&stream->lock);
    return status;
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
