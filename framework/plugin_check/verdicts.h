/* How a check ends, and how a child process tells that to its parent.
 *
 * A check gives GTALLY_OK, GTALLY_CHECK_SKIPPED, or any error. It writes the fault, or the reason
 * for a skip, into `detail`, and may say there what passed. */
#ifndef GTALLY_PLUGIN_CHECK_VERDICTS_H
#define GTALLY_PLUGIN_CHECK_VERDICTS_H

#include "util/error.h"
#include "util/finding.h"

#define GTALLY_CHECK_SKIPPED GTALLY_NOT_READY
#define GTALLY_FAULT(detail, ...) GTALLY_FAIL((detail), GTALLY_ERROR_INPUT, __VA_ARGS__)

typedef struct gtally_check_message {
    enum { GTALLY_CHECK_BEGUN, GTALLY_CHECK_ENDED, GTALLY_ALL_CHECKS_ENDED } kind;
    gtally_finding finding;
} gtally_check_message;

/* Makes this process one that dies with its parent, and leaves no core file. */
void gtally_become_checking_child(void);

void gtally_tell_parent(gtally_check_message *message);

/* `sampler` may be NULL. The second takes the check's status, with its detail in the finding. */
void gtally_tell_begun(gtally_check_message *message, const char *subject, const char *check,
                       const char *sampler);
void gtally_tell_ended(gtally_check_message *message, gtally_status status);

/* It runs no plugin's or driver's exit handlers. */
_Noreturn void gtally_tell_all_ended(void);

/* What to make of a plugin's call that failed: a skip, if `said` has its reason. */
gtally_status gtally_skip_if_explained(const char *call, const gtally_error *said,
                                       gtally_error *detail);

#endif
