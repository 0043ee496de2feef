/* Measuring a workload: running it under the layer once for each pass and repeat, into one run. */
#ifndef GTALLY_ANALYSIS_MEASUREMENT_H
#define GTALLY_ANALYSIS_MEASUREMENT_H

#include "analysis/adapter_plans.h"
#include "analysis/layer_setup.h"
#include "analysis/workload.h"
#include "run/writer.h"

/* How often the passes are run, and which of them. Zeroed: all, once. */
typedef struct gtally_schedule {
    uint32_t repeats;
    uint32_t warmups; /* runs before those, whose records are thrown away */
    uint32_t shard;   /* as in run/shard.h */
    uint32_t shard_count;
} gtally_schedule;

typedef struct gtally_measurement {
    gtally_schedule schedule;
    const gtally_workload *workload;
    const gtally_layer_options *layer;
    const gtally_adapter_plans *plans;
    gtally_launcher *launcher;
    gtally_run_writer *writer;
    void (*progress)(const char *line); /* may be NULL */
} gtally_measurement;

typedef enum gtally_ending {
    GTALLY_ENDED_WELL = 0,
    GTALLY_ENDED_PROGRAM_NOT_FOUND,
    GTALLY_ENDED_PROGRAM_NOT_RUNNABLE,
    GTALLY_ENDED_PROGRAM_FAILED,
    GTALLY_ENDED_INTERRUPTED,
    GTALLY_ENDED_MEASURING_FAILED /* also when the program gave us nothing to measure */
} gtally_ending;

typedef struct gtally_outcome {
    gtally_ending ending;
    int exit_status; /* of a program that failed */
    int signal;      /* that interrupted us */
    bool saw_work;   /* otherwise the run is not worth keeping */
    gtally_error reason;
} gtally_outcome;

/* Stops at the first pass that does not end well. What finished is in the writer, for the caller to
 * save or read. No temporary file is left. */
void gtally_measure(const gtally_measurement *measurement, gtally_outcome *outcome);

#endif
