#include "cli/common/files.h"

#include "cli/common/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int refuse_as(gtally_status status, const char *path, int cause)
{
    return gtally_complain(status, GTALLY_EXIT_USAGE, "cannot write %s: %s",
                           path ? path : "to stdout", strerror(cause));
}

int gtally_refuse_output(const char *path, int cause)
{
    return refuse_as(GTALLY_ERROR_IO, path, cause);
}

int gtally_check_writable(const char *path)
{
    if (!path)
        return GTALLY_EXIT_OK;
    struct stat existing;
    if (stat(path, &existing) == 0) {
        if (S_ISDIR(existing.st_mode))
            return refuse_as(GTALLY_ERROR_INPUT, path, EISDIR);
        return access(path, W_OK) == 0 ? GTALLY_EXIT_OK
                                       : refuse_as(GTALLY_ERROR_INPUT, path, errno);
    }
    const int trial = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (trial < 0) /* EEXIST is a link to a file that is yet to be made. */
        return errno == EEXIST ? GTALLY_EXIT_OK : refuse_as(GTALLY_ERROR_INPUT, path, errno);
    close(trial);
    unlink(path);
    return GTALLY_EXIT_OK;
}

int gtally_check_distinct(const char *output, const char *input)
{
    struct stat written;
    struct stat read;
    if (output && input && stat(output, &written) == 0 && stat(input, &read) == 0 &&
        S_ISREG(read.st_mode) && written.st_dev == read.st_dev && written.st_ino == read.st_ino)
        return gtally_refuse("-o %s would overwrite the input %s: name another file", output,
                             input);
    return GTALLY_EXIT_OK;
}
