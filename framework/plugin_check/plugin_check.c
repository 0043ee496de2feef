#include "plugin_check/plugin_check.h"

#include "plugin_check/checker.h"
#include "util/io.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/scratch.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct supervisor {
    gtally_launcher *launcher;
    uint32_t timeout_s;
    gtally_finding_callback report;
    void *user_data;
} supervisor;

typedef enum child_end { FINISHED, DIED, HUNG, INTERRUPTED } child_end;

/* Leaves the last message in `message`. */
static child_end listen_to_child(const supervisor *self, int socket, gtally_check_message *message)
{
    enum { WAIT_MS = 100 };
    /* A check that runs programs keeps the limit itself, and says which of them hung. */
    const uint64_t patience_ns = (self->timeout_s + 2) * GTALLY_NS_PER_S;
    for (;;) {
        const uint64_t deadline_ns = gtally_monotonic_ns() + patience_ns;
        struct iovec rest = {message, sizeof *message};
        gtally_status status;
        do {
            status = gtally_io_transfer(socket, GTALLY_IO_READ, &rest, 1,
                                        gtally_deadline_after(WAIT_MS));
            if (gtally_launcher_interruption(self->launcher))
                return INTERRUPTED;
        } while (status == GTALLY_ERROR_TIMEOUT && gtally_monotonic_ns() < deadline_ns);
        if (status != GTALLY_OK)
            return status == GTALLY_ERROR_TIMEOUT ? HUNG : DIED;
        if (message->kind == GTALLY_ALL_CHECKS_ENDED)
            return FINISHED;
        if (message->kind == GTALLY_CHECK_ENDED)
            self->report(self->user_data, &message->finding);
    }
}

static void supervise(const supervisor *self, gtally_child *child)
{
    gtally_check_message last = {.finding = {.subject = "plugin", .check = "loading"}};
    const child_end end = listen_to_child(self, child->socket, &last);
    const int status = gtally_child_stop(child); /* one that is already exiting keeps its status */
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
    self->report(self->user_data, finding);
}

static gtally_status start_child(const supervisor *self, const char *path, const char *folder,
                                 gtally_child *child, gtally_error *error)
{
    char link[PATH_MAX + 16];
    snprintf(link, sizeof link, "%s/plugin.so", folder);
    if (symlink(path, link) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot prepare the check: %s", strerror(errno));
    char *command = NULL;
    gtally_status status = gtally_installed_path("bin/gputally", &command, error);
    char timeout[16];
    snprintf(timeout, sizeof timeout, "%u", self->timeout_s);
    const char *const words[] = {command,     "plugin-check", "--child", folder,
                                 "--timeout", timeout,        path,      NULL};
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(self->launcher));
    gtally_environment_unset(&environment, "GPUTALLY_PLUGIN_PATH");
    gtally_environment_set(&environment, "TMPDIR", "%s", folder);
    const gtally_child_params params = {words, &environment, .socket = GTALLY_SOCKET_EXTRA};
    if (status == GTALLY_OK)
        status = gtally_child_start(child, &params, error);
    gtally_environment_release(&environment);
    free(command);
    return status;
}

gtally_status gtally_plugin_check(gtally_launcher *launcher, const char *path, uint32_t timeout_s,
                                  gtally_finding_callback report, void *user_data,
                                  gtally_error *error)
{
    char real_path[PATH_MAX];
    if (!realpath(path, real_path))
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "cannot open %s: %s", path,
                           strerror(errno));
    const supervisor self = {launcher, timeout_s, report, user_data};
    gtally_scratch scratch = {""};
    gtally_child child = {0};
    gtally_status status = gtally_scratch_create(&scratch, error);
    if (status == GTALLY_OK)
        status = start_child(&self, real_path, scratch.path, &child, error);
    if (status == GTALLY_OK)
        supervise(&self, &child);
    gtally_scratch_remove(&scratch);
    return status;
}
