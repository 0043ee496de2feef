/* CUPTI and NVML must both be polled, so a stream runs its sampler on a thread of its own. This is
 * what the two offer each other. */
#ifndef NVIDIA_SAMPLING_WORKER_H
#define NVIDIA_SAMPLING_WORKER_H

#include <gputally/abi/helpers.h>
#include <gputally/abi/stream.h>
#include <stdbool.h>

typedef struct worker_kind {
    size_t state_bytes; /* the state starts zeroed */
    /* Gives the interval that it settles on. `close` is called even if this fails. */
    gtally_status (*open)(void *state, gtally_source *source, const gtally_stream_config *config,
                          uint64_t *interval_ns, gtally_error *error);
    /* Work that begins after this has returned is sampled. */
    gtally_status (*start)(void *state, gtally_error *error);
    /* On the thread: adds rows until `worker_sleep_until` says to stop, and then the last ones. */
    gtally_status (*run)(void *state, gtally_stream_sampler *stream, gtally_error *error);
    void (*close)(void *state);
} worker_kind;

extern const worker_kind hardware_sampler;
extern const worker_kind sensor_sampler;

/* False, at once, when the stream has been stopped. */
bool worker_sleep_until(gtally_stream_sampler *stream, uint64_t monotonic_ns);

/* With NULL for `raw` the row is a gap. */
void worker_add_row(gtally_stream_sampler *stream, gtally_interval interval, const double *raw);

#endif
