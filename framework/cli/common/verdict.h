/* What `check` and `compare` share: the choice of limits, the outputs, and the exit status. */
#ifndef GTALLY_CLI_COMMON_VERDICT_H
#define GTALLY_CLI_COMMON_VERDICT_H

#include "cli/common/output.h"
#include "cli/common/selection.h"
#include "compare/check/check.h"

enum { GTALLY_VERDICT_OUTPUTS = 7 };

/* Starts zeroed. Release it even after a failure. */
typedef struct gtally_verdict_request {
    gtally_output outputs[GTALLY_VERDICT_OUTPUTS]; /* those with no format were not asked for */
    GTALLY_ARRAY(const char *) shipped;
    bool strict;
    bool allows_inconclusive;
    bool all;
    gtally_check_params params; /* but for its lists */
    gtally_check *check;
} gtally_verdict_request;

/* Its input is a gtally_verdict_request. */
extern const struct argp gtally_verdict_argp;

/* Refuses outputs that cannot be written, or are each other, one of the selection's files or one of
 * the two `inputs`, which may be NULL. Returns an exit status. */
int gtally_verdict_check_outputs(const gtally_verdict_request *request,
                                 const gtally_selection *selection,
                                 const char *const inputs[GTALLY_SIDES]);

/* Makes the check. `fallback` is the shipped limits to use if none were named, or NULL. */
gtally_status gtally_verdict_load_limits(gtally_verdict_request *request,
                                         const gtally_selection *selection, const char *fallback,
                                         gtally_error *error);

/* Writes every output of the check's judgement, and returns the exit status that it earns. */
int gtally_verdict_deliver(gtally_verdict_request *request);

void gtally_verdict_release(gtally_verdict_request *request);

#endif
