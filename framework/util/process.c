#include "util/process.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* These give an errno. In a host that has closed its own streams, a source may have the number of
 * another's target, so each is placed from a copy above them all. */
static int add_descriptors(posix_spawn_file_actions_t *actions, const int *sources, int *copies,
                           int count)
{
    int failure = 0;
    for (int target = 0; target < count && !failure; target++) {
        if (sources[target] < 0) {
            failure = posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDONLY, 0);
        } else {
            copies[target] = fcntl(sources[target], F_DUPFD_CLOEXEC, count);
            failure = copies[target] < 0
                          ? errno
                          : posix_spawn_file_actions_adddup2(actions, copies[target], target);
        }
    }
    return failure ? failure : posix_spawn_file_actions_addclosefrom_np(actions, count);
}

static int spawn(const gtally_child_params *params, int socket, int printed, pid_t *pid)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (params->own_group ? POSIX_SPAWN_SETPGROUP : 0));

    int sources[] = {params->input ? *params->input : -1,
                     params->output ? *params->output : printed, printed, socket};
    if (params->socket == GTALLY_SOCKET_STREAMS)
        sources[STDIN_FILENO] = sources[STDOUT_FILENO] = socket;
    const int count = GTALLY_CHILD_SOCKET + (params->socket == GTALLY_SOCKET_EXTRA);
    int copies[] = {-1, -1, -1, -1};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = add_descriptors(&actions, sources, copies, count);
    if (!failure)
        failure =
            posix_spawnp(pid, params->words[0], &actions, &attributes, (char *const *)params->words,
                         params->environment ? params->environment->entries.items : environ);
    for (int i = 0; i < count; i++)
        close(copies[i]);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

gtally_status gtally_child_start(gtally_child *child, const gtally_child_params *params,
                                 gtally_error *error)
{
    if (params->environment && params->environment->out_of_memory)
        return GTALLY_FAIL_MEMORY(error);
    int ends[2] = {-1, -1};
    pid_t pid = 0;
    const int printed = memfd_create("printed", MFD_CLOEXEC);
    const bool ready = printed >= 0 && fcntl(printed, F_SETFL, O_APPEND) == 0 &&
                       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    const int failure = ready ? spawn(params, ends[1], printed, &pid) : errno;
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        close(printed);
        return GTALLY_FAIL(error, failure == ENOENT ? GTALLY_ERROR_NOT_FOUND : GTALLY_ERROR_IO,
                           "cannot start %s: %s", params->words[0], strerror(failure));
    }
    *child = (gtally_child){pid, ends[0], printed};
    return GTALLY_OK;
}

bool gtally_child_wait(const gtally_child *child, uint64_t deadline_ns)
{
    for (;;) {
        siginfo_t end = {0};
        if (waitid(P_PID, child->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid)
            return true;
        if (gtally_monotonic_ns() >= deadline_ns)
            return false;
        char unwanted[1 << 14];
        if (recv(child->socket, unwanted, sizeof unwanted, MSG_DONTWAIT) <= 0)
            poll(NULL, 0, 1);
    }
}

int gtally_child_stop(gtally_child *child)
{
    if (!child->pid)
        return 0;
    if (!gtally_child_wait(child, 0))
        kill(child->pid, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    close(child->socket);
    close(child->printed);
    *child = (gtally_child){0};
    return status;
}

bool gtally_read_printed(int file, gtally_excerpt excerpt, char *text, size_t text_bytes)
{
    const off_t room = (off_t)text_bytes - 1;
    const off_t excess = excerpt == GTALLY_EXCERPT_START ? 0 : lseek(file, 0, SEEK_END) - room;
    const ssize_t length = pread(file, text, room, excess > 0 ? excess : 0);
    size_t kept = 0;
    bool after_blank = false, after_line = false;
    for (ssize_t i = 0; i < length; i++) {
        const char letter = text[i];
        if ((unsigned char)letter <= ' ') {
            after_blank = true;
            after_line |= letter == '\n';
            continue;
        }
        if (after_line && excerpt == GTALLY_EXCERPT_LAST_LINE)
            kept = 0;
        if (after_blank && kept)
            text[kept++] = ' ';
        text[kept++] = letter;
        after_blank = after_line = false;
    }
    text[kept] = '\0';
    return length > 0;
}

void gtally_clear_printed(int file)
{
    TEMP_FAILURE_RETRY(ftruncate(file, 0));
}
