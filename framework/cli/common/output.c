#include "cli/common/output.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_FORMAT = GTALLY_FIRST_LONG_KEY };

static const char *const *formats_of(const gtally_output *output)
{
    static const char *const row_formats[] = {"table", "csv", "json", NULL};
    return output->formats ? output->formats : row_formats;
}

static void list_formats(const gtally_output *output, char *text, size_t size)
{
    size_t length = 0;
    for (const char *const *format = formats_of(output); *format && length < size; format++) {
        const char *separator = length == 0 ? "" : format[1] ? ", " : " or ";
        length += (size_t)snprintf(text + length, size - length, "%s%s", separator, *format);
    }
}

static const char *choose_format(const struct argp_state *state, const char *name)
{
    for (const char *const *format = formats_of(state->input); *format; format++) {
        if (strcasecmp(name, *format) == 0)
            return *format;
    }
    char known[256];
    list_formats(state->input, known, sizeof known);
    gtally_refuse_usage(state, "--format: '%s' is no format of this command: use %s", name, known);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_output *output = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        output->format = formats_of(output)[0];
        return 0;
    case KEY_FORMAT:
        output->format = choose_format(state, value);
        return 0;
    case 'o':
        output->path = strcmp(value, "-") == 0 ? NULL : value;
        gtally_remote_writes(output->path);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static char *describe_option(int key, const char *text, void *input)
{
    if (key != KEY_FORMAT || !input)
        return (char *)text;
    char known[256];
    list_formats(input, known, sizeof known);
    return strdup(known);
}

const struct argp gtally_output_argp = {
    .options =
        (const struct argp_option[]){
            {"format", KEY_FORMAT, "FORMAT", 0, "How to print the results", 0},
            {"output", 'o', "FILE", 0, "Write the results to FILE, not to stdout", 0},
            {0},
        },
    .parser = parse_option,
    .help_filter = describe_option,
};

int gtally_output_open(gtally_output *output)
{
    struct stat existing;
    output->is_draft = output->whole_or_nothing && output->path &&
                       stat(output->path, &existing) == 0 && existing.st_size > 0;
    if (output->is_draft)
        output->file = tmpfile();
    else
        output->file = output->path ? fopen(output->path, "we") : stdout;
    return output->file ? GTALLY_EXIT_OK : gtally_refuse_output(output->path, errno);
}

/* Copying, unlike renaming, keeps the file's owner, mode and links. The room is claimed first, so
 * that a full disk leaves the file as it was. */
static bool copy_draft(FILE *draft, const char *path)
{
    const off_t bytes = fflush(draft) == 0 ? ftello(draft) : -1;
    const int file = bytes < 0 ? -1 : open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool ok = fallocate(file, FALLOC_FL_KEEP_SIZE, 0, bytes) == 0 || errno != ENOSPC;
    for (off_t done = 0; ok && done < bytes;)
        ok = sendfile(file, fileno(draft), &done, (size_t)(bytes - done)) > 0;
    ok = ok && ftruncate(file, bytes) == 0;
    return close(file) == 0 && ok;
}

int gtally_output_close(gtally_output *output, int exit_status)
{
    FILE *file = output->file;
    if (!file)
        return exit_status;
    output->file = NULL;
    const bool failed_before = ferror(file) || (output->is_draft && exit_status == GTALLY_EXIT_OK &&
                                                !copy_draft(file, output->path));
    const int failed_now = file == stdout ? fflush(file) : fclose(file);
    if (exit_status == GTALLY_EXIT_OK && (failed_before || failed_now))
        return gtally_refuse_output(output->path, errno ? errno : EIO);
    return exit_status;
}
