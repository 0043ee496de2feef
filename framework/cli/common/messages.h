/* Lines for people, on stderr. Control characters in them are never passed to the terminal. */
#ifndef GTALLY_CLI_COMMON_MESSAGES_H
#define GTALLY_CLI_COMMON_MESSAGES_H

#include <gputally/abi/status.h>

/* Prints "gputally: ", the text and a newline. */
void gtally_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

void gtally_say_line(const char *line);

/* Says it and yields `exit_status`. A macro, so that static analysis sees the status. */
#define gtally_complain(exit_status, ...) (gtally_say(__VA_ARGS__), (exit_status))

/* 0 for GTALLY_OK; otherwise says the error and gives GTALLY_EXIT_USAGE. */
int gtally_exit_for(gtally_status status, const gtally_error *error);

#endif
