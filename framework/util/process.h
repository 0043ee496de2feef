/* Starting a helper program, such as a compiler or an agent, that may crash or hang.
 *
 * The caller may be anybody's program, so a child starts with default signal dispositions, an empty
 * signal mask, and no descriptor but those named here. (A measured program must instead inherit
 * just what we did: launch/launcher.h starts those.) A child is for one thread at a time. */
#ifndef GTALLY_UTIL_PROCESS_H
#define GTALLY_UTIL_PROCESS_H

#include "util/environment.h"

#include <gputally/abi/status.h>
#include <sys/types.h>

/* The child's end of its socket, where it has one beside its streams. */
enum { GTALLY_CHILD_SOCKET = 3 };

typedef struct gtally_child_params {
    const char *const *words;              /* NULL-terminated; the first is looked up in PATH */
    const gtally_environment *environment; /* NULL: ours */
    const int *input;                      /* its stdin; NULL: /dev/null */
    const int *output;                     /* its stdout; NULL: the same file as its stderr */
    enum {
        GTALLY_SOCKET_NONE,
        GTALLY_SOCKET_EXTRA,  /* as GTALLY_CHILD_SOCKET */
        GTALLY_SOCKET_STREAMS /* as its stdin and stdout */
    } socket;
    bool own_group; /* it leads a new process group, which a terminal's keys do not reach */
} gtally_child_params;

/* Zeroed, it is not running. */
typedef struct gtally_child {
    pid_t pid;
    int socket;
    int printed; /* a file in memory that is its stderr */
} gtally_child;

/* A missing program is GTALLY_ERROR_NOT_FOUND. */
gtally_status gtally_child_start(gtally_child *child, const gtally_child_params *params,
                                 gtally_error *error);

/* Whether it has ended by then. What it sends meanwhile is dropped, so that it cannot block. */
bool gtally_child_wait(const gtally_child *child, uint64_t deadline_ns);

/* Kills it unless it has ended, zeroes `child`, and returns its wait status. */
int gtally_child_stop(gtally_child *child);

typedef enum gtally_excerpt {
    GTALLY_EXCERPT_START,
    GTALLY_EXCERPT_END,
    GTALLY_EXCERPT_LAST_LINE
} gtally_excerpt;

/* Quotes a file that a child printed to, on one line, for a message. False if it is empty. */
bool gtally_read_printed(int file, gtally_excerpt excerpt, char *text, size_t text_bytes);

/* Empties a child's `printed`, from either side. */
void gtally_clear_printed(int file);

#endif
