/* One device-wide sampler of one plan, from opening it to its rows in a spool. Several APIs' plans
 * may want the same sampler, which can be open only once: one then follows another, and gets a copy
 * of the columns that it needs. One thread at a time. */
#ifndef GTALLY_LAUNCH_STREAMS_SAMPLER_STREAM_H
#define GTALLY_LAUNCH_STREAMS_SAMPLER_STREAM_H

#include "launch/adapter_plans.h"
#include "run/series/spool.h"

/* Set the first three, and zero the rest. */
typedef struct gtally_sampler_stream {
    const gtally_adapter_plan *planned;
    uint32_t pass;
    const gtally_pass_sampler *sampler;

    gtally_stream *stream; /* while it is open */
    gtally_spool spool;    /* its `plan` is NULL until it has been opened, or has copied */
    const struct gtally_sampler_stream *leader;
    const gtally_api *displaced_by;    /* whose plan needed the hardware */
    size_t first_message, end_message; /* of the kept log: what it said as it opened */
} gtally_sampler_stream;

/* `frame` is as in core/stream/one_frame.h. The spool is made in `folder`. */
gtally_status gtally_sampler_stream_open(gtally_sampler_stream *self,
                                         const gtally_stream_params *params, uint64_t frame,
                                         const char *folder, gtally_error *error);

/* These do nothing unless it is open. The second makes the spool readable, and frees the hardware.
 */
void gtally_sampler_stream_drain(gtally_sampler_stream *self);
void gtally_sampler_stream_end(gtally_sampler_stream *self);

/* Whether `leader` is open, and has all of its columns. */
bool gtally_sampler_stream_can_follow(const gtally_sampler_stream *self,
                                      const gtally_sampler_stream *leader);

/* Once its leader has ended. */
gtally_status gtally_sampler_stream_copy(gtally_sampler_stream *self, const char *folder,
                                         gtally_error *error);

/* Whether it is open, and must end for that plan's pass to run on its adapter. */
bool gtally_sampler_stream_is_in_way(const gtally_sampler_stream *self,
                                     const gtally_adapter_plan *other);

#endif
