/* The device-wide samplers of one launch of a workload. They run in this process, on every adapter
 * that has a plan, since which of them the program will use is not known yet.
 *
 *     start, (the program runs), stop, (the spools join the run), release */
#ifndef GTALLY_LAUNCH_STREAMS_DEVICE_STREAMS_H
#define GTALLY_LAUNCH_STREAMS_DEVICE_STREAMS_H

#include "launch/streams/kept_log.h"
#include "launch/streams/sampler_stream.h"
#include "util/environment.h"

#include <limits.h>
#include <stdatomic.h>

typedef struct gtally_stream_request {
    const gtally_adapter_plans *plans;
    uint32_t pass;
    uint64_t interval_ns;
    const char *scratch_folder; /* the one with the plans' files */
    bool sets_pause; /* of the isolating mode, where a sampler takes longer than `interval_ns` */
} gtally_stream_request;

/* Starts zeroed, and must not move. Release it even after a failure. */
typedef struct gtally_device_streams {
    GTALLY_ARRAY(gtally_spool) spools; /* there once the streams have stopped */
    gtally_kept_log log;               /* what the samplers warned of, likewise; some are empty */

    gtally_stream_request request;
    char records_folder[PATH_MAX];
    uint64_t only_frame;
    uint64_t pause_ns;
    bool has_unlisted_work;
    GTALLY_ARRAY(gtally_sampler_stream) samplers;
    GTALLY_ARRAY(const gtally_adapter_plan *)
    invited; /* to claim their samplers, and have not yet */
    pthread_t drainer;
    bool is_draining;
    atomic_bool should_stop;
} gtally_device_streams;

/* The pause between events after which no row of a series comes near two of them. 0 stands for the
 * interval that samplers usually take. */
uint64_t gtally_pause_for(uint64_t interval_ns);

/* Adds what the samplers need to the program's `environment`. A sampler that cannot work is no
 * failure: it leaves a warning, and a spool with no rows. */
gtally_status gtally_device_streams_start(gtally_device_streams *streams,
                                          const gtally_stream_request *request,
                                          gtally_environment *environment, gtally_error *error);

/* Frees the hardware for others. */
void gtally_device_streams_stop(gtally_device_streams *streams);
void gtally_device_streams_release(gtally_device_streams *streams);

/* For api_switch.c. */
gtally_status gtally_device_streams_open(gtally_device_streams *streams,
                                         gtally_sampler_stream *sampler, gtally_error *error);

#endif
