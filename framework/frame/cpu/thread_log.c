#include "frame/cpu/thread_log.h"

#include "frame/cpu/cycle_clock.h"
#include "frame/guard.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

/* A handle's upper bits tell logs apart, so that another thread's zone is noticed. */
enum { MAX_LOGS = 1024, SERIAL_SHIFT = 44, SERIAL_COUNT = (1 << 18) - 2, CACHE_LINE_BYTES = 64 };

static struct {
    uint32_t max_zones; /* 0 while closed */
    bool has_counter;
    gtally_thread_log *logs;
    uint32_t log_count;
    uint32_t serial;
    uint64_t refusals;
    bool has_exit_key;
    pthread_key_t exit_key;
} registry;

/* Stands in until a thread has a log, so that the fast paths need no test for one. */
static gtally_thread_log no_log;
static _Thread_local gtally_thread_log *own_log __attribute__((tls_model("initial-exec"))) =
    &no_log;

static void free_log(gtally_thread_log *log)
{
    free(log->edges);
    free(log->names);
    free(log);
}

static bool is_listed(const gtally_thread_log *log)
{
    return atomic_load_explicit(&log->limit, memory_order_relaxed) != 0;
}

/* A log is freed by whichever lets go last, its thread or the profiler. */
static void abandon_own_log(void)
{
    if (own_log == &no_log)
        return;
    pthread_setspecific(registry.exit_key, NULL);
    if (is_listed(own_log))
        own_log->exited = true;
    else
        free_log(own_log);
    own_log = &no_log;
}

static void on_thread_exit(void *log)
{
    (void)log;
    gtally_profiler_lock();
    abandon_own_log();
    gtally_profiler_unlock();
}

static uint64_t mask_for(uint64_t count)
{
    return UINT64_MAX >> __builtin_clzll(count - 1);
}

static gtally_thread_log *make_log(void)
{
    gtally_thread_log *log;
    if (posix_memalign((void **)&log, CACHE_LINE_BYTES, sizeof *log))
        return NULL;
    const gtally_zone base = (gtally_zone)(++registry.serial % SERIAL_COUNT + 1) << SERIAL_SHIFT;
    *log = (gtally_thread_log){
        .last_zone = base,
        .limit = base + registry.max_zones,
        .edge_mask = mask_for(4 * (uint64_t)registry.max_zones + GTALLY_MAX_ZONE_DEPTH),
        .name_mask = mask_for(2 * (uint64_t)registry.max_zones),
        .has_counter = registry.has_counter,
        .thread = (uint32_t)gettid(),
        .from = &log->cuts[0],
        .to = &log->cuts[1],
    };
    log->from->last_zone = log->to->last_zone = base;
    pthread_getname_np(pthread_self(), log->thread_name, sizeof log->thread_name);
    log->edges = malloc((log->edge_mask + 1) * sizeof *log->edges);
    log->names = malloc((log->name_mask + 1) * sizeof *log->names);
    if (log->edges && log->names && registry.has_exit_key &&
        pthread_setspecific(registry.exit_key, log) == 0)
        return log;
    free_log(log);
    return NULL;
}

static bool obtain_log(void)
{
    gtally_profiler_lock();
    abandon_own_log();
    gtally_thread_log *log =
        registry.max_zones && registry.log_count < MAX_LOGS ? make_log() : NULL;
    if (log) {
        LL_APPEND(registry.logs, log);
        registry.log_count++;
        own_log = log;
    } else {
        registry.refusals++;
    }
    gtally_profiler_unlock();
    return log != NULL;
}

void gtally_thread_logs_open(uint32_t max_zones, bool has_counter)
{
    if (!registry.has_exit_key)
        registry.has_exit_key = pthread_key_create(&registry.exit_key, on_thread_exit) == 0;
    registry.max_zones = max_zones;
    registry.has_counter = has_counter;
    registry.refusals = 0;
}

void gtally_thread_logs_close(void)
{
    while (registry.logs) {
        gtally_thread_log *log = registry.logs;
        registry.logs = log->next;
        atomic_store(&log->limit, 0);
        if (log->exited)
            free_log(log);
    }
    registry.max_zones = registry.log_count = 0;
    if (own_log->depth == 0)
        abandon_own_log();
}

gtally_thread_log *gtally_thread_logs_first(void)
{
    return registry.logs;
}

void gtally_thread_logs_free_drained(void)
{
    for (gtally_thread_log **link = &registry.logs; *link;) {
        gtally_thread_log *log = *link;
        if (!log->drained) {
            link = &log->next;
            continue;
        }
        *link = log->next;
        registry.log_count--;
        free_log(log);
    }
}

uint64_t gtally_thread_logs_take_refusals(void)
{
    const uint64_t refusals = registry.refusals;
    registry.refusals = 0;
    return refusals;
}

static inline void add_edge(gtally_thread_log *log, gtally_edge edge, bool has_counter)
{
    const uint64_t count = atomic_load_explicit(&log->edge_count, memory_order_relaxed);
    edge.ticks |= gtally_read_ticks(has_counter);
    log->edges[count & log->edge_mask] = edge;
    atomic_store_explicit(&log->edge_count, count + 1, memory_order_release);
}

static inline gtally_zone next_zone(const gtally_thread_log *log)
{
    return atomic_load_explicit(&log->last_zone, memory_order_relaxed) + 1;
}

static inline bool has_room(const gtally_thread_log *log)
{
    return next_zone(log) <= atomic_load_explicit(&log->limit, memory_order_acquire) &&
           log->depth < GTALLY_MAX_ZONE_DEPTH;
}

static inline gtally_zone open_zone(gtally_thread_log *log, const char *name, bool has_counter)
{
    const gtally_zone zone = next_zone(log);
    log->open[++log->depth] = zone;
    atomic_store_explicit(&log->last_zone, zone, memory_order_relaxed);
    add_edge(log, (gtally_edge){.name = name}, has_counter);
    return zone;
}

static __attribute__((noinline)) gtally_zone begin_slowly(const char *name, uint32_t flags)
{
    if (!name || (flags & ~(uint32_t)GTALLY_ZONE_STATIC_NAME))
        return gtally_profiler_report("gtally_cpu_zone_begin", GTALLY_ERROR_ARGUMENT,
                                      "the name is NULL, or a flag is unknown", NULL);
    if (!is_listed(own_log) && !obtain_log())
        return 0;
    gtally_thread_log *log = own_log;
    if (!has_room(log)) {
        atomic_fetch_add_explicit(&log->dropped, 1, memory_order_relaxed);
        return 0;
    }
    if (flags & GTALLY_ZONE_STATIC_NAME)
        return open_zone(log, name, log->has_counter);
    char *copy = log->names[(uint64_t)next_zone(log) & log->name_mask];
    gtally_copy_zone_name(copy, name);
    return open_zone(log, copy, log->has_counter);
}

gtally_zone gtally_cpu_zone_begin(const char *name, uint32_t flags)
{
    if (!gtally_side_is_on(GTALLY_SIDE_CPU))
        return 0;
    gtally_thread_log *log = own_log;
    if (__builtin_expect(
            flags == GTALLY_ZONE_STATIC_NAME && name && log->has_counter && has_room(log), 1))
        return open_zone(log, name, true);
    return begin_slowly(name, flags);
}

static __attribute__((noinline)) gtally_status end_slowly(gtally_zone zone)
{
    gtally_thread_log *log = own_log;
    uint32_t level = log->depth;
    while (level && log->open[level] != zone)
        level--;
    if (!level)
        return gtally_profiler_report("gtally_cpu_zone_end", GTALLY_ERROR_ARGUMENT,
                                      "the zone is not open on this thread; end each CPU zone "
                                      "once, on the thread that began it",
                                      NULL);
    add_edge(log, (gtally_edge){GTALLY_END_EDGE, .ended = zone}, log->has_counter);
    memmove(&log->open[level], &log->open[level + 1], (log->depth-- - level) * sizeof *log->open);
    return GTALLY_OK;
}

gtally_status gtally_cpu_zone_end(gtally_zone zone)
{
    if (zone <= 0)
        return GTALLY_OK;
    gtally_thread_log *log = own_log;
    if (__builtin_expect(log->open[log->depth] != zone || !log->has_counter, 0))
        return end_slowly(zone);
    add_edge(log, (gtally_edge){GTALLY_END_EDGE, .ended = zone}, true);
    log->depth--;
    return GTALLY_OK;
}
