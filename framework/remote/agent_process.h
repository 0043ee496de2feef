/* The process behind a connection: the agent itself, or the ssh that leads to it. */
#ifndef GTALLY_REMOTE_AGENT_PROCESS_H
#define GTALLY_REMOTE_AGENT_PROCESS_H

#include <gputally/analysis.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct gtally_agent_process {
    pid_t id;       /* 0 if there is none */
    int link;       /* a socket that is its stdin and stdout */
    int complaints; /* a file that is its stderr */
} gtally_agent_process;

gtally_status gtally_agent_process_start(const gtally_connect_params *params,
                                         gtally_agent_process *process, gtally_error *error);

/* Ends its input and, if `patiently`, gives it some seconds before it is killed. `last_words` may
 * be NULL. Does nothing if there is no process. */
void gtally_agent_process_end(gtally_agent_process *process, bool patiently,
                              gtally_error *last_words);

#endif
