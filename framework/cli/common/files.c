#include "cli/common/files.h"

#include "cli/common/messages.h"
#include "util/destination.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int gtally_refuse_output(const char *path, int cause)
{
    return gtally_complain(GTALLY_ERROR_IO, GTALLY_EXIT_USAGE, "cannot write %s: %s",
                           path ? path : "to stdout", strerror(cause));
}

int gtally_check_writable(const char *path)
{
    gtally_destination destination;
    gtally_error error;
    if (!path || gtally_find_destination(path, &destination, &error) == GTALLY_OK)
        return GTALLY_EXIT_OK;
    return gtally_refuse("%s", error.message);
}

int gtally_prepare_binary_output(const char **path)
{
    gtally_destination destination;
    gtally_error error;
    if (gtally_find_destination(*path, &destination, &error) != GTALLY_OK)
        return gtally_refuse("%s", error.message);
    if (!destination.is_stream)
        return GTALLY_EXIT_OK;
    /* It stays open, so that a pipe's reader waits for us and learns of a failure. */
    const int stream = gtally_open_destination(&destination);
    if (stream < 0)
        return gtally_refuse_output(*path, errno);
    if (isatty(stream))
        return gtally_refuse("%s is a terminal, and the output is no text: name a file", *path);
    if (destination.descriptor == STDOUT_FILENO) {
        static char moved[32];
        snprintf(moved, sizeof moved, "/dev/fd/%d", stream);
        *path = moved;
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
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
