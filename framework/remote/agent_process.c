#include "remote/agent_process.h"

#include "util/error.h"
#include "util/paths.h"
#include "util/shell_words.h"

#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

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

gtally_status gtally_agent_process_start(const gtally_connect_params *params, gtally_child *process,
                                         gtally_error *error)
{
    char *text = NULL;
    gtally_status status;
    if (params->host)
        status = (text = compose_ssh(params)) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    else
        status = gtally_installed_path("bin/gputally", &text, error);
    const gtally_child_params child = {
        .words = params->host ? (const char *[]){"/bin/sh", "-c", text, NULL}
                              : (const char *[]){text, "agent", NULL},
        .socket = GTALLY_SOCKET_STREAMS,
        .own_group = !params->host,
    };
    if (status == GTALLY_OK && gtally_child_start(process, &child, error) != GTALLY_OK)
        status = GTALLY_ERROR_IO;
    free(text);
    return status;
}

void gtally_agent_process_end(gtally_child *process, bool patiently, gtally_error *last_words)
{
    if (!process->pid)
        return;
    shutdown(process->socket, SHUT_WR);
    const uint64_t deadline_ns = gtally_monotonic_ns() + (patiently ? PATIENCE_NS : 0);
    if (!gtally_child_wait(process, deadline_ns)) {
        kill(process->pid, SIGTERM);
        gtally_child_wait(process, deadline_ns + PATIENCE_NS);
    }
    char line[300];
    gtally_read_printed(process->printed, GTALLY_EXCERPT_LAST_LINE, line, sizeof line);
    const int length = (int)strlen(line);
    const int state = gtally_child_stop(process);
    if (length) /* It goes inside a sentence of ours. */
        gtally_error_format(last_words, "%.*s", length - (line[length - 1] == '.'), line);
    else if (WIFSIGNALED(state))
        gtally_error_format(last_words, "it was ended by signal %d", WTERMSIG(state));
    else
        gtally_error_format(last_words, "it ended with status %d", WEXITSTATUS(state));
}
