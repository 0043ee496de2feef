#include "plugin_check/verdicts.h"

#include "util/io.h"
#include "util/process.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

void gtally_become_checking_child(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

void gtally_tell_parent(gtally_check_message *message)
{
    gtally_io_transfer(GTALLY_CHILD_SOCKET, GTALLY_IO_WRITE,
                       &(struct iovec){message, sizeof *message}, 1, GTALLY_NO_DEADLINE);
}

void gtally_tell_begun(gtally_check_message *message, const char *subject, const char *check,
                       const char *sampler)
{
    *message = (gtally_check_message){.kind = GTALLY_CHECK_BEGUN};
    gtally_finding *finding = &message->finding;
    snprintf(finding->subject, sizeof finding->subject, "%s", subject);
    snprintf(finding->check, sizeof finding->check, "%s%s%s", check, sampler ? " with " : "",
             sampler ? sampler : "");
    gtally_tell_parent(message);
}

void gtally_tell_ended(gtally_check_message *message, gtally_status status)
{
    message->kind = GTALLY_CHECK_ENDED;
    message->finding.outcome = status == GTALLY_OK              ? GTALLY_PASSED
                               : status == GTALLY_CHECK_SKIPPED ? GTALLY_SKIPPED
                                                                : GTALLY_FAILED;
    gtally_tell_parent(message);
}

void gtally_tell_all_ended(void)
{
    gtally_tell_parent(&(gtally_check_message){.kind = GTALLY_ALL_CHECKS_ENDED});
    _exit(EXIT_SUCCESS);
}

gtally_status gtally_skip_if_explained(const char *call, const gtally_error *said,
                                       gtally_error *detail)
{
    return said->message[0]
               ? GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED, "%s: %s", call, said->message)
               : GTALLY_FAULT(detail, "%s failed, and gave no reason", call);
}
