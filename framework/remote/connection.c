#include "remote/connection.h"

#include "remote/agent_process.h"
#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

/* Longer than the agent gives a command to end. */
#define CANCEL_TIMEOUT_NS (20 * GTALLY_NS_PER_S)

enum { MOST_LOGIN_BYTES = 1 << 20, WAIT_MS = 1000 };

struct gtally_connection {
    gtally_child process;
    gtally_channel channel;
    bool is_remote;
    char *place; /* "to HOST", for messages */
    char *folder;
    bool is_lost;
    gtally_error loss;
};

bool gtally_connection_take_alarm(gtally_connection *connection)
{
    eventfd_t count;
    return eventfd_read(connection->channel.alarm, &count) == 0;
}

static gtally_status lose(gtally_connection *connection, gtally_status cause, gtally_error *error)
{
    if (cause == GTALLY_ERROR_CANCELLED)
        gtally_connection_take_alarm(connection);
    gtally_error words;
    gtally_agent_process_end(&connection->process, cause == GTALLY_ERROR_IO, &words);
    const char *reason = cause == GTALLY_ERROR_CANCELLED ? "cancelled while it gave no answer"
                         : cause == GTALLY_ERROR_INPUT   ? "what answers is not gputally's agent"
                         : cause == GTALLY_ERROR_MEMORY  ? "out of memory"
                                                         : words.message;
    connection->is_lost = true;
    if (connection->folder)
        gtally_error_format(&connection->loss, "the connection %s was lost: %s; connect again",
                            connection->place, reason);
    else
        gtally_error_format(&connection->loss, "cannot connect %s: %s%s", connection->place, reason,
                            connection->is_remote && cause != GTALLY_ERROR_CANCELLED
                                ? "; ssh must reach it, and gputally must be on its PATH or be "
                                  "named by GPUTALLY_REMOTE_COMMAND"
                                : "");
    return GTALLY_FAIL(error, cause == GTALLY_ERROR_CANCELLED ? cause : GTALLY_ERROR_IO, "%s",
                       connection->loss.message);
}

static gtally_status await_greeting(gtally_connection *connection, gtally_error *error)
{
    /* The last bytes so far. The other side's protocol may have a longer number. */
    char tail[sizeof GTALLY_GREETING + 8] = "";
    const size_t length = sizeof tail - 1;
    for (size_t total = 0; total < MOST_LOGIN_BYTES; total++) {
        memmove(tail, tail + 1, length - 1);
        const gtally_status status =
            gtally_channel_read(&connection->channel, &tail[length - 1], 1);
        if (status != GTALLY_OK)
            return lose(connection, status, error);
        const char *line = tail[length - 1] == '\n' ? memmem(tail, length, GTALLY_GREETING_START,
                                                             strlen(GTALLY_GREETING_START))
                                                    : NULL;
        if (line)
            return strcmp(line, GTALLY_GREETING) == 0
                       ? GTALLY_OK
                       : GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                                     "cannot connect %s: it has another version of gputally; "
                                     "install the same one on both machines",
                                     connection->place);
    }
    return lose(connection, GTALLY_ERROR_INPUT, error);
}

static gtally_status meet(gtally_connection *connection, gtally_error *error)
{
    gtally_status status = await_greeting(connection, error);
    if (status != GTALLY_OK)
        return status;
    gtally_message first;
    status = gtally_channel_receive(&connection->channel, &first);
    if (status != GTALLY_OK)
        return lose(connection, status, error);
    if (first.number != GTALLY_OK)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot connect %s: %s", connection->place,
                           first.body);
    connection->folder = strdup(first.body);
    return connection->folder ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_connection_open(const gtally_connect_params *params, int alarm,
                                     gtally_connection **result, gtally_error *error)
{
    gtally_connection *connection = calloc(1, sizeof *connection);
    if (!connection || asprintf(&connection->place, "to %s",
                                params->host ? params->host : "the local agent") < 0) {
        free(connection);
        return GTALLY_FAIL_MEMORY(error);
    }
    connection->is_remote = params->host != NULL;
    gtally_status status = gtally_agent_process_start(params, &connection->process, error);
    const int link = connection->process.socket;
    connection->channel = (gtally_channel){.input = link, .output = link, .alarm = alarm};
    if (status == GTALLY_OK)
        status = meet(connection, error);
    if (status == GTALLY_OK)
        *result = connection;
    else
        gtally_connection_close(connection);
    return status;
}

void gtally_connection_close(gtally_connection *connection)
{
    if (!connection)
        return;
    gtally_agent_process_end(&connection->process, true, NULL);
    gtally_channel_release(&connection->channel);
    free(connection->place);
    free(connection->folder);
    free(connection);
}

const char *gtally_connection_folder(const gtally_connection *connection)
{
    return connection->is_remote ? connection->folder : NULL;
}

gtally_status gtally_connection_send(gtally_connection *connection, gtally_message message,
                                     gtally_error *error)
{
    if (connection->is_lost)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "%s", connection->loss.message);
    if (message.bytes > GTALLY_MOST_MESSAGE_BYTES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "the command is longer than %d bytes: put it in a script",
                           GTALLY_MOST_MESSAGE_BYTES);
    const gtally_status status = gtally_channel_send(&connection->channel, message);
    return status == GTALLY_OK ? status : lose(connection, status, error);
}

/* Until a message comes. `*deadline_ns` is 0 until the command has been cancelled. */
static gtally_status watch_command(gtally_channel *channel, uint64_t *deadline_ns)
{
    for (;;) {
        struct pollfd watched[] = {{.fd = channel->input, .events = POLLIN},
                                   {.fd = *deadline_ns ? -1 : channel->alarm, .events = POLLIN}};
        poll(watched, 2, WAIT_MS);
        if (watched[1].revents) {
            *deadline_ns = gtally_monotonic_ns() + CANCEL_TIMEOUT_NS;
            const gtally_status status =
                gtally_channel_send(channel, (gtally_message){.type = GTALLY_MESSAGE_CANCEL});
            if (status != GTALLY_OK)
                return status;
        }
        if (*deadline_ns && gtally_monotonic_ns() > *deadline_ns)
            return GTALLY_ERROR_CANCELLED;
        if (watched[0].revents)
            return GTALLY_OK;
    }
}

gtally_status gtally_connection_ask(gtally_connection *connection, gtally_message request,
                                    gtally_data_visitor visit, void *user_data, gtally_error *error)
{
    gtally_status status = gtally_connection_send(connection, request, error);
    if (status != GTALLY_OK)
        return status;
    uint64_t deadline_ns = 0;
    gtally_message answer = {0};
    while (answer.type != GTALLY_MESSAGE_DONE) {
        if (request.type == GTALLY_MESSAGE_RUN)
            status = watch_command(&connection->channel, &deadline_ns);
        if (status == GTALLY_OK)
            status = gtally_channel_receive(&connection->channel, &answer);
        if (status != GTALLY_OK)
            return lose(connection, status, error);
        const bool is_said =
            request.type == GTALLY_MESSAGE_RUN && answer.type >= GTALLY_MESSAGE_LINE;
        if ((answer.type == GTALLY_MESSAGE_DATA || is_said) && visit)
            visit(user_data, &answer);
    }
    return answer.number < 0 ? GTALLY_FAIL(error, answer.number, "%s", answer.body) : answer.number;
}
