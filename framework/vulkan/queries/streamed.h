/* The streamed counters of one pass, such as power, for the samples and zones of a host program. It
 * runs the pass's device-wide samplers, keeps their recent rows, and gives a span of time its part
 * of them. What else the GPU did in a row is unknown, so every value is an estimate.
 *
 * Zeroed, it has no series, and every call does nothing. One thread at a time. Nothing waits. */
#ifndef GTALLY_VULKAN_QUERIES_STREAMED_H
#define GTALLY_VULKAN_QUERIES_STREAMED_H

#include "vulkan/queries/gpu_clock.h"

#include <gputally/stream.h>

typedef struct gtally_streamed {
    const gtally_plan *plan;
    uint32_t first_column; /* of the pass */
    gtally_stream *stream; /* NULL once it has stopped */
    struct gtally_recent_rows *series;
    uint32_t series_count;
} gtally_streamed;

/* Starts the samplers. The plan must outlive it, and the adapter last until it stops. Close it
 * after a failure too. A sampler that cannot run is no failure: a warning says why. */
gtally_status gtally_streamed_open(gtally_streamed *streamed, gtally_adapter *adapter,
                                   const gtally_plan *plan, uint32_t pass, gtally_error *error);
void gtally_streamed_close(gtally_streamed *streamed);

/* Takes the rows that are waiting. Samplers buffer only so much, so call it often. */
void gtally_streamed_drain(gtally_streamed *streamed);

/* Takes the last rows, and frees the hardware. The rows can still be used. */
void gtally_streamed_stop(gtally_streamed *streamed);

/* Whether no more rows are to be expected for the time before `time_ns`. */
bool gtally_streamed_has_passed(const gtally_streamed *streamed, uint64_t time_ns);

/* Lets go of the rows that ended before it. */
void gtally_streamed_forget(gtally_streamed *streamed, uint64_t time_ns);

/* Writes the streamed columns of `values`, and adds flags to those of `quality`. Both have a place
 * for each column of the pass. `work` is all zeros if its time is unknown. */
void gtally_streamed_take(const gtally_streamed *streamed, gtally_time_bounds work, double *values,
                          gtally_quality *quality);

#endif
