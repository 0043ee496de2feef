#include "cli/common/output.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "util/array.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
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

static const char *volatile open_draft;

static void remove_draft_and_end(int number)
{
    if (open_draft)
        unlink(open_draft);
    raise(number);
}

/* A command that handles or ignores one of these goes on to close its output. */
static void remove_draft_on_signals(const char *path)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
    const struct sigaction removal = {.sa_handler = remove_draft_and_end, .sa_flags = SA_RESETHAND};
    open_draft = path;
    for (size_t i = 0; i < GTALLY_COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(numbers[i], &removal, NULL);
    }
}

static gtally_status open_live(gtally_output *output, gtally_error *error)
{
    gtally_destination destination;
    const gtally_status status = gtally_find_destination(output->path, &destination, error);
    if (status != GTALLY_OK)
        return status;
    const int descriptor = gtally_open_destination(&destination);
    output->file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    return output->file ? GTALLY_OK : gtally_fail_write(output->path, error);
}

static gtally_status open_drafted(gtally_output *output, gtally_error *error)
{
    const gtally_status status = gtally_output_file_open(&output->written, output->path, error);
    output->file = output->written.draft;
    output->written.updates_hard_links = true;
    if (status == GTALLY_OK)
        remove_draft_on_signals(output->written.draft_path);
    return status;
}

int gtally_output_open(gtally_output *output)
{
    if (!output->path) {
        output->file = stdout;
        return GTALLY_EXIT_OK;
    }
    gtally_error error;
    return gtally_exit_for((output->is_live ? open_live : open_drafted)(output, &error), &error);
}

static int close_drafted(gtally_output_file *file, int exit_status)
{
    gtally_error error;
    gtally_status status = GTALLY_OK;
    fflush(stdout); /* The file may be the same stream, and what was printed comes first. */
    if (exit_status != GTALLY_EXIT_USAGE && exit_status < GTALLY_EXIT_SIGNAL_BASE)
        status = gtally_output_file_commit(file, &error);
    gtally_output_file_close(file);
    open_draft = NULL;
    const int own_status = gtally_exit_for(status, &error);
    return exit_status ? exit_status : own_status;
}

int gtally_output_close(gtally_output *output, int exit_status)
{
    FILE *file = output->file;
    if (!file)
        return exit_status;
    output->file = NULL;
    if (file == output->written.draft)
        return close_drafted(&output->written, exit_status);
    const bool failed_before = ferror(file);
    const int failed_now = file == stdout ? fflush(file) : fclose(file);
    if (exit_status == GTALLY_EXIT_OK && (failed_before || failed_now))
        return gtally_refuse_output(output->path, errno ? errno : EIO);
    return exit_status;
}
