/* Reading the whole of a file or a pipe. */
#ifndef GTALLY_UTIL_BYTES_H
#define GTALLY_UTIL_BYTES_H

#include "util/array.h"

#include <gputally/abi/status.h>

typedef GTALLY_ARRAY(char) gtally_bytes;

/* Replaces `bytes` with the rest of the file, and leaves room for one more. It fails with
 * GTALLY_ERROR_MEMORY, GTALLY_ERROR_LIMIT past `most_bytes`, or GTALLY_ERROR_IO and errno. */
gtally_status gtally_read_to_end(int descriptor, size_t most_bytes, gtally_bytes *bytes);

#endif
