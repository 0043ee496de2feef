/* Time series: running the device-wide samplers of a plan's pass. No VkDevice is needed.
 *
 *     open, start, (next...), stop, next until NULL, close
 *
 * Each sampler gives one series of rows, with intervals of its own on CLOCK_MONOTONIC. */
#ifndef GPUTALLY_STREAM_H
#define GPUTALLY_STREAM_H

#include <gputally/abi/stream.h>
#include <gputally/plan.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_stream gtally_stream;

typedef struct gtally_stream_params {
    uint32_t struct_size;
    uint32_t flags; /* GTALLY_STREAM_... */
    uint32_t pass;
    uint64_t interval_ns; /* 0: each sampler's default. Each takes the nearest that it can do. */
    /* Without GTALLY_STREAM_WATCH_OTHERS: values that can be told apart by process are for this one
     * and those that it starts. 0: for all. */
    uint32_t process_id;
} gtally_stream_params;

/* How many of a pass's samplers deliver a stream or a file. */
GTALLY_EXPORT uint32_t gtally_plan_series_count(const gtally_plan *plan, uint32_t pass);

/* The adapter and the plan must outlive the stream. A sampler that fails, now or later, is no
 * failure of the stream: its series gets a problem, a warning is logged, and the others go on. */
GTALLY_EXPORT gtally_status gtally_stream_open(gtally_adapter *adapter, const gtally_plan *plan,
                                               const gtally_stream_params *params,
                                               gtally_stream **stream, gtally_error *error);

/* Stops it if need be, and frees the hardware for others. */
GTALLY_EXPORT void gtally_stream_close(gtally_stream *stream);

typedef struct gtally_series {
    uint32_t struct_size;
    gtally_missing unavailable;         /* not GTALLY_PRESENT once the sampler has failed */
    const char *problem;                /* then the cause and the remedy; otherwise NULL */
    const gtally_pass_sampler *sampler; /* its columns in the plan */
    const uint32_t *event_flags;        /* GTALLY_EVENT_..., for each of those columns */
    uint64_t interval_ns;               /* 0 if the sampler does not go by time */
} gtally_series;

/* NULL past the last. Lives as long as the stream. */
GTALLY_EXPORT const gtally_series *gtally_stream_series(const gtally_stream *stream,
                                                        uint32_t index);

/* "NAME=value" strings that a program needs at launch to be seen by these samplers, ending with
 * NULL. They live as long as the stream. */
GTALLY_EXPORT const char *const *gtally_stream_environment(const gtally_stream *stream);

/* Each once, in this order. */
GTALLY_EXPORT gtally_status gtally_stream_start(gtally_stream *stream, gtally_error *error);
GTALLY_EXPORT gtally_status gtally_stream_stop(gtally_stream *stream, gtally_error *error);

typedef struct gtally_stream_row {
    uint32_t struct_size;
    uint32_t series;
    gtally_interval interval;
    const double *raw; /* one for each column of the series; all missing in a gap */
} gtally_stream_row;

/* The next row of any series, valid until the next call; or NULL if none is waiting. It never
 * waits. A series' rows come in order. Samplers buffer only so much, and mark what they drop as a
 * gap: take all rows at least every 100 ms. */
GTALLY_EXPORT const gtally_stream_row *gtally_stream_next(gtally_stream *stream);

/* Writes one value for each counter of the plan. Those that need a column from outside the row's
 * series are missing as not sampled. */
GTALLY_EXPORT void gtally_stream_evaluate(gtally_stream *stream, const gtally_stream_row *row,
                                          gtally_value *values);

GTALLY_END_DECLS

#endif
