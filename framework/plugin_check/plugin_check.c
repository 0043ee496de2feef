#include "plugin_check/plugin_check.h"

#include "plugin_check/checker.h"
#include "util/monotonic.h"
#include "util/scratch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void be_child(gtally_plugin_checker *exam)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    const int printed = memfd_create("printed", MFD_CLOEXEC);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    unsetenv("GPUTALLY_PLUGIN_PATH");
    setenv("TMPDIR", exam->folder, 1);
    gtally_examine(exam);
    _exit(EXIT_SUCCESS);
}

typedef enum child_end { FINISHED, DIED, HUNG, INTERRUPTED } child_end;

/* Leaves the last message in `message`. */
static child_end listen_to_child(const gtally_plugin_checker *exam, int channel,
                                 gtally_check_message *message, gtally_finding_callback report,
                                 void *user_data)
{
    /* A check that runs programs keeps the limit itself, and says which of them hung. */
    const uint64_t patience_ns = exam->timeout_ns + 2 * GTALLY_NS_PER_S;
    for (uint64_t heard_ns = gtally_monotonic_ns();
         gtally_monotonic_ns() - heard_ns < patience_ns;) {
        if (gtally_launcher_interruption(exam->launcher))
            return INTERRUPTED;
        if (poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, 100) <= 0)
            continue;
        if (read(channel, message, sizeof *message) != sizeof *message)
            return DIED;
        if (message->kind == GTALLY_ALL_CHECKS_ENDED)
            return FINISHED;
        if (message->kind == GTALLY_CHECK_ENDED)
            report(user_data, &message->finding);
        heard_ns = gtally_monotonic_ns();
    }
    return HUNG;
}

static void supervise(const gtally_plugin_checker *exam, pid_t child, int channel,
                      gtally_finding_callback report, void *user_data)
{
    gtally_check_message last = {0};
    const child_end end = listen_to_child(exam, channel, &last, report, user_data);
    kill(child, SIGKILL); /* one that is already exiting keeps its own status */
    int status = 0;
    waitpid(child, &status, 0);
    if (end == FINISHED || end == INTERRUPTED)
        return;
    gtally_finding *finding = &last.finding;
    finding->outcome = GTALLY_FAILED;
    if (end == HUNG)
        gtally_error_format(&finding->detail, "it hung");
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        gtally_error_format(&finding->detail, "it closed its host's files, or was killed");
    else if (WIFSIGNALED(status))
        gtally_error_format(&finding->detail, "it crashed: %s", strsignal(WTERMSIG(status)));
    else
        gtally_error_format(&finding->detail, "it exited with status %d; return an error instead",
                            WEXITSTATUS(status));
    report(user_data, finding);
}

static gtally_status examine_in_child(gtally_plugin_checker *exam, gtally_finding_callback report,
                                      void *user_data, gtally_error *error)
{
    char link[PATH_MAX + 16];
    snprintf(link, sizeof link, "%s/plugin.so", exam->folder);
    int ends[2];
    if (symlink(exam->path, link) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot prepare the check: %s", strerror(errno));
    exam->channel = ends[1];
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        be_child(exam);
    const int cause = errno;
    close(ends[1]);
    if (child > 0)
        supervise(exam, child, ends[0], report, user_data);
    close(ends[0]);
    return child > 0 ? GTALLY_OK
                     : GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot fork: %s", strerror(cause));
}

gtally_status gtally_plugin_check(gtally_launcher *launcher, const char *path, uint64_t timeout_ns,
                                  gtally_finding_callback report, void *user_data,
                                  gtally_error *error)
{
    char real_path[PATH_MAX];
    if (!realpath(path, real_path))
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "cannot open %s: %s", path,
                           strerror(errno));
    gtally_scratch scratch = {""};
    gtally_status status = gtally_scratch_create(&scratch, error);
    gtally_plugin_checker exam = {
        .launcher = launcher, .timeout_ns = timeout_ns, .folder = scratch.path, .path = real_path};
    if (status == GTALLY_OK)
        status = examine_in_child(&exam, report, user_data, error);
    gtally_scratch_remove(&scratch);
    return status;
}
