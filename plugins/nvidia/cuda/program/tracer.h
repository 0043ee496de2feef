/* What the plugin's parts share inside a program, where there is one CUPTI and so one tracer.
 *
 * CUPTI tells of each launch in the thread that makes it (launches.h), and later hands over buffers
 * of activity records (buffers.h). The host's calls to collect join the two (activity.h). */
#ifndef NVIDIA_CUDA_PROGRAM_TRACER_H
#define NVIDIA_CUDA_PROGRAM_TRACER_H

#include "vendor/cuda.h"

#include <gputally/abi/events.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct tracing_api {
    TRACING_FUNCTIONS(DECLARE_FUNCTION)
} tracing_api;

typedef struct cuda_tracer {
    const gtally_event_sink *sink;
    cuda_api cuda;
    tracing_api cupti;
    /* Held to report events, and from the start of a kernel's replay to its end. */
    pthread_mutex_t lock;
    atomic_bool is_tracing; /* it changes under the lock */
} cuda_tracer;

extern cuda_tracer tracer;

/* Connects to the sink if need be. NULL if the process is not being measured. Any thread. */
gtally_event_producer *tracer_producer(void);

/* As the sink's `note`. Any thread. */
void tracer_note(gtally_log_level level, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Has CUPTI make one record for a graph, in place of one for each node. */
void tracer_trace_whole_graphs(void);

/* Reports what there is, and leaves CUPTI as it was before us. Do not hold the lock. */
void tracer_give_way(void);

#endif
