/* One stream sampler, from opening it in its plugin to handing out its rows. Once it has failed,
 * every call but `close` does nothing. */
#ifndef GTALLY_CORE_STREAM_FEED_H
#define GTALLY_CORE_STREAM_FEED_H

#include "util/scratch.h"

#include <gputally/stream.h>
#include <stdbool.h>

typedef struct gtally_feed {
    gtally_series series;
    gtally_adapter *adapter;
    uint64_t only_frame; /* as in one_frame.h */
    const gtally_ext_stream *extension;
    gtally_stream_sampler *open;
    gtally_scratch scratch;
    uint32_t *event_flags;
    gtally_error problem;

    /* The rows of the last drain. */
    gtally_interval *intervals;
    double *values;
    uint32_t row_count;
    uint32_t rows_taken;
} gtally_feed;

/* False only when memory runs out. Close it either way. */
bool gtally_feed_open(gtally_feed *feed, gtally_adapter *adapter, const gtally_plan *plan,
                      const gtally_pass_sampler *sampler, const gtally_stream_params *params,
                      uint64_t only_frame);
void gtally_feed_close(gtally_feed *feed);

/* NULL if it needs none. */
const char *const *gtally_feed_environment(const gtally_feed *feed);

void gtally_feed_start(gtally_feed *feed);
void gtally_feed_stop(gtally_feed *feed);

/* Fills in the interval and the raw values of `row`. False if none is waiting. */
bool gtally_feed_next(gtally_feed *feed, gtally_stream_row *row);

#endif
