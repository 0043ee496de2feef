/* Recording zones for the frame profiler of profiler.h.
 *
 * While the profiler is stopped, or a side is switched off, zones do nothing. They may nest 64 deep
 * or overlap. Names are cut to 127 bytes. Threads that record zones never wait for each other. The
 * calls that begin and end a zone have no `error`: a failure's message goes to the log. */
#ifndef GPUTALLY_ZONES_H
#define GPUTALLY_ZONES_H

#include <gputally/profiler.h>

GTALLY_BEGIN_DECLS

/* Positive: a zone to end. 0: none was recorded, because of a switch or a limit. Negative: the
 * gtally_status of a failure. Ending either of the last two does nothing. */
typedef int64_t gtally_zone;

enum {
    /* The name stays as it is until the profiler stops, like a literal, and need not be copied. */
    GTALLY_ZONE_STATIC_NAME = 1 << 0
};

/* A CPU zone ends on the thread that began it. */
GTALLY_EXPORT gtally_zone gtally_cpu_zone_begin(const char *name, uint32_t flags);
GTALLY_EXPORT gtally_status gtally_cpu_zone_end(gtally_zone zone);

/* The GPU zones of one recording of a command buffer, which the program runs once. Only a thread
 * that may record into that buffer may use it. Never 0. */
typedef uint64_t gtally_zone_list;

enum {
    GTALLY_ZONE_LIST_SECONDARY = 1 << 0,
    GTALLY_ZONE_LIST_IN_RENDER_PASS = 1 << 1, /* it begins inside one */
    /* The program pauses the list around vkCmdExecuteCommands, and around each edge of a render
     * pass or subpass that has zones in it. Without this only the outermost zones have counters. */
    GTALLY_ZONE_LIST_NESTED_COUNTERS = 1 << 2
};

typedef struct gtally_zone_list_params {
    uint32_t struct_size;
    uint32_t flags;
    VkCommandBuffer commands; /* being recorded */
    uint32_t queue_family;    /* of its command pool */
    uint32_t queue_index;     /* of the queue that will run it; only names its lane */
    uint32_t view_mask;       /* of the multiview subpass that it begins in; otherwise 0 */
    uint32_t reserved_zones;  /* matters only without hostQueryReset: its most zones. 0: 256 */
} gtally_zone_list_params;

/* At most 1024 lists can be recording, or waiting to run. */
GTALLY_EXPORT gtally_status gtally_zone_list_begin(const gtally_zone_list_params *params,
                                                   gtally_zone_list *list, gtally_error *error);

/* A primary ends outside any render pass, and belongs to the frame in which it ends. With a zone
 * still open this gives GTALLY_ERROR_STATE; the list ends even so, and that zone is unfinished. */
GTALLY_EXPORT gtally_status gtally_zone_list_end(gtally_zone_list list, gtally_error *error);

/* For a list, ended or not, whose command buffer will never run. */
GTALLY_EXPORT gtally_status gtally_zone_list_discard(gtally_zone_list list, gtally_error *error);

/* No zone begins or ends in a pause, and open ones go on being timed. A multiview subpass with
 * zones in it needs a pause around its edges, whatever the flags. */
GTALLY_EXPORT gtally_status gtally_zone_list_pause(gtally_zone_list list, gtally_error *error);
GTALLY_EXPORT gtally_status gtally_zone_list_resume(gtally_zone_list list, int in_render_pass,
                                                    uint32_t view_mask, gtally_error *error);

/* Call it with each vkCmdExecuteCommands, and never without: the primary's end may wait for the
 * secondary's queries on the GPU. It records no command. The secondary's zones become
 * children of the primary's open zone. `secondary` has ended, or is 0 for a buffer with no list. */
GTALLY_EXPORT gtally_status gtally_zone_list_execute(gtally_zone_list primary,
                                                     gtally_zone_list secondary,
                                                     gtally_error *error);

/* With counters, a zone is like a query: it begins and ends in one subpass, or outside any. */
GTALLY_EXPORT gtally_zone gtally_gpu_zone_begin(gtally_zone_list list, const char *name,
                                                uint32_t flags);
GTALLY_EXPORT gtally_status gtally_gpu_zone_end(gtally_zone zone);

/* Zones that end with the enclosing block, in C or C++. `name` is a literal or __func__; the
 * _COPIED forms take any text. Defining GTALLY_NO_ZONES leaves no trace of them in the program. */
#define GTALLY_CPU_ZONE(name) GTALLY_CPU_SCOPE_(name, GTALLY_ZONE_STATIC_NAME)
#define GTALLY_GPU_ZONE(list, name) GTALLY_GPU_SCOPE_(list, name, GTALLY_ZONE_STATIC_NAME)
#define GTALLY_ZONE(list, name) \
    GTALLY_CPU_ZONE(name); \
    GTALLY_GPU_ZONE(list, name)
#define GTALLY_CPU_ZONE_COPIED(name) GTALLY_CPU_SCOPE_(name, 0)
#define GTALLY_GPU_ZONE_COPIED(list, name) GTALLY_GPU_SCOPE_(list, name, 0)
#define GTALLY_ZONE_COPIED(list, name) \
    GTALLY_CPU_ZONE_COPIED(name); \
    GTALLY_GPU_ZONE_COPIED(list, name)

/* The rest serves those macros, which record a CPU zone with no call. Programs do not use it. */

GTALLY_EXPORT extern gtally_side gtally_profiler_sides;

typedef struct gtally_zone_slot {
    const char *name;
    uint64_t start_ticks;
    uint64_t end_ticks;
} gtally_zone_slot;

/* The thread may fill slots up to `limit`, which the library may lower at any time. */
typedef struct gtally_zone_cursor {
    gtally_zone_slot *next;
    gtally_zone_slot *limit;
    uint64_t ended; /* zones, ever */
} gtally_zone_cursor;

#define GTALLY_FAST_TLS_ __attribute__((tls_model("initial-exec")))
GTALLY_EXPORT extern __thread gtally_zone_cursor gtally_own_cursor GTALLY_FAST_TLS_;

static inline int gtally_cursor_has_room(void)
{
    return (uintptr_t)gtally_own_cursor.next <
           (uintptr_t)__atomic_load_n(&gtally_own_cursor.limit, __ATOMIC_RELAXED);
}

static inline gtally_zone_slot *gtally_cursor_begin(const char *name, uint64_t ticks)
{
    gtally_zone_slot *slot = gtally_own_cursor.next;
    slot->name = name;
    slot->start_ticks = ticks;
    __atomic_store_n(&gtally_own_cursor.next, slot + 1, __ATOMIC_RELEASE);
    return slot;
}

static inline void gtally_cursor_end(gtally_zone_slot *slot, uint64_t ticks)
{
    __atomic_store_n(&slot->end_ticks, ticks, __ATOMIC_RELEASE);
    __atomic_store_n(&gtally_own_cursor.ended, gtally_own_cursor.ended + 1, __ATOMIC_RELEASE);
}

#ifdef GTALLY_NO_ZONES
#define GTALLY_CPU_SCOPE_(name, flags) (void)sizeof(name)
#define GTALLY_GPU_SCOPE_(list, name, flags) (void)sizeof(list), (void)sizeof(name)
#else
typedef struct gtally_cpu_scope {
    gtally_zone_slot *slot; /* NULL if the library was called */
    gtally_zone zone;
} gtally_cpu_scope;

static inline gtally_cpu_scope gtally_enter_cpu_scope(const char *name, uint32_t flags)
{
    gtally_cpu_scope scope = {0, 0};
#ifdef __x86_64__
    if (__builtin_expect(flags == GTALLY_ZONE_STATIC_NAME && name && gtally_cursor_has_room(), 1)) {
        scope.slot = gtally_cursor_begin(name, __builtin_ia32_rdtsc());
        return scope;
    }
#endif
    if (__atomic_load_n(&gtally_profiler_sides, __ATOMIC_RELAXED) & GTALLY_SIDE_CPU)
        scope.zone = gtally_cpu_zone_begin(name, flags);
    return scope;
}

static inline void gtally_leave_cpu_scope(const gtally_cpu_scope *scope)
{
#ifdef __x86_64__
    if (__builtin_expect(scope->slot != 0, 1))
        gtally_cursor_end(scope->slot, __builtin_ia32_rdtsc());
#endif
    if (scope->zone > 0)
        gtally_cpu_zone_end(scope->zone);
}

static inline void gtally_leave_gpu_scope(const gtally_zone *zone)
{
    if (*zone > 0)
        gtally_gpu_zone_end(*zone);
}

#define GTALLY_PASTE_(prefix, number) prefix##number
#define GTALLY_SCOPE_(type, leave, number) \
    const type GTALLY_PASTE_(gtally_scope_, number) __attribute__((cleanup(leave), unused))
#define GTALLY_CPU_SCOPE_(name, flags) \
    GTALLY_SCOPE_(gtally_cpu_scope, gtally_leave_cpu_scope, __COUNTER__) = \
        gtally_enter_cpu_scope((name), (flags))
#define GTALLY_GPU_SCOPE_(list, name, flags) \
    GTALLY_SCOPE_(gtally_zone, gtally_leave_gpu_scope, __COUNTER__) = \
        gtally_gpu_zone_begin((list), (name), (flags))
#endif

GTALLY_END_DECLS

#endif
