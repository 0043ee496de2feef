/* Measuring a workload: running it under the layer once for each pass and repeat, into one run. */
#ifndef GTALLY_LAUNCH_MEASUREMENT_H
#define GTALLY_LAUNCH_MEASUREMENT_H

#include "launch/adapter_plans.h"
#include "launch/layer_setup.h"
#include "launch/totals/totals.h"
#include "launch/workload.h"
#include "run/writer.h"

#include <gputally/power.h>

/* How often the passes are run, and which of them. Zeroed: all, once. */
typedef struct gtally_schedule {
    uint32_t repeats;
    uint32_t warmups; /* runs before those, whose records are thrown away */
    uint32_t shard;   /* as in run/shard.h */
    uint32_t shard_count;
    uint32_t first_repeat; /* its number in the writer, for a caller that adds to one */
    bool only_warms_up;
} gtally_schedule;

typedef struct gtally_measurement {
    gtally_schedule schedule;
    const gtally_workload *workload;
    const gtally_layer_options *layer;
    const gtally_adapter_plans *plans;
    uint64_t interval_ns;        /* of device-wide samplers; 0: their own defaults */
    bool pause_follows_samplers; /* the layer's pause grows if they take a longer interval */
    const gtally_power *power;   /* the state that is being held, or NULL */
    const gtally_environment *environment; /* to start from; NULL: the launcher's */
    gtally_totals *totals; /* the same for one writer; NULL: a program must show events */
    gtally_launcher *launcher;
    gtally_run_writer *writer;
    void (*progress)(const char *line);                         /* may be NULL */
    void (*see_plan)(void *user_data, const gtally_plan *plan); /* as in gtally_import_params */
    void *user_data;
} gtally_measurement;

/* Stops at the first pass that does not end well. What finished is in the writer, for the caller to
 * save or read. No temporary file is left. */
void gtally_measure_workload(const gtally_measurement *measurement, gtally_outcome *outcome);

#endif
