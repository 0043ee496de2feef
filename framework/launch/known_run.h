/* Running a scenario of the installed `known-work` under `gputally stat`, as a user would. */
#ifndef GTALLY_LAUNCH_KNOWN_RUN_H
#define GTALLY_LAUNCH_KNOWN_RUN_H

#include "launch/launcher.h"

#include <gputally/abi/value.h>
#include <jansson.h>

typedef struct gtally_known_run {
    gtally_launcher *launcher;
    uint64_t timeout_ns; /* for each process */
    uint32_t adapter_index;
    const char *scenario;
    const char *counters;
    const char *by;
    const char *plugin_path;     /* NULL: as inherited */
    const char *const *settings; /* "NAME=value" for its environment, up to NULL; or NULL */
} gtally_known_run;

/* Gives stat's JSON, which the caller releases. It fails if the scenario computes anything else
 * than it does unmeasured, and with GTALLY_ERROR_CANCELLED after a signal. */
gtally_status gtally_known_run_measure(const gtally_known_run *run, json_t **result,
                                       gtally_error *error);

/* Runs gputally, which takes the place of the first of `words`, in the same way. `scenario` then
 * only names it in messages. */
gtally_status gtally_known_run_command(const gtally_known_run *run, const char **words,
                                       gtally_error *error);

/* NULL past the last. */
const json_t *gtally_known_run_row(const json_t *result, size_t index);

/* Gives GTALLY_PRESENT and `value`, or why there is none. Work where a sampler cannot go, such as
 * the loads and stores of a render pass, is left out of the value. */
gtally_missing gtally_known_run_value(const json_t *row, const char *counter, double *value);

/* Whether a reason is only a state of the machine, and not a failure. */
bool gtally_known_run_may_skip(gtally_missing reason);

/* The reason in words, and after it the run's notes, which often have the cause. */
void gtally_known_run_explain(const json_t *result, gtally_missing reason, gtally_error *detail);

#endif
