#include "vulkan/frame_profiler/cpu/threads.h"

#include "vulkan/frame_profiler/cpu/cycle_clock.h"
#include "vulkan/frame_profiler/guard.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>
#include <utlist.h>

/* A handle's upper bits tell threads apart, so that another thread's zone is noticed. */
enum { MAX_LOGS = 1024, SERIAL_SHIFT = 44, SERIAL_COUNT = (1 << 18) - 2 };

static struct {
    uint32_t max_zones; /* 0 while closed */
    bool has_counter;
    gtally_thread_log *logs;
    uint32_t log_count;
    uint32_t serial;
    uint64_t refusals; /* zones of threads that could get no log */
    bool has_exit_key;
    pthread_key_t exit_key;
} registry;

__thread gtally_zone_cursor gtally_own_cursor GTALLY_FAST_TLS_;

/* The zones that the thread began by a call, and so has handles for. */
typedef struct caller {
    gtally_thread_log *log;
    bool has_counter;
    gtally_zone last_handle;
    uint64_t last_ticks;
    uint32_t open_count;
    struct open_zone {
        gtally_zone handle;
        gtally_zone_slot *slot;
    } open[GTALLY_MAX_ZONE_DEPTH];
} caller;

/* Only pointers, since a library that is loaded late has little room for such variables. */
static __thread caller *own GTALLY_FAST_TLS_;
static __thread bool has_exited GTALLY_FAST_TLS_;

static void destroy_log(gtally_thread_log *log)
{
    LL_DELETE(registry.logs, log);
    registry.log_count--;
    gtally_thread_log_destroy(log);
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    gtally_profiler_lock();
    gtally_thread_log_detach(own->log);
    if (!registry.max_zones)
        destroy_log(own->log);
    gtally_profiler_unlock();
    free(own);
    own = NULL;
    has_exited = true;
}

/* The other threads are gone, and may have left their logs locked. */
static void forget_other_threads(void)
{
    registry.logs = own ? own->log : NULL;
    registry.log_count = own != NULL;
    if (own) {
        own->log->next = NULL;
        own->log->thread = (uint32_t)gettid();
    }
}

static void join(void)
{
    gtally_profiler_lock();
    const bool may_join =
        registry.max_zones && registry.has_exit_key && registry.log_count < MAX_LOGS && !has_exited;
    caller *self = may_join ? calloc(1, sizeof *self) : NULL;
    gtally_thread_log *log =
        self ? gtally_thread_log_create(registry.max_zones, registry.has_counter) : NULL;
    if (log && pthread_setspecific(registry.exit_key, self) == 0) {
        self->log = log;
        self->has_counter = registry.has_counter;
        self->last_handle = (gtally_zone)(++registry.serial % SERIAL_COUNT + 1) << SERIAL_SHIFT;
        own = self;
        LL_APPEND(registry.logs, log);
        registry.log_count++;
    } else {
        free(log);
        free(self);
        registry.refusals++;
    }
    gtally_profiler_unlock();
}

uint64_t gtally_threads_end_frame(void)
{
    uint64_t dropped = registry.refusals;
    registry.refusals = 0;
    gtally_thread_log *log;
    gtally_thread_log *next;
    LL_FOREACH_SAFE (registry.logs, log, next) {
        if (log->drained)
            destroy_log(log);
        else
            dropped += gtally_thread_log_end_frame(log, registry.max_zones, registry.has_counter);
    }
    return dropped;
}

void gtally_threads_open(uint32_t max_zones, bool has_counter)
{
    if (!registry.has_exit_key)
        registry.has_exit_key = pthread_key_create(&registry.exit_key, on_thread_exit) == 0 &&
                                pthread_atfork(NULL, NULL, forget_other_threads) == 0;
    registry.max_zones = max_zones;
    registry.has_counter = has_counter;
    gtally_threads_end_frame();
}

/* After two frames only open zones hold a block, and only living threads a log. */
void gtally_threads_close(void)
{
    registry.max_zones = 0;
    gtally_threads_end_frame();
    gtally_threads_end_frame();
    for (gtally_thread_log *log = registry.logs; log; log = log->next)
        gtally_thread_log_trim(log);
}

void gtally_threads_interrupt(void)
{
    for (gtally_thread_log *log = registry.logs; log; log = log->next)
        gtally_thread_log_interrupt(log);
}

const gtally_thread_log *gtally_threads_first_log(void)
{
    return registry.logs;
}

/* Nesting is worked out from the times, so no two may be equal, however coarse the clock. */
static uint64_t read_later_ticks(caller *self)
{
    const uint64_t ticks = gtally_read_ticks(self->has_counter);
    return self->last_ticks = MAX(ticks, self->last_ticks + 1);
}

static bool has_room(caller *self, bool wants_names)
{
    if (self->open_count == GTALLY_MAX_ZONE_DEPTH) {
        gtally_thread_log_count_drop(self->log);
        return false;
    }
    return (gtally_cursor_has_room() && (!wants_names || self->log->current->names)) ||
           gtally_thread_log_make_room(self->log, wants_names, self->has_counter);
}

gtally_zone gtally_cpu_zone_begin(const char *name, uint32_t flags)
{
    if (!gtally_side_is_on(GTALLY_SIDE_CPU))
        return 0;
    if (!name || (flags & ~(uint32_t)GTALLY_ZONE_STATIC_NAME))
        return gtally_profiler_report(__func__, GTALLY_ERROR_ARGUMENT,
                                      "the name is NULL, or a flag is unknown", NULL);
    if (!own)
        join();
    caller *self = own;
    const bool is_copied = !(flags & GTALLY_ZONE_STATIC_NAME);
    if (!self || !has_room(self, is_copied))
        return 0;
    if (is_copied) {
        const gtally_zone_block *block = self->log->current;
        char *copy = block->names[gtally_own_cursor.next - block->slots];
        gtally_copy_zone_name(copy, name);
        name = copy;
    }
    self->open[self->open_count++] =
        (struct open_zone){++self->last_handle, gtally_cursor_begin(name, read_later_ticks(self))};
    return self->last_handle;
}

gtally_status gtally_cpu_zone_end(gtally_zone zone)
{
    if (zone <= 0)
        return GTALLY_OK;
    caller *self = own;
    uint32_t level = self ? self->open_count : 0;
    while (level && self->open[level - 1].handle != zone)
        level--;
    if (!level)
        return gtally_profiler_report(__func__, GTALLY_ERROR_ARGUMENT,
                                      "the zone is not open on this thread; end each CPU zone "
                                      "once, on the thread that began it",
                                      NULL);
    gtally_cursor_end(self->open[level - 1].slot, read_later_ticks(self));
    for (; level < self->open_count; level++)
        self->open[level - 1] = self->open[level];
    self->open_count--;
    return GTALLY_OK;
}
