#include "util/scratch.h"

#include "util/error.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* False, with errno set, if it cannot. */
static bool make_folder_in(const char *parent, char path[PATH_MAX])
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

gtally_status gtally_scratch_create(gtally_scratch *scratch, gtally_error *error)
{
    const char *chosen = secure_getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : P_tmpdir;
    if (make_folder_in(parent, scratch->path))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                       "cannot make a temporary folder in %s: %s; set TMPDIR to a folder with room",
                       parent, strerror(errno));
}

gtally_status gtally_scratch_create_beside(const char *path, gtally_scratch *scratch,
                                           gtally_error *error)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (make_folder_in(dirname(copy), scratch->path))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write beside %s: %s", path, strerror(errno));
}

gtally_status gtally_scratch_create_inside(const gtally_scratch *parent, const char *name,
                                           gtally_scratch *scratch, gtally_error *error)
{
    errno = ENAMETOOLONG;
    if (snprintf(scratch->path, PATH_MAX, "%s/%s", parent->path, name) < PATH_MAX &&
        mkdir(scratch->path, S_IRWXU) == 0)
        return GTALLY_OK;
    scratch->path[0] = '\0';
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a folder in %s: %s", parent->path,
                       strerror(errno));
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

void gtally_scratch_remove(gtally_scratch *scratch)
{
    gtally_remove_folder(scratch->path);
    scratch->path[0] = '\0';
}
