/* The start of a run file: https://sqlite.org/fileformat2.html#the_database_header. Its numbers are
 * big-endian. */
#ifndef GTALLY_RUN_STORE_HEADER_H
#define GTALLY_RUN_STORE_HEADER_H

#include <stdint.h>

typedef struct gtally_database_header {
    char magic[16];
    uint16_t page_bytes; /* 1 stands for 65536 */
    uint8_t before_change_counter[6];
    uint32_t change_counter;
    uint32_t page_count;
    uint8_t before_schema_cookie[8];
    uint32_t schema_cookie;
    uint8_t before_user_version[16];
    uint32_t user_version;
    uint32_t vacuum_mode;
    uint32_t application_id;
    uint8_t reserved[20];
    uint32_t version_valid_for; /* a copy of the change counter */
    uint32_t sqlite_version;
} gtally_database_header;

_Static_assert(sizeof(gtally_database_header) == 100, "the header has no padding");

#endif
