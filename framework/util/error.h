/* Filling in a gtally_error: how a library, which never prints, gives the cause of a failure. */
#ifndef GTALLY_UTIL_ERROR_H
#define GTALLY_UTIL_ERROR_H

#include <gputally/abi/status.h>

/* `error` may be NULL. The arguments may include its present message, to add context to it. */
void gtally_error_format(gtally_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts "PATH:LINE: " before the message. */
void gtally_error_locate(gtally_error *error, const char *path, uint32_t line);

/* Sets the message and yields `status`. A macro, so that static analysis sees the status. */
#define GTALLY_FAIL(error, status, ...) (gtally_error_format((error), __VA_ARGS__), (status))

#define GTALLY_FAIL_MEMORY(error) GTALLY_FAIL((error), GTALLY_ERROR_MEMORY, "out of memory")

#endif
