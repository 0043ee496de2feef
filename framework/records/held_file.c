#include "records/held_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program's new files get the lowest free numbers. So one up here is not taken, by another
 * thread, between our check of it and our write. */
enum { HIGH_DESCRIPTOR = 200 };

static int move_up(int descriptor)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0) /* the limit on open files is lower */
        moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return moved;
}

static bool is_open(const gtally_held_file *file)
{
    struct stat facts;
    return file->descriptor > 0 && fstat(file->descriptor, &facts) == 0 &&
           facts.st_dev == file->device && facts.st_ino == file->inode;
}

bool gtally_held_file_take(gtally_held_file *file, int descriptor, const char *path)
{
    *file = (gtally_held_file){.descriptor = move_up(descriptor)};
    struct stat facts;
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0)
        return false;
    file->device = facts.st_dev;
    file->inode = facts.st_ino;
    return !path || (file->path = realpath(path, NULL));
}

int gtally_held_file_descriptor(gtally_held_file *file)
{
    if (is_open(file))
        return file->descriptor;
    errno = EBADF;
    const int opened = file->path ? open(file->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW) : -1;
    file->descriptor = opened < 0 ? -1 : move_up(opened);
    if (file->descriptor >= 0 && !is_open(file)) {
        close(file->descriptor);
        file->descriptor = -1;
        errno = ESTALE;
    }
    return file->descriptor;
}

void gtally_held_file_release(gtally_held_file *file)
{
    if (is_open(file))
        close(file->descriptor);
    free(file->path);
    *file = (gtally_held_file){0};
}
