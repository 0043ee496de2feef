#include "cli/common/files.h"

#include "cli/common/messages.h"
#include "records/zones.h"
#include "util/array.h"
#include "util/destination.h"
#include "util/error.h"
#include "util/paths.h"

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

static char moved_stdout[32];

const char *gtally_output_name(const char *path)
{
    return strcmp(path, moved_stdout) == 0 ? "stdout" : path;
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
        snprintf(moved_stdout, sizeof moved_stdout, "/dev/fd/%d", stream);
        *path = moved_stdout;
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return GTALLY_EXIT_OK;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static gtally_status refuse_if_same(void *output, const char *input, gtally_error *error)
{
    if (!is_same_file(output, input))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "-o %s would overwrite the input %s: name another file", (char *)output,
                       input);
}

int gtally_check_distinct(const char *output, const char *input)
{
    static const char *const records[] = {GTALLY_RECORDS_SUFFIX, GTALLY_ZONES_SUFFIX};
    if (!output || !input)
        return GTALLY_EXIT_OK;
    gtally_error error;
    bool is_input = refuse_if_same((char *)output, input, &error) != GTALLY_OK;
    for (size_t i = 0; !is_input && i < GTALLY_COUNT_OF(records); i++)
        is_input = gtally_visit_folder(input, records[i], refuse_if_same, (char *)output, &error) ==
                   GTALLY_ERROR_INPUT;
    return is_input ? gtally_refuse("%s", error.message) : GTALLY_EXIT_OK;
}
