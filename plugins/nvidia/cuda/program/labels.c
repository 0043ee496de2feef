#include "cuda/program/labels.h"

#include "cuda/program/tracer.h"

#include <stdatomic.h>
#include <sys/prctl.h>

/* Ranges past these limits count towards those around them. */
enum { MOST_PUSHED = 64, MOST_STARTED = 1024 };

/* PyTorch runs a backward pass on threads of its own, while the thread that asked for it waits. */
#define WORKER_THREAD_PREFIX "pt_autograd"

typedef struct open_range {
    const void *owner; /* a pushed range's domain, or the thread that started one */
    uint64_t id;       /* later ranges have higher ones */
    gtally_event_label label;
    bool is_orphan; /* its label holds a range that has ended, so no other may be inside it */
} open_range;

static _Thread_local struct {
    open_range pushed[MOST_PUSHED];
    uint32_t depth; /* it may pass the limit */
    enum { UNKNOWN, WORKER, CALLER } role;
    bool has_launched;
} thread;

static pthread_mutex_t started_lock = PTHREAD_MUTEX_INITIALIZER;
static open_range started[MOST_STARTED]; /* in order of id */
static atomic_uint started_count;
static _Atomic uint64_t last_id;
static _Atomic gtally_event_label callers_label;

static bool is_worker(void)
{
    if (thread.role == UNKNOWN) {
        char name[16] = "";
        prctl(PR_GET_NAME, name);
        thread.role =
            strncmp(name, WORKER_THREAD_PREFIX, strlen(WORKER_THREAD_PREFIX)) ? CALLER : WORKER;
    }
    return thread.role == WORKER;
}

static open_range find_innermost(bool as_parent)
{
    open_range found = {.label = is_worker() ? callers_label : 0};
    if (thread.depth)
        found = thread.pushed[(thread.depth < MOST_PUSHED ? thread.depth : MOST_PUSHED) - 1];
    if (!started_count)
        return found;
    pthread_mutex_lock(&started_lock);
    for (uint32_t i = started_count; i-- && started[i].id > found.id;)
        if (started[i].owner == &thread && !(as_parent && started[i].is_orphan))
            found = started[i];
    pthread_mutex_unlock(&started_lock);
    return found;
}

/* A thread that has never launched, such as a data loader's, asks for no backward pass. */
static void tell_workers(void)
{
    if (thread.has_launched && !is_worker())
        atomic_store_explicit(&callers_label, find_innermost(false).label, memory_order_relaxed);
}

gtally_event_label labels_current(void)
{
    if (!thread.has_launched) {
        thread.has_launched = true;
        tell_workers();
    }
    return find_innermost(false).label;
}

static open_range open_inside_current(const void *owner, const char *text)
{
    gtally_event_producer *producer = tracer_producer();
    const open_range parent = find_innermost(true);
    return (open_range){
        .owner = owner,
        .label =
            producer && text ? tracer.sink->open_label(producer, parent.label, text) : parent.label,
    };
}

void labels_push(const void *domain, const char *text)
{
    if (thread.depth < MOST_PUSHED) {
        thread.pushed[thread.depth] = open_inside_current(domain, text);
        thread.pushed[thread.depth].id = ++last_id;
    }
    thread.depth++;
    tell_workers();
}

void labels_pop(const void *domain)
{
    uint32_t above = thread.depth;
    while (above && above <= MOST_PUSHED && thread.pushed[above - 1].owner != domain)
        above--;
    if (!above)
        return;
    if (above < thread.depth)
        memmove(&thread.pushed[above - 1], &thread.pushed[above],
                (thread.depth - above) * sizeof(open_range));
    thread.depth--;
    tell_workers();
}

uint64_t labels_start(const char *text)
{
    open_range range = open_inside_current(&thread, text);
    pthread_mutex_lock(&started_lock);
    range.id = ++last_id;
    if (started_count < MOST_STARTED)
        started[started_count++] = range;
    pthread_mutex_unlock(&started_lock);
    tell_workers();
    return range.id;
}

void labels_end(uint64_t id)
{
    pthread_mutex_lock(&started_lock);
    uint32_t count = 0;
    const void *owner = NULL;
    for (uint32_t i = 0; i < started_count; i++) {
        if (started[i].id == id) {
            owner = started[i].owner;
            continue;
        }
        started[count] = started[i];
        started[count++].is_orphan |= started[i].owner == owner;
    }
    started_count = count;
    pthread_mutex_unlock(&started_lock);
    tell_workers();
}

void labels_mark(const char *text)
{
    gtally_event_producer *producer = tracer_producer();
    if (producer && text)
        tracer.sink->insert_label(producer, text);
}

/* The parent's labels mean nothing to the child's sink. Its ranges stay, to be popped. */
void labels_forget_parent(void)
{
    started_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    started_count = 0;
    callers_label = 0;
    for (uint32_t i = 0; i < MOST_PUSHED; i++)
        thread.pushed[i].label = 0;
}
