/* The checksum of a run file's bytes. It lies in fields of SQLite's header that may have any value,
 * so the file stays an ordinary database; docs/run-format.md has the layout. Any thread. */
#ifndef GTALLY_RUN_STORE_CHECKSUM_H
#define GTALLY_RUN_STORE_CHECKSUM_H

#include <stdbool.h>

typedef enum gtally_checksum_finding {
    GTALLY_CHECKSUM_UNREADABLE, /* errno says why */
    GTALLY_CHECKSUM_ABSENT,
    GTALLY_CHECKSUM_RIGHT,
    GTALLY_CHECKSUM_WRONG,
    GTALLY_CHECKSUM_OUTDATED /* SQLite has written to the file since */
} gtally_checksum_finding;

/* Call it after the last commit. False, with errno set, if it cannot. */
bool gtally_write_checksum(int file);

gtally_checksum_finding gtally_verify_checksum(int file);

#endif
