/* A child process that may crash or hang, and whose output is kept for error messages. */
#ifndef GTALLY_UTIL_PROCESS_H
#define GTALLY_UTIL_PROCESS_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Zeroed, it is not running. */
typedef struct gtally_child {
    pid_t pid;
    int socket; /* the child's descriptor GTALLY_CHILD_SOCKET; it closes when the child ends */
    int output; /* a file with all that the child printed */
} gtally_child;

enum { GTALLY_CHILD_SOCKET = 3 };

/* `words[0]` is looked up in PATH. `environment` is as in gtally_compiler_route. `input` becomes
 * the child's standard input, unless it is -1. A missing program is GTALLY_ERROR_NOT_FOUND. */
gtally_status gtally_child_start(gtally_child *child, const char *const *words,
                                 const char *const *environment, int input, gtally_error *error);

/* Forgets what it has printed so far. */
void gtally_child_clear_output(const gtally_child *child);

/* Waits for it to end, if `deadline_ns` has not passed, and otherwise kills it. Returns its wait
 * status, or -1 if it had to be killed. `said` gets the start of its output, on one line. */
int gtally_child_stop(gtally_child *child, uint64_t deadline_ns, char *said, size_t said_bytes);

/* False if `descriptor` is not ready for those poll events by then. */
bool gtally_await_descriptor(int descriptor, short events, uint64_t deadline_ns);

/* For a time limit as host programs give it. */
uint64_t gtally_deadline_after(uint32_t timeout_ms);
enum { GTALLY_DEFAULT_TIMEOUT_MS = 60000 };

#endif
