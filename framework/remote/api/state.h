/* What the calls of <gputally/analysis.h> share. One thread at a time uses it, and any may write to
 * `alarm`. */
#ifndef GTALLY_REMOTE_API_STATE_H
#define GTALLY_REMOTE_API_STATE_H

#include "remote/connection.h"
#include "util/arena.h"
#include "util/array.h"

struct gtally_analysis {
    gtally_analysis_params params; /* pointing into `arena` */
    gtally_arena arena;
    int alarm;

    gtally_connection *connection;
    GTALLY_ARRAY(gtally_adapter_info) adapters;

    /* While it is started. */
    bool is_started;
    uint32_t adapter;
    GTALLY_ARRAY(gtally_power_state) states;
    GTALLY_ARRAY(gtally_analysis_counter) counters;
    gtally_arena started_arena;
};

#endif
