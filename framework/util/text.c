#include "util/text.h"

#include <errno.h>
#include <jansson.h>
#include <locale.h>
#include <stdlib.h>

bool gtally_is_utf8(const char *text)
{
    errno = 0;
    json_t *string = json_string(text);
    const bool is_valid = string || errno == ENOMEM; /* it checks before it allocates */
    json_decref(string);
    return is_valid;
}

double gtally_read_number(const char *text, const char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* built in, so it cannot fail */
    const double number = strtod_l(text, (char **)end, plain);
    freelocale(plain);
    return number;
}
