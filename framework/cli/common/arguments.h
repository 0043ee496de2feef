/* Parsing a subcommand's arguments with argp.
 *
 * Options that several commands share are argp children, declared beside this file. A command
 * lists them in its `children` and, on ARGP_KEY_INIT, points `state->child_inputs[i]` at a zeroed
 * struct for each. Long-only keys start at GTALLY_FIRST_LONG_KEY in every parser. */
#ifndef GTALLY_CLI_COMMON_ARGUMENTS_H
#define GTALLY_CLI_COMMON_ARGUMENTS_H

#include <argp.h>
#include <gputally/abi/status.h>

enum { GTALLY_FIRST_LONG_KEY = 0x100 };

/* Arguments reach the parser in the order given. Exits after --help, on bad usage with
 * GTALLY_EXIT_USAGE, and after running the command elsewhere for --remote (see remote.h). */
void gtally_parse_arguments(const struct argp *parser, int argc, char **argv, void *input);

/* For parsers: says what is wrong, points to --help, and exits with GTALLY_EXIT_USAGE. */
_Noreturn void gtally_refuse_usage(const struct argp_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Refuses `option` with the error's message unless `status` is GTALLY_OK. */
void gtally_require_option(const struct argp_state *state, const char *option, gtally_status status,
                           const gtally_error *error);

/* The whole number that `text` is, or else the option is refused. */
uint32_t gtally_require_count(const struct argp_state *state, const char *option, const char *text,
                              uint32_t least, uint32_t most);

#endif
