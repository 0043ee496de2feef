/* Running a scenario of the installed `known-work` under `gputally stat`, as a user would. */
#ifndef GTALLY_VERIFY_KNOWN_RUN_H
#define GTALLY_VERIFY_KNOWN_RUN_H

#include "analysis/launcher.h"

#include <jansson.h>

typedef struct gtally_known_run {
    gtally_launcher *launcher;
    uint64_t timeout_ns; /* for each process */
    uint32_t adapter_index;
    const char *scenario;
    const char *counters;
    const char *by;
    const char *plugin_path; /* NULL: as inherited */
} gtally_known_run;

/* Gives the rows of stat's JSON, which the caller releases. It fails if the scenario computes
 * anything else than it does unmeasured, and with GTALLY_ERROR_CANCELLED after a signal. */
gtally_status gtally_known_run_measure(const gtally_known_run *run, json_t **rows,
                                       gtally_error *error);

/* Why a row has no value for `counter`, or NULL if it has one. `is_fault` says whether the reason
 * is a failure, and not just a state of the machine. */
const char *gtally_known_run_absence(const json_t *row, const char *counter, bool *is_fault);

#endif
