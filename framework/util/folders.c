#include "util/folders.h"

#include "util/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool gtally_make_folder_in(const char *parent, char path[PATH_MAX])
{
    char absolute[PATH_MAX];
    if (realpath(parent, absolute)) {
        errno = ENAMETOOLONG;
        if (snprintf(path, PATH_MAX, "%s/gputally-XXXXXX", absolute) < PATH_MAX && mkdtemp(path))
            return true;
    }
    path[0] = '\0';
    return false;
}

gtally_status gtally_make_temporary_folder(char path[PATH_MAX], gtally_error *error)
{
    const char *chosen = secure_getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    if (gtally_make_folder_in(parent, path))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                       "cannot make a temporary folder in %s: %s; set TMPDIR to a folder with room",
                       parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void gtally_remove_folder(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    if (path[0])
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
