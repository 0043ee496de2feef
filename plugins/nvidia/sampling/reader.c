#include "sampling/reader.h"

#include <stdlib.h>
#include <sys/param.h>

/* The two host clocks run at one rate, so more than this between them is a step. */
#define CLOCK_STEP_NS (100 * GTALLY_NS_PER_US)

/* The tightest of a few readings, in case the thread was interrupted in one. */
static uint64_t measure_realtime_lead(void)
{
    uint64_t lead_ns = 0;
    uint64_t tightest_ns = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        const uint64_t before_ns = gtally_monotonic_ns();
        const uint64_t realtime_ns = gtally_clock_ns(CLOCK_REALTIME);
        const uint64_t taken_ns = gtally_monotonic_ns() - before_ns;
        if (taken_ns < tightest_ns)
            lead_ns = realtime_ns - before_ns - taken_ns / 2;
        tightest_ns = MIN(tightest_ns, taken_ns);
    }
    return lead_ns;
}

static void add_gap(sample_reader *reader, uint64_t end_ns)
{
    worker_add_row(reader->stream,
                   (gtally_interval){reader->reached_ns, end_ns, GTALLY_NO_ORDINAL, 0}, NULL);
    reader->lost_ns += end_ns - reader->reached_ns;
    reader->reached_ns = end_ns;
}

/* Each time that CUPTI fits the clocks again, its times jump by a fraction of a microsecond. */
static void add_sample(sample_reader *reader, gtally_interval row, const double *raw)
{
    row.start_ns -= reader->realtime_lead_ns;
    row.end_ns -= reader->realtime_lead_ns;
    row.quality = reader->quality;
    if (reader->reached_ns) {
        if (row.start_ns > reader->reached_ns + (row.end_ns - row.start_ns) / 2)
            add_gap(reader, row.start_ns);
        row.start_ns = reader->reached_ns;
        row.end_ns = MAX(row.end_ns, row.start_ns + 1);
    }
    reader->reached_ns = row.end_ns;
    worker_add_row(reader->stream, row, raw);
}

static void watch_clock(sample_reader *reader)
{
    const int64_t step_ns = (int64_t)(measure_realtime_lead() - reader->realtime_lead_ns);
    if ((uint64_t)llabs(step_ns) < CLOCK_STEP_NS || (reader->quality & GTALLY_UNRELIABLE))
        return;
    reader->quality |= GTALLY_UNRELIABLE;
    gtally_host_log(reader->host, GTALLY_LOG_WARNING,
                    "the system's clock was set during the run, so later hardware counters "
                    "may have gone to the wrong work; measure again");
}

static gtally_status read_image(sample_reader *reader, pm_image *image)
{
    watch_clock(reader);
    for (size_t i = image->has_stale_first_sample ? 1 : 0; i < image->whole_samples; i++) {
        gtally_interval row;
        double raw[MOST_PARTS_IN_A_PASS];
        const gtally_status status =
            monitor_read(reader->monitor, image, i, &row, raw, &reader->problem);
        if (status != GTALLY_OK)
            return status;
        add_sample(reader, row, raw);
    }
    return monitor_clear(reader->monitor, image, &reader->problem);
}

static void *keep_reading(void *opaque)
{
    sample_reader *reader = opaque;
    pthread_mutex_lock(&reader->lock);
    while (!reader->should_stop) {
        pm_image *image = reader->image;
        if (!image) {
            pthread_cond_wait(&reader->change, &reader->lock);
            continue;
        }
        pthread_mutex_unlock(&reader->lock);
        reader->status = read_image(reader, image);
        pthread_mutex_lock(&reader->lock);
        reader->image = NULL;
        pthread_cond_signal(&reader->change);
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

gtally_status reader_start(sample_reader *reader, const pm_monitor *monitor,
                           const gtally_host *host, gtally_stream_sampler *stream,
                           gtally_error *error)
{
    *reader = (sample_reader){.monitor = monitor,
                              .host = host,
                              .stream = stream,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .change = PTHREAD_COND_INITIALIZER,
                              .realtime_lead_ns = measure_realtime_lead(),
                              .quality = monitor_goes_by_cycles(monitor) ? GTALLY_UNCONFIRMED : 0};
    const int result = pthread_create(&reader->thread, NULL, keep_reading, reader);
    return result ? GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot start a thread: %s",
                                strerror(result))
                  : GTALLY_OK;
}

void reader_stop(sample_reader *reader)
{
    pthread_mutex_lock(&reader->lock);
    reader->should_stop = true;
    pthread_cond_signal(&reader->change);
    pthread_mutex_unlock(&reader->lock);
    pthread_join(reader->thread, NULL);
    pthread_cond_destroy(&reader->change);
    pthread_mutex_destroy(&reader->lock);
}

bool reader_is_idle(sample_reader *reader)
{
    pthread_mutex_lock(&reader->lock);
    const bool is_idle = !reader->image;
    pthread_mutex_unlock(&reader->lock);
    return is_idle;
}

gtally_status reader_wait(sample_reader *reader, gtally_error *error)
{
    pthread_mutex_lock(&reader->lock);
    while (reader->image)
        pthread_cond_wait(&reader->change, &reader->lock);
    pthread_mutex_unlock(&reader->lock);
    if (reader->status != GTALLY_OK)
        *error = reader->problem;
    return reader->status;
}

void reader_take(sample_reader *reader, pm_image *image)
{
    pthread_mutex_lock(&reader->lock);
    reader->image = image;
    pthread_cond_signal(&reader->change);
    pthread_mutex_unlock(&reader->lock);
}

void reader_cover(sample_reader *reader, uint64_t start_ns, uint64_t end_ns)
{
    if (!reader->reached_ns)
        reader->reached_ns = start_ns;
    if (reader->reached_ns + reader->monitor->settings.interval_ns < end_ns)
        add_gap(reader, end_ns);
}
