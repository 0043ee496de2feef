#include "launch/streams/kept_log.h"

#include "core/context/context_state.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MESSAGES = 64 };

static void keep(void *user_data, gtally_log_level level, const char *message)
{
    gtally_kept_log *log = user_data;
    char *copy = level <= GTALLY_LOG_WARNING ? strdup(message) : NULL;
    pthread_mutex_lock(&log->lock);
    const bool kept =
        copy && log->messages.count < MOST_MESSAGES && GTALLY_APPEND(&log->messages, copy);
    pthread_mutex_unlock(&log->lock);
    if (kept)
        return;
    free(copy);
    if (log->usual_log)
        log->usual_log(log->usual_user_data, level, message);
}

void gtally_kept_log_begin(gtally_kept_log *log, gtally_context *context)
{
    if (log->context)
        return;
    pthread_mutex_init(&log->lock, NULL);
    log->context = context;
    log->usual_log = context->log;
    log->usual_user_data = context->log_user_data;
    context->log = keep;
    context->log_user_data = log;
}

void gtally_kept_log_end(gtally_kept_log *log)
{
    if (!log->context)
        return;
    log->context->log = log->usual_log;
    log->context->log_user_data = log->usual_user_data;
    log->context = NULL;
    pthread_mutex_destroy(&log->lock);
}

void gtally_kept_log_release(gtally_kept_log *log)
{
    for (size_t i = 0; i < log->messages.count; i++)
        free(log->messages.items[i]);
    free(log->messages.items);
}

size_t gtally_kept_log_count(gtally_kept_log *log)
{
    pthread_mutex_lock(&log->lock);
    const size_t count = log->messages.count;
    pthread_mutex_unlock(&log->lock);
    return count;
}

void gtally_kept_log_drop(gtally_kept_log *log, size_t first, size_t end)
{
    pthread_mutex_lock(&log->lock);
    for (size_t i = first; i < end; i++)
        log->messages.items[i][0] = '\0';
    pthread_mutex_unlock(&log->lock);
}
