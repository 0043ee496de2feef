/* Programs' labels and names are any bytes; a run's are UTF-8. */
#ifndef GTALLY_UTIL_UTF8_H
#define GTALLY_UTIL_UTF8_H

#include <stdint.h>

/* The character at `*text`, which moves past it. A byte that starts none gives U+FFFD. Not for the
 * final NUL. */
int32_t gtally_utf8_next(const char **text);

/* A copy with U+FFFD for each such byte. The caller frees it; NULL when memory runs out. */
char *gtally_utf8_repair(const char *text);

#endif
