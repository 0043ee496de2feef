/* Where a path that a user named for an output leads. Any thread. */
#ifndef GTALLY_UTIL_DESTINATION_H
#define GTALLY_UTIL_DESTINATION_H

#include <gputally/abi/status.h>
#include <limits.h>
#include <stdbool.h>

typedef struct gtally_destination {
    char path[PATH_MAX]; /* absolute, and past any symbolic links; the file need not exist */
    /* A pipe, a device or an open descriptor such as /dev/stdout: never replaced or emptied. */
    bool is_stream;
    int descriptor; /* the one of ours that it stands for, or -1 */
} gtally_destination;

/* Fails if nothing could be written there. It changes nothing. */
gtally_status gtally_find_destination(const char *path, gtally_destination *destination,
                                      gtally_error *error);

/* A new descriptor that writes after what a stream has had, or to an emptied file. It waits for a
 * named pipe's reader. -1, with errno set, if it cannot. */
int gtally_open_destination(const gtally_destination *destination);

/* Whether writing to one would undo a write to the other. */
bool gtally_outputs_collide(const char *a, const char *b);

/* "cannot write PATH", with the cause that errno has. */
gtally_status gtally_fail_write(const char *path, gtally_error *error);

/* Makes the folders that lead to `path`. Gives the errno of the first that cannot be made, or 0. */
int gtally_make_parents(const char *path);

#endif
