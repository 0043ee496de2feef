/* The agent's request to run a gputally command. */
#include "remote/agent/state.h"
#include "util/error.h"
#include "util/io.h"
#include "util/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define TERMINATION_GRACE_NS (8 * GTALLY_NS_PER_S)

enum { WAIT_MS = 100, STREAMS = 3, MESSAGES = STREAMS, WATCHED };

typedef struct command {
    pid_t id;
    /* The link in stdin's place, its stdout and stderr, and its messages; -1 once they have ended.
     */
    struct pollfd watched[WATCHED];
    gtally_channel messages;
    uint64_t kill_at_ns; /* 0 until it has been asked to end */
} command;

static gtally_status launch(gtally_agent *agent, const gtally_message *request,
                            const gtally_launch_setting *setting, pid_t *id, gtally_error *error)
{
    char *program = NULL;
    gtally_status status = gtally_installed_path("bin/gputally", &program, error);
    GTALLY_ARRAY(char *) words = {0};
    bool listed = GTALLY_APPEND(&words, program);
    for (size_t at = 0; at < request->bytes; at += strlen(request->body + at) + 1)
        listed = listed && GTALLY_APPEND(&words, (char *)request->body + at);
    listed = listed && GTALLY_APPEND(&words, NULL);

    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(agent->launcher));
    gtally_environment_set(&environment, GTALLY_ENV_MESSAGES, "%d", *setting->passed);
    if (agent->power)
        gtally_environment_put(&environment, gtally_power_environment(agent->power));
    if (status == GTALLY_OK)
        status = listed && !environment.out_of_memory
                     ? gtally_launcher_start_in(agent->launcher, setting, words.items, &environment,
                                                id, error)
                     : GTALLY_FAIL_MEMORY(error);
    gtally_environment_release(&environment);
    free(words.items);
    free(program);
    return status;
}

static gtally_status start(gtally_agent *agent, const gtally_message *request, command *self,
                           gtally_error *error)
{
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    int said[2] = {-1, -1};
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const bool opened = nothing >= 0 && pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0 &&
                        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, said) == 0;
    const gtally_launch_setting setting = {{nothing, out[1], err[1]}, &said[1], .own_group = true};
    const gtally_status status =
        opened ? launch(agent, request, &setting, &self->id, error)
               : GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a pipe: %s", strerror(errno));
    self->messages = (gtally_channel){.input = said[0], .alarm = -1};
    const int ours[WATCHED] = {agent->channel.input, out[0], err[0], said[0]};
    const int its[WATCHED] = {nothing, out[1], err[1], said[1]};
    for (int i = 0; i < WATCHED; i++) {
        if (its[i] >= 0)
            close(its[i]);
        self->watched[i] = (struct pollfd){.fd = ours[i], .events = POLLIN};
    }
    return status;
}

static void close_stream(command *self, int stream)
{
    if (self->watched[stream].fd >= 0)
        close(self->watched[stream].fd);
    self->watched[stream].fd = -1;
}

static void relay_messages(gtally_agent *agent, command *self)
{
    while (gtally_await_descriptor(self->watched[MESSAGES].fd, POLLIN, 0)) {
        gtally_message message;
        if (gtally_channel_receive(&self->messages, &message) != GTALLY_OK)
            close_stream(self, MESSAGES);
        else if (message.type >= GTALLY_MESSAGE_LINE)
            gtally_agent_send(agent, message);
    }
}

/* Whether either stream had anything. They go first, so that a program's last words come before
 * the line that says it failed. */
static bool relay(gtally_agent *agent, command *self, int wait_ms)
{
    static char chunk[GTALLY_CHUNK_BYTES];
    bool any = false;
    poll(self->watched, WATCHED, wait_ms);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!self->watched[stream].revents)
            continue;
        const ssize_t got = read(self->watched[stream].fd, chunk, sizeof chunk);
        if (got > 0)
            gtally_agent_send(agent,
                              (gtally_message){GTALLY_MESSAGE_DATA, stream, chunk, (size_t)got});
        else
            close_stream(self, stream);
        any |= got > 0;
    }
    relay_messages(agent, self);
    return any;
}

static void read_request(gtally_agent *agent, command *self)
{
    gtally_message message = {0};
    if (self->watched[0].revents)
        gtally_agent_receive(agent, &message);
    gtally_agent_keep_alive(agent);
    if (agent->is_alone)
        self->watched[0].fd = -1;
    if (!self->kill_at_ns && (agent->is_alone || message.type == GTALLY_MESSAGE_CANCEL)) {
        kill(self->id, SIGTERM);
        self->kill_at_ns = gtally_monotonic_ns() + TERMINATION_GRACE_NS;
    }
    if (self->kill_at_ns && gtally_monotonic_ns() >= self->kill_at_ns)
        kill(-self->id, SIGKILL);
}

static int supervise(gtally_agent *agent, command *self)
{
    enum { MOST_LAST_CHUNKS = 64 }; /* more than a pipe holds: a straggler may write for ever */
    gtally_program_end end;
    bool is_silent;
    do {
        is_silent = self->watched[STDOUT_FILENO].fd < 0 && self->watched[STDERR_FILENO].fd < 0;
        relay(agent, self, is_silent ? 0 : WAIT_MS);
        read_request(agent, self);
    } while (!gtally_launcher_wait(agent->launcher, self->id,
                                   is_silent ? WAIT_MS * GTALLY_NS_PER_MS : 0, &end));
    if (self->kill_at_ns) /* A wrapper's children would go on using the GPU. */
        kill(-self->id, SIGKILL);
    for (int i = 0; i < MOST_LAST_CHUNKS && relay(agent, self, 0); i++)
        continue;
    return end.exit_status;
}

gtally_status gtally_agent_run(gtally_agent *agent, const gtally_message *request,
                               gtally_error *error)
{
    command self = {0};
    gtally_status status = start(agent, request, &self, error);
    if (status == GTALLY_OK)
        status = supervise(agent, &self);
    for (int i = STDOUT_FILENO; i < WATCHED; i++)
        close_stream(&self, i);
    gtally_channel_release(&self.messages);
    return status;
}
