#include "vulkan/frame_profiler/guard.h"

#include "core/context/binding.h"
#include "util/error.h"

#include <pthread.h>

gtally_side gtally_profiler_sides;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_handlers = PTHREAD_ONCE_INIT;
static const gtally_context *log_context;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

/* Otherwise a child could inherit the lock from a thread that it does not have. */
static void hold_lock_across_forks(void)
{
    pthread_atfork(take_lock, gtally_profiler_unlock, gtally_profiler_unlock);
}

void gtally_profiler_lock(void)
{
    pthread_once(&fork_handlers, hold_lock_across_forks);
    take_lock();
}

void gtally_profiler_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void gtally_profiler_log_to(const gtally_context *context)
{
    log_context = context;
}

void gtally_profiler_warn(const char *message)
{
    if (log_context)
        gtally_log(log_context, GTALLY_LOG_WARNING, "%s", message);
}

void gtally_profiler_warn_once(bool *warned, const char *message)
{
    if (!*warned)
        gtally_profiler_warn(message);
    *warned = true;
}

gtally_status gtally_profiler_report(const char *call, gtally_status status, const char *problem,
                                     gtally_error *error)
{
    if (status >= GTALLY_OK)
        return status;
    gtally_profiler_lock();
    if (log_context)
        gtally_log(log_context, GTALLY_LOG_ERROR, "%s: %s", call, problem);
    gtally_profiler_unlock();
    return GTALLY_FAIL(error, status, "%s: %s", call, problem);
}
