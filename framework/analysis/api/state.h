/* What the calls of an analysis share. */
#ifndef GTALLY_ANALYSIS_API_STATE_H
#define GTALLY_ANALYSIS_API_STATE_H

#include "analysis/remote/connection.h"
#include "core/support/arena.h"
#include "core/support/array.h"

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
