/* Programs' labels and names are any bytes; a run's text, and all JSON, is UTF-8. Any thread. */
#ifndef GTALLY_UTIL_UTF8_H
#define GTALLY_UTIL_UTF8_H

#include <stdbool.h>
#include <stddef.h>

bool gtally_is_utf8(const char *text);

/* A copy with U+FFFD for each byte that starts no character. The caller frees it; NULL when memory
 * runs out. */
char *gtally_utf8_repair(const char *text);

/* The text's length, but at most `most` and then not within a character. */
size_t gtally_utf8_fit(const char *text, size_t most);

/* Copies as many whole characters as fit, and a NUL. */
void gtally_utf8_copy(char *to, size_t bytes, const char *text);

static inline bool gtally_utf8_continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

#endif
