/* The record of the time that the program spent in a Vulkan call. format.h has the file's rules. */
#ifndef GTALLY_RECORDS_CALLS_H
#define GTALLY_RECORDS_CALLS_H

#include "records/format.h"

typedef struct gtally_call_record {
    gtally_record head;
    uint32_t type;
    uint32_t thread;
    uint64_t start_ns;
    uint64_t end_ns;
} gtally_call_record;

#endif
