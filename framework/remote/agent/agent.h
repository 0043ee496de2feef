/* The far end of an analysis: it serves the requests of remote/channel.h on stdin and stdout. */
#ifndef GTALLY_REMOTE_AGENT_AGENT_H
#define GTALLY_REMOTE_AGENT_AGENT_H

#include <gputally/abi/status.h>

/* Returns when its input ends or a signal asks it to, with no command running, no power state held
 * and no file left. */
gtally_status gtally_agent_serve(gtally_error *error);

#endif
