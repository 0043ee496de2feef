/* What a command tells whoever started it: lines for people, its status, and its exit status.
 *
 * Lines go to stderr, with no control characters. Under an agent they go to it as messages instead
 * (remote/channel.h), since the measured program shares stderr. Any thread may say a line. */
#ifndef GTALLY_CLI_COMMON_MESSAGES_H
#define GTALLY_CLI_COMMON_MESSAGES_H

#include "run/run.h"

enum {
    GTALLY_EXIT_OK = 0,
    GTALLY_EXIT_REGRESSION = 1, /* or any other check that failed */
    GTALLY_EXIT_USAGE = 2,      /* bad usage or input */
    GTALLY_EXIT_INCONCLUSIVE = 3,
    GTALLY_EXIT_MEASURING = 125,
    GTALLY_EXIT_CANNOT_RUN = 126,
    GTALLY_EXIT_NOT_FOUND = 127,
    GTALLY_EXIT_SIGNAL_BASE = 128
};

/* Takes an agent's descriptor, if there is one, and hides it and its variable from all that we
 * start. Call it before anything else. */
void gtally_messages_open(void);

/* Prints "gputally: ", the text and a newline. */
void gtally_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
void gtally_say_line(const char *text);
void gtally_say_warning(const char *text);

/* For the line that names the file in which a failed command has kept what finished. */
void gtally_say_kept(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A line for each. Call it after any report of the run, which may add some. */
void gtally_say_notes(const gtally_run *run);

/* The status and message that the analysis API returns if the exit status is not 0. The first call
 * decides, since later failures follow from it. It prints nothing. */
void gtally_set_result(gtally_status status, const char *message);

/* Says it, sets it as the result, and yields `exit_status`. Macros, so that static analysis sees
 * that. */
#define gtally_complain(status, exit_status, ...) \
    (gtally_say_failure((status), (exit_status), __VA_ARGS__), (exit_status))
#define gtally_refuse(...) gtally_complain(GTALLY_ERROR_INPUT, GTALLY_EXIT_USAGE, __VA_ARGS__)

void gtally_say_failure(gtally_status status, int exit_status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* 0 for GTALLY_OK; otherwise complains of the error and gives GTALLY_EXIT_USAGE. */
int gtally_exit_for(gtally_status status, const gtally_error *error);

#endif
