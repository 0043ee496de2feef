/* Turns decoded images into rows on CLOCK_MONOTONIC, with every loss a gap. It has a thread of its
 * own, since reading a sample takes CUPTI about as long as decoding it.
 *
 * One thread makes all these calls. */
#ifndef NVIDIA_SAMPLING_READER_H
#define NVIDIA_SAMPLING_READER_H

#include "sampling/monitor.h"
#include "sampling/worker.h"

#include <pthread.h>

/* It must not move. */
typedef struct sample_reader {
    const pm_monitor *monitor;
    const gtally_host *host;
    gtally_stream_sampler *stream;
    pthread_t thread;

    pthread_mutex_t lock; /* guards these two; the thread owns the rest while it has an image */
    pthread_cond_t change;
    pm_image *image;
    bool should_stop;

    gtally_status status;
    gtally_error problem;
    uint64_t realtime_lead_ns;
    gtally_quality quality;
    uint64_t reached_ns; /* the end of the latest row, or 0 */
    uint64_t lost_ns;
} sample_reader;

gtally_status reader_start(sample_reader *reader, const pm_monitor *monitor,
                           const gtally_host *host, gtally_stream_sampler *stream,
                           gtally_error *error);
void reader_stop(sample_reader *reader);

bool reader_is_idle(sample_reader *reader);

/* Waits until it is idle, and gives its failure, if it had one. */
gtally_status reader_wait(sample_reader *reader, gtally_error *error);

/* It must be idle. It reads the image and clears it, and the image is its own until then. */
void reader_take(sample_reader *reader, pm_image *image);

/* It must be idle. Adds a gap for what its rows leave at the end of the time that was sampled. */
void reader_cover(sample_reader *reader, uint64_t start_ns, uint64_t end_ns);

#endif
