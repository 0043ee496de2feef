/* The process behind a connection: the agent itself, or the ssh that leads to it. */
#ifndef GTALLY_REMOTE_AGENT_PROCESS_H
#define GTALLY_REMOTE_AGENT_PROCESS_H

#include "util/process.h"

#include <gputally/analysis.h>

/* Its socket is the link to the agent. */
gtally_status gtally_agent_process_start(const gtally_connect_params *params, gtally_child *process,
                                         gtally_error *error);

/* Ends its input and, if `patiently`, gives it some seconds before it is killed. `last_words` may
 * be NULL. Does nothing if there is no process. */
void gtally_agent_process_end(gtally_child *process, bool patiently, gtally_error *last_words);

#endif
