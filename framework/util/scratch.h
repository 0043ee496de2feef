/* Private temporary folders, so that a failure leaves nothing behind. */
#ifndef GTALLY_UTIL_SCRATCH_H
#define GTALLY_UTIL_SCRATCH_H

#include <gputally/abi/status.h>
#include <limits.h>
#include <stdbool.h>

/* Zeroed, it is no folder. */
typedef struct gtally_scratch {
    char path[PATH_MAX]; /* absolute */
} gtally_scratch;

/* Under TMPDIR. */
gtally_status gtally_scratch_create(gtally_scratch *scratch, gtally_error *error);

/* In the folder of `path` instead, so that a file can be moved there. */
gtally_status gtally_scratch_create_beside(const char *path, gtally_scratch *scratch,
                                           gtally_error *error);

/* A folder of that name inside `parent`. */
gtally_status gtally_scratch_create_inside(const gtally_scratch *parent, const char *name,
                                           gtally_scratch *scratch, gtally_error *error);

/* With all that is in it, following no link. An empty path is no folder. */
void gtally_scratch_remove(gtally_scratch *scratch);
void gtally_remove_folder(const char *path);

#endif
