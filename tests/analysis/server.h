/* A real sshd on the loopback address, with keys and settings of the test's own. */
#ifndef TESTS_ANALYSIS_SERVER_H
#define TESTS_ANALYSIS_SERVER_H

#include <stdbool.h>

#define SERVER_NAME "box"

/* If not, it reports the tests as skipped. */
bool can_serve(void);

/* Starts it, and points GPUTALLY_SSH and GPUTALLY_REMOTE_COMMAND at it. Over there, the working
 * folder is "far" and TMPDIR is "far/temporary"; the driver and the plugins are this process's.
 * It ends with this process. */
void start_server(void);

/* Kills the latest ssh client. */
void cut_connection(void);

#endif
