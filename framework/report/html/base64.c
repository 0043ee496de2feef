#include "report/html/base64.h"

#include <resolv.h>
#include <stdlib.h>
#include <zlib.h>

enum { GROUPS = 1024 }; /* of 3 bytes, so that only the last piece is padded */

void gtally_put_base64(FILE *out, const unsigned char *bytes, size_t size)
{
    char text[4 * GROUPS + 1];
    for (size_t at = 0; at < size; at += 3 * GROUPS) {
        b64_ntop(bytes + at, size - at < 3 * GROUPS ? size - at : 3 * GROUPS, text, sizeof text);
        fputs(text, out);
    }
}

bool gtally_put_deflated(FILE *out, const void *bytes, size_t size)
{
    uLongf packed_size = compressBound(size);
    unsigned char *packed = malloc(packed_size);
    const bool done = packed && compress2(packed, &packed_size, bytes, size, Z_BEST_SPEED) == Z_OK;
    if (done)
        gtally_put_base64(out, packed, packed_size);
    free(packed);
    return done;
}
