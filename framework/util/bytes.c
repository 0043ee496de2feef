#include "util/bytes.h"

#include <errno.h>
#include <unistd.h>

gtally_status gtally_read_to_end(int descriptor, size_t most_bytes, gtally_bytes *bytes)
{
    enum { STEP_BYTES = 8192 };
    for (bytes->count = 0; bytes->count <= most_bytes;) {
        if (!GTALLY_RESERVE(bytes, STEP_BYTES))
            return GTALLY_ERROR_MEMORY;
        const ssize_t got = TEMP_FAILURE_RETRY(
            read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count));
        if (got <= 0)
            return got ? GTALLY_ERROR_IO : GTALLY_OK;
        bytes->count += (size_t)got;
    }
    return GTALLY_ERROR_LIMIT;
}
