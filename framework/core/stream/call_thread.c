#include "core/stream/call_thread.h"

#include "util/error.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The owner looks at least once a slice, so a much longer gap means that it was stopped. */
#define SLICE_NS (100 * GTALLY_NS_PER_MS)

struct gtally_call_thread {
    pthread_t handle;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    gtally_call *call; /* NULL once it has returned */
    void *user_data;
    bool should_end;
    uint64_t returned_ns;

    uint64_t looked_ns; /* this and the next are the owner's alone */
    uint64_t spent_ns;
};

static void *make_calls(void *user_data)
{
    gtally_call_thread *thread = user_data;
    pthread_mutex_lock(&thread->lock);
    while (!thread->should_end) {
        if (!thread->call) {
            pthread_cond_wait(&thread->changed, &thread->lock);
            continue;
        }
        pthread_mutex_unlock(&thread->lock);
        thread->call(thread->user_data);
        pthread_mutex_lock(&thread->lock);
        thread->call = NULL;
        thread->returned_ns = gtally_monotonic_ns();
        pthread_cond_signal(&thread->changed);
    }
    pthread_mutex_unlock(&thread->lock);
    return NULL;
}

gtally_status gtally_call_thread_create(gtally_call_thread **thread, gtally_error *error)
{
    gtally_call_thread *made = *thread = malloc(sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    *made = (gtally_call_thread){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .changed = PTHREAD_COND_INITIALIZER};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int result = pthread_create(&made->handle, NULL, make_calls, made);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (result == 0)
        return GTALLY_OK;
    free(made);
    *thread = NULL;
    return GTALLY_FAIL(error, GTALLY_ERROR_MEMORY, "cannot start a thread: %s", strerror(result));
}

void gtally_call_thread_destroy(gtally_call_thread *thread)
{
    if (!thread)
        return;
    pthread_mutex_lock(&thread->lock);
    thread->should_end = true;
    pthread_cond_signal(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
    pthread_join(thread->handle, NULL);
    free(thread);
}

void gtally_call_thread_begin(gtally_call_thread *thread, gtally_call *call, void *user_data)
{
    thread->spent_ns = 0;
    thread->looked_ns = gtally_monotonic_ns();
    pthread_mutex_lock(&thread->lock);
    thread->call = call;
    thread->user_data = user_data;
    pthread_cond_signal(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
}

bool gtally_call_thread_await(gtally_call_thread *thread, uint64_t limit_ns)
{
    pthread_mutex_lock(&thread->lock);
    for (;;) {
        const uint64_t now_ns = thread->call ? gtally_monotonic_ns() : thread->returned_ns;
        thread->spent_ns += MIN(now_ns - thread->looked_ns, 2 * SLICE_NS);
        thread->looked_ns = now_ns;
        if (!thread->call || thread->spent_ns >= limit_ns)
            break;
        const uint64_t end_ns = now_ns + MIN(limit_ns - thread->spent_ns, SLICE_NS);
        const struct timespec end = {(time_t)(end_ns / GTALLY_NS_PER_S),
                                     (long)(end_ns % GTALLY_NS_PER_S)};
        pthread_cond_clockwait(&thread->changed, &thread->lock, CLOCK_MONOTONIC, &end);
    }
    const bool has_returned = !thread->call;
    pthread_mutex_unlock(&thread->lock);
    return has_returned;
}

bool gtally_call_thread_run(gtally_call_thread *thread, gtally_call *call, void *user_data,
                            uint32_t limit_s)
{
    gtally_call_thread_begin(thread, call, user_data);
    return gtally_call_thread_await(thread, limit_s * GTALLY_NS_PER_S);
}

uint64_t gtally_call_thread_spent_ns(const gtally_call_thread *thread)
{
    return thread->spent_ns;
}
