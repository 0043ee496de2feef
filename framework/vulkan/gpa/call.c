#include "vulkan/gpa/call.h"

#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

_Thread_local gpa_call gpa_this_call;

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static gpa_log_callback error_callback;

gpa_status gpa_RegisterLoggingCallback(uint32_t types, gpa_log_callback callback)
{
    if (types && !callback)
        return GPA_FAIL_NULL();
    error_callback = types & GPA_LOG_ERROR ? callback : NULL;
    return GPA_OK;
}

static void log_error(const char *origin, const char *message)
{
    if (!error_callback)
        return;
    char line[sizeof(gtally_error) + 64];
    snprintf(line, sizeof line, "%s: %s", origin, message);
    /* RenderDoc uses the line as a printf format. */
    for (char *percent = line; (percent = strchr(percent, '%'));)
        *percent = '?';
    error_callback(GPA_LOG_ERROR, line);
}

/* A warning says why values will be missing, and clients mostly listen to errors alone. The host
 * library's errors are logged as those of the call. */
void gpa_log_warning(void *unused, gtally_log_level level, const char *message)
{
    (void)unused;
    if (level == GTALLY_LOG_WARNING)
        log_error("gputally", message);
}

bool gpa_enter(gpa_version version)
{
    if (pthread_mutex_lock(&lock) != 0)
        return false;
    gpa_this_call.version = version;
    GPA_ERROR->message[0] = '\0';
    return true;
}

gpa_status gpa_leave(const char *function, gpa_status status)
{
    if (status < GPA_OK && GPA_ERROR->message[0])
        log_error(function, GPA_ERROR->message);
    pthread_mutex_unlock(&lock);
    return status;
}

bool gpa_keep_waiting(gpa_status *status, uint64_t *start_ns)
{
    static const uint64_t longest_wait_ns = 5000 * GTALLY_NS_PER_MS;
    static const struct timespec moment = {.tv_nsec = 200000};
    if (*status != GPA_NOT_READY)
        return false;
    const uint64_t now_ns = gtally_monotonic_ns();
    *start_ns = *start_ns ? *start_ns : now_ns;
    if (now_ns - *start_ns > longest_wait_ns) {
        *status = GPA_FAIL(GPA_TIMEOUT, "the GPU has not finished in 5 s; check that each of the "
                                        "session's command buffers was submitted");
        return false;
    }
    pthread_mutex_unlock(&lock);
    nanosleep(&moment, NULL);
    pthread_mutex_lock(&lock);
    return true;
}
