/* Filling in a gtally_error: how a library, which never prints, gives the cause of a failure.
 * GTALLY_FAIL comes from the plugins' helpers; this adds what only the host needs. */
#ifndef GTALLY_UTIL_ERROR_H
#define GTALLY_UTIL_ERROR_H

#include <gputally/abi/helpers.h>

/* Puts "PATH:LINE: " before the message. */
void gtally_error_locate(gtally_error *error, const char *path, uint32_t line);

#endif
