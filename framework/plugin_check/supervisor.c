#include "plugin_check/supervisor.h"

#include "util/io.h"
#include "util/paths.h"
#include "util/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

typedef enum child_end { FINISHED, DIED, HUNG, INTERRUPTED } child_end;

/* Leaves the last message in `message`. */
static child_end listen_to_child(const gtally_supervisor *self, int socket,
                                 gtally_check_message *message)
{
    enum { WAIT_MS = 100 };
    for (;;) {
        const uint64_t deadline_ns = gtally_monotonic_ns() + self->patience_ns;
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
        self->hear(self->user_data, message);
    }
}

static void supervise(const gtally_supervisor *self, gtally_child *child)
{
    gtally_check_message last = {.finding = self->first};
    const child_end end = listen_to_child(self, child->socket, &last);
    char printed[300];
    const bool has_printed =
        gtally_read_printed(child->printed, GTALLY_EXCERPT_LAST_LINE, printed, sizeof printed);
    const int status = gtally_child_stop(child); /* one that is already exiting keeps its status */
    if (end == FINISHED || end == INTERRUPTED)
        return;
    gtally_error *detail = &last.finding.detail;
    if (end == HUNG)
        gtally_error_format(detail, "it hung");
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        gtally_error_format(detail, "it closed its host's files, or was killed");
    else if (WIFSIGNALED(status))
        gtally_error_format(detail, "it crashed: %s", strsignal(WTERMSIG(status)));
    else
        gtally_error_format(detail, "it exited with status %d; return an error instead",
                            WEXITSTATUS(status));
    if (has_printed)
        gtally_error_format(detail, "%s (last printed: '%s')", detail->message, printed);
    last.kind = GTALLY_CHECK_ENDED;
    last.finding.outcome = GTALLY_FAILED;
    self->hear(self->user_data, &last);
}

gtally_status gtally_supervise(const gtally_supervisor *supervisor, const char *program,
                               const char **words, const gtally_environment *environment,
                               gtally_error *error)
{
    char *path = NULL;
    gtally_status status = gtally_installed_path(program, &path, error);
    words[0] = path;
    const gtally_child_params params = {words, environment, .socket = GTALLY_SOCKET_EXTRA};
    gtally_child child = {0};
    if (status == GTALLY_OK)
        status = gtally_child_start(&child, &params, error);
    if (status == GTALLY_OK)
        supervise(supervisor, &child);
    words[0] = NULL;
    free(path);
    return status;
}

const char **gtally_join_words(const char *const *first, size_t count, char *const *rest)
{
    size_t rest_count = 0;
    while (rest[rest_count])
        rest_count++;
    const char **words = calloc(count + rest_count + 1, sizeof *words);
    if (words)
        memcpy(mempcpy(words, first, count * sizeof *words), rest, rest_count * sizeof *words);
    return words;
}
