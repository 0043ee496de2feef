#include "shader/json.h"

#include <stdlib.h>
#include <string.h>

json_t *gtally_json_any_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (!plain)
        return string;
    for (char *byte = plain; *byte; byte++)
        *byte = *byte & 0x80 ? '?' : *byte;
    string = json_string(plain);
    free(plain);
    return string;
}
