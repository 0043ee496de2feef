#include "report/html/base64.h"

#include <resolv.h>

enum { GROUPS = 1024 }; /* of 3 bytes, so that only the last piece is padded */

void gtally_put_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    char text[4 * GROUPS + 1];
    for (size_t at = 0; at < size; at += 3 * GROUPS) {
        b64_ntop(bytes + at, size - at < 3 * GROUPS ? size - at : 3 * GROUPS, text, sizeof text);
        fputs(text, out);
    }
}
