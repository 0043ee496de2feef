/* The calls of gtally.stream/1 on one sampler, with all that they read and write, for a call thread
 * to make. One that is given up on can go on using this struct, so it is then never destroyed. */
#ifndef GTALLY_CORE_STREAM_STREAM_CALLS_H
#define GTALLY_CORE_STREAM_STREAM_CALLS_H

#include "core/context/binding.h"
#include "core/stream/call_thread.h"
#include "util/arena.h"

#include <gputally/abi/stream.h>

typedef struct gtally_stream_calls {
    gtally_call_thread *thread;
    const gtally_binding *binding;
    const gtally_ext_stream *extension;
    gtally_arena arena;

    /* For `open`. The caller fills in the config, but for its pass. */
    gtally_sampler_pass pass;
    gtally_stream_config config;
    uint64_t only_frame; /* as in one_frame.h */

    /* From `open`. */
    gtally_stream_sampler *open;
    uint64_t interval_ns;
    const char *const *environment; /* may be NULL */

    /* For `drain`, and from it. */
    uint32_t capacity;
    gtally_interval *intervals;
    double *values;
    uint32_t written;

    /* From any call. */
    gtally_status status;
    gtally_error said;
} gtally_stream_calls;

/* It copies the pass. The arrays hold `room` rows, and that is the capacity too. */
gtally_status gtally_stream_calls_create(const gtally_binding *binding,
                                         const gtally_sampler_pass *pass, uint32_t room,
                                         gtally_stream_calls **calls, gtally_error *error);
void gtally_stream_calls_destroy(gtally_stream_calls *calls);

/* Each takes the struct as its user data. */
gtally_call gtally_call_open, gtally_call_start, gtally_call_drain, gtally_call_stop,
    gtally_call_close;

#endif
