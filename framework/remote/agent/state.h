/* What the agent's files share. A request's handler gives the number for its DONE. */
#ifndef GTALLY_REMOTE_AGENT_STATE_H
#define GTALLY_REMOTE_AGENT_STATE_H

#include "launch/launcher.h"
#include "remote/channel.h"
#include "util/scratch.h"

#include <gputally/power.h>

typedef struct gtally_agent {
    gtally_launcher *launcher;
    gtally_channel channel;
    bool is_alone; /* the link is gone, or a signal has asked us to stop */
    uint64_t spoke_ns;
    gtally_scratch scratch;
    gtally_context *context; /* NULL until a request needs the adapters */
    gtally_power *power;
} gtally_agent;

/* These set `is_alone` when they fail. */
void gtally_agent_send(gtally_agent *agent, gtally_message message);
bool gtally_agent_receive(gtally_agent *agent, gtally_message *message);

/* Call it about once a second while waiting. */
void gtally_agent_keep_alive(gtally_agent *agent);

typedef gtally_status gtally_request_handler(gtally_agent *agent, const gtally_message *request,
                                             gtally_error *error);
gtally_request_handler gtally_agent_list_adapters, gtally_agent_list_states,
    gtally_agent_hold_state;
gtally_request_handler gtally_agent_put, gtally_agent_reserve, gtally_agent_get;
gtally_request_handler gtally_agent_run;

#endif
