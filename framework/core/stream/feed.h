/* One stream sampler, from opening it in its plugin to handing out its rows. A sampler fails if a
 * call does not return, or if its rows have no end. After that, only `close` does anything. */
#ifndef GTALLY_CORE_STREAM_FEED_H
#define GTALLY_CORE_STREAM_FEED_H

#include "core/stream/stream_calls.h"
#include "util/scratch.h"

#include <gputally/stream.h>
#include <stdbool.h>

typedef struct gtally_feed {
    gtally_series series;
    gtally_adapter *adapter;
    gtally_stream_calls *calls; /* NULL once one of them has been given up on */
    bool is_open;
    gtally_scratch scratch;
    uint32_t *event_flags;
    gtally_error problem;

    bool is_draining;    /* a drain has begun, and its rows have not been taken over */
    bool is_slow;        /* the last was not worth waiting for */
    uint64_t drained_ns; /* when the last began */
    bool is_stopped;
    uint64_t stopped_ns;
    uint64_t ending_ns; /* what drains have taken since then */
    gtally_interval newest;
    uint32_t stalls; /* drains in a row that gave rows, and none newer */

    /* The rows of the last drain. */
    uint32_t row_count;
    uint32_t rows_taken;
} gtally_feed;

/* False only when memory runs out. Close it either way. `only_frame` is as in one_frame.h. */
bool gtally_feed_open(gtally_feed *feed, gtally_adapter *adapter, const gtally_plan *plan,
                      const gtally_pass_sampler *sampler, const gtally_stream_params *params,
                      uint64_t only_frame);
void gtally_feed_close(gtally_feed *feed);

/* NULL if it needs none. */
const char *const *gtally_feed_environment(const gtally_feed *feed);

void gtally_feed_start(gtally_feed *feed);
void gtally_feed_stop(gtally_feed *feed);

/* Fills in the interval and the raw values of `row`. False if none is waiting. The caller has been
 * taking rows since `asked_ns`: a running sampler that always has another cannot hold it for long.
 */
bool gtally_feed_next(gtally_feed *feed, uint64_t asked_ns, gtally_stream_row *row);

#endif
