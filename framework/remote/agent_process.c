#include "remote/agent_process.h"

#include "util/error.h"
#include "util/monotonic.h"
#include "util/paths.h"
#include "util/shell_words.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_NS (10 * GTALLY_NS_PER_S)

/* The user's own options come first, and ssh keeps the first value of each. With no terminal the
 * link is 8-bit clean, and the keep-alives find a dead one within 15 s. */
#define SSH_OPTIONS "-T -o ServerAliveInterval=5 -o ServerAliveCountMax=3"

static const char *choose(const char *given, const char *variable, const char *otherwise)
{
    const char *set = secure_getenv(variable);
    return given ? given : set && *set ? set : otherwise;
}

/* ssh stays in the terminal's process group, to ask for passwords. It must outlive a Ctrl-C, so
 * that we can still cancel the work and fetch what finished. */
static char *compose_ssh(const gtally_connect_params *params)
{
    char *script = NULL;
    size_t length;
    FILE *text = open_memstream(&script, &length);
    if (!text)
        return NULL;
    fprintf(text, "trap '' INT; exec %s " SSH_OPTIONS " -- ",
            choose(params->ssh, "GPUTALLY_SSH", "ssh"));
    gtally_print_shell_word(text, params->host);
    fputc(' ', text);
    gtally_print_shell_word(text, choose(params->command, "GPUTALLY_REMOTE_COMMAND", "gputally"));
    fputs(" agent", text);
    if (fclose(text) == 0)
        return script;
    free(script);
    return NULL;
}

/* Gives an errno. */
static int spawn(char *const *arguments, bool own_group, int link, gtally_agent_process *process)
{
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (own_group ? POSIX_SPAWN_SETPGROUP : 0));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const bool ready =
        !posix_spawn_file_actions_adddup2(&actions, link, STDIN_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, link, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, process->complaints, STDERR_FILENO) &&
        !posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int cause =
        ready ? posix_spawn(&process->id, arguments[0], &actions, &attributes, arguments, environ)
              : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static gtally_status start(char *const *arguments, bool own_group, gtally_agent_process *process,
                           gtally_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a socket: %s", strerror(errno));
    process->link = ends[0];
    process->complaints = memfd_create("gputally-agent", MFD_CLOEXEC);
    const int cause =
        process->complaints < 0 ? errno : spawn(arguments, own_group, ends[1], process);
    close(ends[1]);
    if (!cause)
        return GTALLY_OK;
    close(process->link);
    if (process->complaints >= 0)
        close(process->complaints);
    *process = (gtally_agent_process){0};
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot run %s: %s", arguments[0], strerror(cause));
}

gtally_status gtally_agent_process_start(const gtally_connect_params *params,
                                         gtally_agent_process *process, gtally_error *error)
{
    char *text = NULL;
    gtally_status status;
    if (params->host) {
        text = compose_ssh(params);
        status = text ? start((char *[]){"/bin/sh", "-c", text, NULL}, false, process, error)
                      : GTALLY_FAIL_MEMORY(error);
    } else {
        status = gtally_installed_path("bin/gputally", &text, error);
        if (status == GTALLY_OK)
            status = start((char *[]){text, "agent", NULL}, true, process, error);
    }
    free(text);
    return status;
}

static void read_last_words(int complaints, int state, gtally_error *words)
{
    char text[300];
    const off_t end = lseek(complaints, 0, SEEK_END);
    ssize_t length =
        pread(complaints, text, sizeof text - 1, MAX(end - (off_t)sizeof text + 1, (off_t)0));
    while (length > 0 && strchr("\r\n .", text[length - 1]))
        length--;
    text[MAX(length, 0)] = '\0';
    const char *line = strrchr(text, '\n');
    if (length > 0)
        gtally_error_format(words, "%s", line ? line + 1 : text);
    else if (WIFSIGNALED(state))
        gtally_error_format(words, "it was ended by signal %d", WTERMSIG(state));
    else
        gtally_error_format(words, "it ended with status %d", WEXITSTATUS(state));
}

void gtally_agent_process_end(gtally_agent_process *process, bool patiently,
                              gtally_error *last_words)
{
    enum { WAIT_MS = 5 };
    if (!process->id)
        return;
    shutdown(process->link, SHUT_WR);
    const uint64_t deadline_ns = gtally_monotonic_ns() + (patiently ? PATIENCE_NS : 0);
    int state = 0;
    while (waitpid(process->id, &state, WNOHANG) == 0) {
        char unwanted[1 << 14];
        if (gtally_monotonic_ns() >= deadline_ns + PATIENCE_NS)
            kill(process->id, SIGKILL);
        else if (gtally_monotonic_ns() >= deadline_ns)
            kill(process->id, SIGTERM);
        if (recv(process->link, unwanted, sizeof unwanted, MSG_DONTWAIT) <= 0)
            poll(NULL, 0, WAIT_MS);
    }
    read_last_words(process->complaints, state, last_words);
    close(process->link);
    close(process->complaints);
    *process = (gtally_agent_process){0};
}
