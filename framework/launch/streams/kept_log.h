/* Holds back a context's warnings for a while, so that they can become notes of a run. */
#ifndef GTALLY_LAUNCH_STREAMS_KEPT_LOG_H
#define GTALLY_LAUNCH_STREAMS_KEPT_LOG_H

#include "util/array.h"

#include <gputally/context.h>
#include <pthread.h>

/* Starts zeroed, and must not move. */
typedef struct gtally_kept_log {
    gtally_context *context; /* NULL except between begin and end */
    gtally_log_callback usual_log;
    void *usual_user_data;
    pthread_mutex_t lock;
    GTALLY_ARRAY(char *) messages; /* read them after the end */
} gtally_kept_log;

/* No other thread may log during these two. Each does nothing the second time. */
void gtally_kept_log_begin(gtally_kept_log *log, gtally_context *context);
void gtally_kept_log_end(gtally_kept_log *log);

void gtally_kept_log_release(gtally_kept_log *log);

/* Between begin and end, on any thread: how many it has, and emptying those of a range. */
size_t gtally_kept_log_count(gtally_kept_log *log);
void gtally_kept_log_drop(gtally_kept_log *log, size_t first, size_t end);

#endif
