/* Programs' labels and names are any bytes; a run's text, and all JSON, is UTF-8. Any thread. */
#ifndef GTALLY_UTIL_UTF8_H
#define GTALLY_UTIL_UTF8_H

#include <stdbool.h>

bool gtally_is_utf8(const char *text);

/* A copy with U+FFFD for each byte that starts no character. The caller frees it; NULL when memory
 * runs out. */
char *gtally_utf8_repair(const char *text);

#endif
