#include "util/destination.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Like each function here that returns bool, it sets errno when it fails. */
static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    const char *separator = *folder && strcmp(folder, "/") != 0 ? "/" : "";
    return snprintf(path, PATH_MAX, "%s%s%s", folder, separator, name) < PATH_MAX ||
           fail_with(ENAMETOOLONG);
}

/* realpath will not do: the last link may lead to a file that is yet to be made, and one in /proc
 * stands for an open file, whatever name it shows. */
static bool follow_links(const char *path, char folder[PATH_MAX], gtally_destination *found)
{
    char next[PATH_MAX], copy[PATH_MAX];
    if (!join(next, "", path))
        return false;
    for (int links = 0; links <= MAXSYMLINKS; links++) {
        const char *slash = strrchr(next, '/');
        const char *name = slash ? slash + 1 : next;
        if (!*name)
            return fail_with(slash ? EISDIR : ENOENT);
        if (!join(copy, "", next) || !realpath(dirname(copy), folder) ||
            !join(found->path, folder, name))
            return false;
        const ssize_t length = readlink(found->path, copy, sizeof copy - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        found->is_stream = strncmp(folder, "/proc/", strlen("/proc/")) == 0;
        if (found->is_stream)
            return true;
        copy[length] = '\0';
        if (!join(next, *copy == '/' ? "" : folder, copy))
            return false;
    }
    return fail_with(ELOOP);
}

static int own_descriptor(const char *folder, const char *path, const struct stat *file)
{
    char own_folder[PATH_MAX];
    if (realpath("/proc/self/fd", own_folder) && strcmp(folder, own_folder) == 0)
        return (int)strtol(strrchr(path, '/') + 1, NULL, 10);
    /* As in `-o log >>log`, where a new file would leave stdout writing to one with no name. */
    for (int stream = STDOUT_FILENO; S_ISREG(file->st_mode) && stream <= STDERR_FILENO; stream++) {
        struct stat opened;
        if (fstat(stream, &opened) == 0 && opened.st_dev == file->st_dev &&
            opened.st_ino == file->st_ino)
            return stream;
    }
    return -1;
}

static bool find(const char *path, gtally_destination *found)
{
    char folder[PATH_MAX];
    struct stat file;
    *found = (gtally_destination){.descriptor = -1};
    if (!follow_links(path, folder, found))
        return false;
    if (stat(found->path, &file) != 0)
        return errno == ENOENT && access(folder, W_OK) == 0;
    if (S_ISDIR(file.st_mode))
        return fail_with(EISDIR);
    found->descriptor = own_descriptor(folder, found->path, &file);
    found->is_stream |= found->descriptor >= 0 || !S_ISREG(file.st_mode);
    if (found->descriptor < 0)
        return access(found->path, W_OK) == 0;
    return (fcntl(found->descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY || fail_with(EBADF);
}

gtally_status gtally_fail_write(const char *path, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
}

gtally_status gtally_find_destination(const char *path, gtally_destination *destination,
                                      gtally_error *error)
{
    return find(path, destination) ? GTALLY_OK : gtally_fail_write(path, error);
}

int gtally_open_destination(const gtally_destination *destination)
{
    if (destination->descriptor >= 0)
        return fcntl(destination->descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int flags = destination->is_stream ? O_APPEND | O_NOCTTY : O_CREAT | O_TRUNC;
    return open(destination->path, O_WRONLY | O_CLOEXEC | flags, DEFFILEMODE);
}

bool gtally_outputs_collide(const char *a, const char *b)
{
    gtally_destination first, second;
    return find(a, &first) && find(b, &second) && !first.is_stream &&
           strcmp(first.path, second.path) == 0;
}

int gtally_make_parents(const char *path)
{
    char parent[PATH_MAX];
    for (const char *end = path + 1; (end = strchr(end, '/')) && end[strspn(end, "/")]; end++) {
        snprintf(parent, sizeof parent, "%.*s", (int)(end - path), path);
        if (mkdir(parent, ACCESSPERMS) != 0 && errno != EEXIST)
            return errno;
    }
    return 0;
}
