/* A process's records of calls, from when they end until a collector writes them. Adding one never
 * waits for the file, and the memory is fixed. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_CALLS_LOG_H
#define GTALLY_VULKAN_PROFILER_LAYER_CALLS_LOG_H

#include "records/calls.h"
#include "records/writer.h"

#include <pthread.h>

enum { GTALLY_CALLS_IN_PAGE = 16 << 10 };

typedef struct gtally_call_page {
    size_t count;
    gtally_call_record surplus[GTALLY_CALL_TYPE_COUNT]; /* the sums of those that found no room */
    gtally_call_record records[GTALLY_CALLS_IN_PAGE];
} gtally_call_page;

/* Zeroed and with its lock made, it is empty. One page is filled while the other is written. */
typedef struct gtally_call_log {
    pthread_mutex_t lock; /* comes after every other */
    unsigned filling;
    gtally_call_page pages[2];
} gtally_call_log;

/* Any thread. */
void gtally_call_log_add(gtally_call_log *log, const gtally_call_record *call);

/* For the thread that has the writer. */
void gtally_call_log_write(gtally_call_log *log, gtally_record_writer *writer);

#endif
