#include "util/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xfffd, REPLACEMENT_BYTES = 3, LONGEST_CHARACTER = 4 };

int32_t gtally_utf8_next(const char **text)
{
    int32_t character = 0;
    const utf8proc_ssize_t bytes = utf8proc_iterate(
        (const uint8_t *)*text, (utf8proc_ssize_t)strnlen(*text, LONGEST_CHARACTER), &character);
    *text += bytes > 0 ? bytes : 1;
    return bytes > 0 ? character : REPLACEMENT;
}

char *gtally_utf8_repair(const char *text)
{
    char *copy = malloc(strlen(text) * REPLACEMENT_BYTES + 1);
    if (!copy)
        return NULL;
    char *end = copy;
    while (*text)
        end += utf8proc_encode_char(gtally_utf8_next(&text), (uint8_t *)end);
    *end = '\0';
    return copy;
}
