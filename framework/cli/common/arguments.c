#include "cli/common/arguments.h"

#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "records/settings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_REMOTE = GTALLY_FIRST_LONG_KEY };

typedef struct common_options {
    void *own; /* the command's input */
    const char *host;
} common_options;

static error_t parse_common(int key, char *value, struct argp_state *state)
{
    common_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = options->own;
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
    const error_t failure = argp_parse(&root, argc, argv, ARGP_IN_ORDER, NULL, &common);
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
    argp_state_help(state, stderr, ARGP_HELP_SEE);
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
