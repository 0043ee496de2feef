/* Watching one adapter with no program: its streamed counters, summed up period by period.
 *
 *     open, start, (collect..., end_period)..., close */
#ifndef GTALLY_MONITOR_WATCH_H
#define GTALLY_MONITOR_WATCH_H

#include "monitor/processes.h"

#include <gputally/stream.h>

typedef struct gtally_watch_params {
    const gtally_definitions *definitions;
    gtally_plan_params selection;
    uint64_t interval_ns; /* of the samplers, several of which make a period */
    uint32_t process_id;  /* as in gtally_stream_params */
} gtally_watch_params;

/* Callers only read it, but for `processes`. */
typedef struct gtally_watch {
    const gtally_adapter_info *adapter;
    char id[40];          /* as --adapter takes it: the PCI address, the UUID or else the index */
    gtally_plan *plan;    /* the counters that can be watched */
    char *left_out;       /* the names of those that need a program, or NULL */
    gtally_value *values; /* of the last period, for each counter of the plan */
    gtally_processes processes; /* the caller's to open and read; it is closed with the watch */

    gtally_stream *stream;
    gtally_evaluator *evaluator;
    double *row;
    gtally_quality *qualities;
    uint64_t *covered_ns; /* how much of this period each column has had rows for */
} gtally_watch;

/* `index` is the adapter's in the machine's list. GTALLY_ERROR_UNSUPPORTED means that it streams
 * none of the selection. Close the watch even after a failure. */
gtally_status gtally_watch_open(gtally_watch *watch, gtally_adapter *adapter, uint32_t index,
                                const gtally_watch_params *params, gtally_error *error);
void gtally_watch_close(gtally_watch *watch);

gtally_status gtally_watch_start(gtally_watch *watch, gtally_error *error);

/* Takes the samplers' rows into the period. Call it at least every 100 ms. */
void gtally_watch_collect(gtally_watch *watch);

/* Sets `values`. A counter with a gap in the period is missing, for the gap's reason. */
void gtally_watch_end_period(gtally_watch *watch);

#endif
