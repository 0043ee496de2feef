/* Reading text that comes from outside. */
#ifndef GTALLY_UTIL_TEXT_H
#define GTALLY_UTIL_TEXT_H

#include <stdbool.h>

/* As strict as the JSON writer, which is where such text ends up. */
bool gtally_is_utf8(const char *text);

/* strtod with '.' for the decimal point, whatever the host's locale. */
double gtally_read_number(const char *text, const char **end);

#endif
