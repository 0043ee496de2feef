#include "util/process.h"

#include "util/array.h"
#include "util/error.h"
#include "util/monotonic.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_changed(const char *variable, const char *const *changes)
{
    const size_t length = strcspn(variable, "=");
    for (; changes && *changes; changes++) {
        if (strcspn(*changes, "=") == length && strncmp(variable, *changes, length) == 0)
            return true;
    }
    return false;
}

/* The caller frees the array alone. */
static const char **changed_environment(const char *const *changes)
{
    GTALLY_ARRAY(const char *) variables = {0};
    bool made = true;
    for (char **variable = environ; variable && *variable; variable++)
        made = made && (is_changed(*variable, changes) || GTALLY_APPEND(&variables, *variable));
    for (; changes && *changes; changes++)
        made = made && (!strchr(*changes, '=') || GTALLY_APPEND(&variables, *changes));
    if (made && GTALLY_APPEND(&variables, NULL))
        return variables.items;
    free(variables.items);
    return NULL;
}

/* Returns an errno. */
static int spawn(pid_t *pid, const char *const *words, const char *const *changes, int input,
                 int output, int socket)
{
    const char **variables = changed_environment(changes);
    posix_spawn_file_actions_t actions;
    int failure = variables ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (!failure) {
        const int sources[] = {input, output, output, socket};
        for (int target = 0; target <= GTALLY_CHILD_SOCKET && !failure; target++) {
            if (sources[target] >= 0)
                failure = posix_spawn_file_actions_adddup2(&actions, sources[target], target);
        }
        if (!failure)
            failure = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words,
                                   (char *const *)variables);
        posix_spawn_file_actions_destroy(&actions);
    }
    free(variables);
    return failure;
}

gtally_status gtally_child_start(gtally_child *child, const char *const *words,
                                 const char *const *environment, int input, gtally_error *error)
{
    int ends[2] = {-1, -1};
    pid_t pid = 0;
    const int output = memfd_create("output", MFD_CLOEXEC);
    const bool ready = output >= 0 && fcntl(output, F_SETFL, O_APPEND) == 0 &&
                       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    const int failure = ready ? spawn(&pid, words, environment, input, output, ends[1]) : errno;
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        close(output);
        return GTALLY_FAIL(error, failure == ENOENT ? GTALLY_ERROR_NOT_FOUND : GTALLY_ERROR_IO,
                           "cannot start %s: %s", words[0], strerror(failure));
    }
    *child = (gtally_child){pid, ends[0], output};
    return GTALLY_OK;
}

void gtally_child_clear_output(const gtally_child *child)
{
    while (ftruncate(child->output, 0) != 0 && errno == EINTR)
        continue;
}

static void read_output(int output, char *said, size_t said_bytes)
{
    const ssize_t length = pread(output, said, said_bytes - 1, 0);
    size_t kept = 0;
    for (ssize_t i = 0; i < length; i++) {
        const bool blank = (unsigned char)said[i] <= ' ';
        if (!blank || (kept && said[kept - 1] != ' '))
            said[kept++] = blank ? ' ' : said[i];
    }
    said[kept && said[kept - 1] == ' ' ? kept - 1 : kept] = '\0';
}

int gtally_child_stop(gtally_child *child, uint64_t deadline_ns, char *said, size_t said_bytes)
{
    if (said)
        said[0] = '\0';
    if (!child->pid)
        return 0;
    const bool ended = gtally_await_descriptor(child->socket, POLLRDHUP, deadline_ns);
    if (!ended)
        kill(child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (said)
        read_output(child->output, said, said_bytes);
    close(child->socket);
    close(child->output);
    *child = (gtally_child){0};
    return ended ? status : -1;
}

bool gtally_await_descriptor(int descriptor, short events, uint64_t deadline_ns)
{
    for (;;) {
        const uint64_t now = gtally_monotonic_ns();
        const uint64_t left_ms = now < deadline_ns ? (deadline_ns - now) / GTALLY_NS_PER_MS + 1 : 0;
        struct pollfd watched = {descriptor, events, 0};
        const int ready = poll(&watched, 1, left_ms < INT_MAX ? (int)left_ms : INT_MAX);
        if (ready > 0)
            return true;
        if (!left_ms || (ready < 0 && errno != EINTR))
            return false;
    }
}

uint64_t gtally_deadline_after(uint32_t timeout_ms)
{
    return gtally_monotonic_ns() +
           (timeout_ms ? timeout_ms : GTALLY_DEFAULT_TIMEOUT_MS) * GTALLY_NS_PER_MS;
}
