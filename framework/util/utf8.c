#include "util/utf8.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\ufffd"

/* jansson judges, since the text ends up there. utf8proc's archive is one object with 330 KiB of
 * tables, which would double the layer. */
bool gtally_is_utf8(const char *text)
{
    json_error_t problem = {0}; /* running out of memory sets no code */
    json_t *string = json_pack_ex(&problem, 0, "s", text);
    const bool is_valid = string || json_error_code(&problem) != json_error_invalid_utf8;
    json_decref(string);
    return is_valid;
}

/* 0 if no character starts there. */
static size_t character_bytes(const char *text)
{
    enum { LONGEST = 4 };
    char start[LONGEST + 1] = "";
    for (size_t i = 0; i < LONGEST && text[i]; i++) {
        start[i] = text[i];
        if (gtally_is_utf8(start))
            return i + 1;
    }
    return 0;
}

char *gtally_utf8_repair(const char *text)
{
    if (gtally_is_utf8(text))
        return strdup(text);
    char *copy = calloc(strlen(text) + 1, strlen(REPLACEMENT));
    for (char *end = copy; copy && *text;) {
        const size_t bytes = character_bytes(text);
        end = bytes ? mempcpy(end, text, bytes) : stpcpy(end, REPLACEMENT);
        text += bytes ? bytes : 1;
    }
    return copy;
}

size_t gtally_utf8_fit(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    while (length && gtally_utf8_continues(text[length]))
        length--;
    return length;
}

void gtally_utf8_copy(char *to, size_t bytes, const char *text)
{
    *(char *)mempcpy(to, text, gtally_utf8_fit(text, bytes - 1)) = '\0';
}
