/* A child's environment, built apart from our own, which drivers and other threads may be reading.
 */
#ifndef GTALLY_UTIL_ENVIRONMENT_H
#define GTALLY_UTIL_ENVIRONMENT_H

#include "util/array.h"

/* Zeroed, it is empty. A failed allocation is remembered, so that a series of calls needs one
 * check. */
typedef struct gtally_environment {
    GTALLY_ARRAY(char *) entries; /* "NAME=value", with NULL after the last once there is one */
    bool out_of_memory;
} gtally_environment;

/* Appends copies of "NAME=value" strings, up to a NULL. */
void gtally_environment_copy(gtally_environment *environment, char *const *entries);

/* The same, in place of any variables of those names. A bare "NAME" only removes one. */
void gtally_environment_put(gtally_environment *environment, const char *const *entries);

void gtally_environment_set(gtally_environment *environment, const char *name, const char *format,
                            ...) __attribute__((format(printf, 3, 4)));
void gtally_environment_unset(gtally_environment *environment, const char *name);

/* Puts `item` at the front of a variable that is a list, unless it is there already. */
void gtally_environment_prepend(gtally_environment *environment, const char *name, const char *item,
                                char separator);

/* NULL if it is not set. Valid until that variable changes. */
const char *gtally_environment_get(const gtally_environment *environment, const char *name);

void gtally_environment_release(gtally_environment *environment);

#endif
