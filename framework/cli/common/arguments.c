#include "cli/common/arguments.h"

#include "cli/commands.h"
#include "cli/common/messages.h"
#include "core/records/settings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static error_t parse_common(int key, char *value, struct argp_state *state)
{
    (void)value;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = state->input;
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
    static const struct argp_option options[] = {{.key = 'h', .flags = OPTION_HIDDEN}, {0}};
    const struct argp_child children[] = {{.argp = parser}, {0}};
    const struct argp root = {.options = options, .parser = parse_common, .children = children};

    argp_err_exit_status = GTALLY_EXIT_USAGE;
    const error_t failure = argp_parse(&root, argc, argv, ARGP_IN_ORDER, NULL, input);
    if (failure)
        exit(gtally_complain(GTALLY_EXIT_USAGE, "cannot read the options: %s", strerror(failure)));
}

void gtally_refuse_usage(const struct argp_state *state, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gtally_say("%s", text);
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
