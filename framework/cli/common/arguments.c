#include "cli/common/arguments.h"

#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "print/printer.h"
#include "records/settings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_REMOTE = GTALLY_FIRST_LONG_KEY };

typedef struct common_options {
    void *own; /* the command's input */
    const char *host;
    FILE *errors; /* the real stderr */
} common_options;

static error_t parse_common(int key, char *value, struct argp_state *state)
{
    common_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = options->own;
        state->err_stream = options->errors;
        return 0;
    case KEY_REMOTE:
        if (options->host || !*value)
            gtally_refuse_usage(state, "--remote takes one host, as ssh names it");
        options->host = value;
        return 0;
    case 'h':
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static ssize_t write_harmlessly(void *out, const char *bytes, size_t count)
{
    const bool ends_line = count && bytes[count - 1] == '\n';
    char *text = strndup(bytes, count - ends_line);
    gtally_print_text(out, text ? text : "");
    fputs(ends_line ? "\n" : "", out);
    free(text);
    return (ssize_t)count;
}

/* getopt prints an unknown option to stderr as it is, control characters and all. */
static error_t parse_harmlessly(const struct argp *parser, int argc, char **argv,
                                common_options *options)
{
    options->errors = stderr;
    FILE *filter = fopencookie(stderr, "w", (cookie_io_functions_t){.write = write_harmlessly});
    if (!filter)
        return ENOMEM;
    setbuf(filter, NULL);
    stderr = filter;
    const error_t failure = argp_parse(parser, argc, argv, ARGP_IN_ORDER, NULL, options);
    stderr = options->errors;
    fclose(filter);
    return failure;
}

void gtally_parse_arguments(const struct argp *parser, int argc, char **argv, void *input)
{
    static const struct argp_option options[] = {
        {"remote", KEY_REMOTE, "HOST", 0, "Run on that machine, through ssh", -1},
        {.key = 'h', .flags = OPTION_HIDDEN},
        {0},
    };
    common_options common = {.own = input};
    const struct argp_child children[] = {{.argp = parser}, {0}};
    const struct argp root = {.options = options, .parser = parse_common, .children = children};

    argp_err_exit_status = GTALLY_EXIT_USAGE;
    const error_t failure = parse_harmlessly(&root, argc, argv, &common);
    if (failure)
        exit(gtally_refuse("cannot read the options: %s", strerror(failure)));
    if (common.host)
        exit(gtally_remote_run(common.host, argc, argv));
}

void gtally_refuse_usage(const struct argp_state *state, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gtally_say_failure(GTALLY_ERROR_INPUT, GTALLY_EXIT_USAGE, "%s", text);
    argp_state_help(state, state->err_stream, ARGP_HELP_SEE);
    exit(GTALLY_EXIT_USAGE);
}

void gtally_require_option(const struct argp_state *state, const char *option, gtally_status status,
                           const gtally_error *error)
{
    if (status != GTALLY_OK)
        gtally_refuse_usage(state, "%s: %s", option, error->message);
}

uint32_t gtally_require_count(const struct argp_state *state, const char *option, const char *text,
                              uint32_t least, uint32_t most)
{
    uint32_t count = 0;
    gtally_error error;
    gtally_require_option(state, option, gtally_parse_count(text, least, most, &count, &error),
                          &error);
    return count;
}
