/* The processes that use one adapter, period by period. One thread at a time.
 *
 *     open, (end_period)..., close */
#ifndef GTALLY_MONITOR_PROCESSES_H
#define GTALLY_MONITOR_PROCESSES_H

#include "util/array.h"

#include <gputally/abi/processes.h>
#include <gputally/plan.h>
#include <stdbool.h>

enum { GTALLY_PROCESS_COUNTERS = 4 };

/* Only their names, units and descriptions are set. */
extern const gtally_counter gtally_process_counters[GTALLY_PROCESS_COUNTERS];

typedef struct gtally_process_row {
    uint32_t id;
    char command[64]; /* empty if it cannot be read; any bytes */
    gtally_value values[GTALLY_PROCESS_COUNTERS];
} gtally_process_row;

/* Zeroed, it is closed and has no rows. Callers only read it. */
typedef struct gtally_processes {
    GTALLY_ARRAY(gtally_process_row) rows; /* of the last period, the busiest first */

    struct gtally_process_calls *calls;
} gtally_processes;

/* Starts the first period, for `root_id` and its descendants, or with 0 for all but this process.
 * GTALLY_ERROR_UNSUPPORTED if no plugin of the adapter lists processes. */
gtally_status gtally_processes_open(gtally_processes *processes, gtally_adapter *adapter,
                                    uint32_t root_id, gtally_error *error);
void gtally_processes_close(gtally_processes *processes);

/* After a failure there are no rows. It does nothing to one that is closed, as one is whose plugin
 * has not answered in time. */
gtally_status gtally_processes_end_period(gtally_processes *processes, gtally_error *error);

#endif
