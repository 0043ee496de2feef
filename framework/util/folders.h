/* Private temporary folders. */
#ifndef GTALLY_UTIL_FOLDERS_H
#define GTALLY_UTIL_FOLDERS_H

#include <gputally/abi/status.h>
#include <limits.h>
#include <stdbool.h>

/* Makes one under TMPDIR. `path` is absolute, or empty after a failure. */
gtally_status gtally_make_temporary_folder(char path[PATH_MAX], gtally_error *error);

/* The same inside `parent`. False, with errno set, if it cannot. */
bool gtally_make_folder_in(const char *parent, char path[PATH_MAX]);

/* With all that is in it, following no link. An empty path is no folder. */
void gtally_remove_folder(const char *path);

#endif
