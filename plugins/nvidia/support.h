/* Small things that all of this plugin uses. */
#ifndef NVIDIA_SUPPORT_H
#define NVIDIA_SUPPORT_H

#include <gputally/abi/plugin.h>
#include <gputally/abi/value.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* Sets the message and yields `status`. */
#define FAIL(error, status, ...) (write_message((error), __VA_ARGS__), (status))
#define FAIL_MEMORY(error) FAIL((error), GTALLY_ERROR_MEMORY, "out of memory")

void write_message(gtally_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void warn_user(const gtally_host *host, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

enum { NAME_BYTES = 256 };

/* False if it was cut short. */
bool write_name(char name[NAME_BYTES], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

uint64_t clock_ns(clockid_t clock);

#endif
