#include "remote/agent/agent.h"

#include "remote/agent/state.h"
#include "util/error.h"

#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ALIVE_INTERVAL_NS (10 * GTALLY_NS_PER_S)

enum { WAIT_MS = 500 };

static gtally_request_handler *const handlers[GTALLY_MESSAGE_TYPES] = {
    [GTALLY_MESSAGE_ADAPTERS] = gtally_agent_list_adapters,
    [GTALLY_MESSAGE_STATES] = gtally_agent_list_states,
    [GTALLY_MESSAGE_POWER] = gtally_agent_hold_state,
    [GTALLY_MESSAGE_PUT] = gtally_agent_put,
    [GTALLY_MESSAGE_RESERVE] = gtally_agent_reserve,
    [GTALLY_MESSAGE_GET] = gtally_agent_get,
    [GTALLY_MESSAGE_RUN] = gtally_agent_run,
};

void gtally_agent_send(gtally_agent *agent, gtally_message message)
{
    agent->is_alone = agent->is_alone || gtally_channel_send(&agent->channel, message) != GTALLY_OK;
    agent->spoke_ns = gtally_monotonic_ns();
}

bool gtally_agent_receive(gtally_agent *agent, gtally_message *message)
{
    agent->is_alone =
        agent->is_alone || gtally_channel_receive(&agent->channel, message) != GTALLY_OK;
    return !agent->is_alone;
}

void gtally_agent_keep_alive(gtally_agent *agent)
{
    agent->is_alone |= gtally_launcher_interruption(agent->launcher) != 0;
    /* An analysis reads nothing between its calls, so a full link must not hold us up. */
    struct pollfd room = {.fd = agent->channel.output, .events = POLLOUT};
    if (gtally_monotonic_ns() - agent->spoke_ns >= ALIVE_INTERVAL_NS && poll(&room, 1, 0) > 0)
        gtally_agent_send(agent, (gtally_message){.type = GTALLY_MESSAGE_ALIVE});
}

static void finish(gtally_agent *agent, gtally_status status, const char *text)
{
    gtally_agent_send(agent, (gtally_message){GTALLY_MESSAGE_DONE, status, text, strlen(text)});
}

static void serve(gtally_agent *agent)
{
    while (!agent->is_alone) {
        struct pollfd input = {.fd = agent->channel.input, .events = POLLIN};
        gtally_message request;
        /* A CANCEL may cross its command's end, and then finds no handler. */
        if (poll(&input, 1, WAIT_MS) > 0 && gtally_agent_receive(agent, &request) &&
            handlers[request.type]) {
            gtally_error error = {""};
            finish(agent, handlers[request.type](agent, &request, &error), error.message);
        }
        gtally_agent_keep_alive(agent);
    }
}

gtally_status gtally_agent_serve(gtally_error *error)
{
    gtally_agent agent = {.channel = {.input = STDIN_FILENO, .alarm = -1}};
    gtally_status status = gtally_launcher_create(&agent.launcher, error);
    if (status != GTALLY_OK)
        return status;
    /* Drivers print to stdout, which would break into the messages. */
    agent.channel.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dprintf(agent.channel.output, GTALLY_GREETING);

    status = gtally_scratch_create(&agent.scratch, error);
    finish(&agent, status, status == GTALLY_OK ? agent.scratch.path : error->message);
    if (status == GTALLY_OK)
        serve(&agent);
    gtally_power_release(agent.power);
    gtally_context_destroy(agent.context);
    gtally_scratch_remove(&agent.scratch);
    gtally_channel_release(&agent.channel);
    close(agent.channel.output);
    gtally_launcher_destroy(agent.launcher);
    return status;
}
