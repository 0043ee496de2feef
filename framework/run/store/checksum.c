#include "run/store/checksum.h"

#include "run/store/header.h"
#include "run/store/schema.h"

#include <endian.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* The change counter of a file with a checksum. SQLite raises it, and its copy, with each
 * transaction; damage to one byte leaves one of the two as it was. */
#define MARK ((uint32_t)GTALLY_RUN_APPLICATION_ID)

static bool read_header(int file, gtally_database_header *header)
{
    *header = (gtally_database_header){0};
    return pread(file, header, sizeof *header, 0) >= 0;
}

static bool compute(int file, gtally_database_header header, uint32_t *checksum)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    header.schema_cookie = 0;
    XXH3_64bits_update(&state, &header, sizeof header);
    char block[1 << 16];
    ssize_t got;
    for (off_t done = sizeof header; (got = pread(file, block, sizeof block, done)) > 0;
         done += got)
        XXH3_64bits_update(&state, block, (size_t)got);
    *checksum = htobe32((uint32_t)XXH3_64bits_digest(&state));
    return got == 0;
}

bool gtally_write_checksum(int file)
{
    gtally_database_header header;
    if (!read_header(file, &header))
        return false;
    header.change_counter = header.version_valid_for = htobe32(MARK);
    return compute(file, header, &header.schema_cookie) &&
           pwrite(file, &header, sizeof header, 0) == sizeof header;
}

gtally_checksum_finding gtally_verify_checksum(int file)
{
    gtally_database_header header;
    if (!read_header(file, &header))
        return GTALLY_CHECKSUM_UNREADABLE;
    const uint32_t changes = be32toh(header.change_counter);
    if (changes != MARK && be32toh(header.version_valid_for) != MARK)
        return changes > MARK ? GTALLY_CHECKSUM_OUTDATED : GTALLY_CHECKSUM_ABSENT;
    uint32_t checksum;
    if (!compute(file, header, &checksum))
        return GTALLY_CHECKSUM_UNREADABLE;
    return checksum == header.schema_cookie ? GTALLY_CHECKSUM_RIGHT : GTALLY_CHECKSUM_WRONG;
}
