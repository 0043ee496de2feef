/* WORKLOAD: "-- PROGRAM [ARGUMENT...]", or a capture with the options of its replay. */
#ifndef GTALLY_CLI_COMMON_WORKLOAD_OPTIONS_H
#define GTALLY_CLI_COMMON_WORKLOAD_OPTIONS_H

#include "launch/workload.h"

#include <argp.h>

/* Its input is a gtally_workload, which still needs gtally_workload_prepare. */
extern const struct argp gtally_workload_argp;

/* Refuses an output that is the program, a file among its arguments, or the capture. Returns an
 * exit status. */
int gtally_workload_check_output(const gtally_workload *workload, const char *path);

int gtally_exit_for_outcome(const gtally_outcome *outcome);

#endif
