/* What the commands that measure a workload share: their options, and the way from those to a run.
 *
 *     parse, measure, (save or print the run), finish */
#ifndef GTALLY_CLI_COMMON_MEASURING_H
#define GTALLY_CLI_COMMON_MEASURING_H

#include "cli/common/layer_options.h"
#include "launch/measurement.h"

/* Starts zeroed. */
typedef struct gtally_measuring {
    gtally_layer_request layer;
    gtally_workload workload;
    gtally_schedule schedule;
    bool warmups_given;
    bool quiet;
    bool isolate;
    bool pause_follows_samplers;
    uint64_t interval_ns;
    const char *power_state;

    gtally_totals totals;
    gtally_power *power;
    gtally_launcher *launcher;
    gtally_run_writer *writer; /* has a run worth keeping if `outcome.saw_work` is set */
    gtally_outcome outcome;
} gtally_measuring;

/* Takes the workload too. Its input is a gtally_measuring. */
extern const struct argp gtally_measuring_argp;

/* Refuses an output that is the program, or a file of the selection. Returns an exit status. */
int gtally_measuring_check_output(const gtally_measuring *measuring, const char *path);

/* Plans, and runs the workload. `run_path` is as for gtally_run_writer_create. Returns the exit
 * status so far. Why it is not 0 has been said, or is among the notes of a run worth keeping. */
int gtally_measuring_run(gtally_measuring *measuring, const char *run_path);

/* Its steps, for a command that has several workloads. Each says why its exit status is not 0.
 * A NULL `command` stands for one that there was no memory for. */
int gtally_measuring_plan(gtally_measuring *measuring, gtally_workload *workloads, size_t count);
int gtally_measuring_start_run(const gtally_measuring *measuring, const char *run_path,
                               const char *command, gtally_run_writer **writer);
int gtally_measuring_hold_power(gtally_measuring *measuring);
int gtally_exit_for_preparing(gtally_status status, const gtally_error *error);

/* What all their measurements share. It has no workload, writer or totals. */
gtally_measurement gtally_measuring_describe(gtally_measuring *measuring);

/* Removes what was not saved. Until then, signals cannot end the command. */
void gtally_measuring_finish(gtally_measuring *measuring);

#endif
