/* Recording zones for the frame profiler of profiler.h.
 *
 * While the profiler is stopped, or a side is switched off, zones do nothing. They may nest 64 deep
 * or overlap. Names are cut to 127 bytes. Threads that record zones never wait for each other. The
 * calls that begin and end a zone have no `error`: a failure's message goes to the log. */
#ifndef GPUTALLY_ZONES_H
#define GPUTALLY_ZONES_H

#include <gputally/profiler.h>
#include <stdio.h>

GTALLY_BEGIN_DECLS

/* Positive: a zone to end. 0: none was recorded, because of a switch or a limit. Negative: the
 * gtally_status of a failure. Ending either of the last two does nothing. */
typedef int64_t gtally_zone;

enum {
    /* The name stays as it is until the profiler stops, like a literal, and need not be copied. */
    GTALLY_ZONE_STATIC_NAME = 1 << 0
};

/* A CPU zone ends on the thread that began it. */
GTALLY_PROFILER_API gtally_zone gtally_cpu_zone_begin(const char *name, uint32_t flags);
GTALLY_PROFILER_API gtally_status gtally_cpu_zone_end(gtally_zone zone);

/* The GPU zones of one recording of a command buffer, which may run any number of times. Until it
 * ends, only a thread that may record into that buffer may use it. It lasts until that buffer
 * begins another list, or it is discarded. Never 0. */
typedef uint64_t gtally_zone_list;

enum {
    GTALLY_ZONE_LIST_SECONDARY = 1 << 0,
    GTALLY_ZONE_LIST_IN_RENDER_PASS = 1 << 1, /* it begins inside one, even a suspended one */
    /* The program pauses the list around vkCmdExecuteCommands, and around each edge of a render
     * pass or subpass that has zones in it. Without this only the outermost zones have counters. */
    GTALLY_ZONE_LIST_NESTED_COUNTERS = 1 << 2,
    /* It is recorded ahead, to run many times. It is kept however long it is idle, and belongs to
     * no frame until it is submitted or executed. */
    GTALLY_ZONE_LIST_REUSABLE = 1 << 3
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

/* The command buffer tells which device it is for. At most 4096 lists can be recording, waiting to
 * run, or kept to run again. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_begin(const gtally_zone_list_params *params,
                                                         gtally_zone_list *list,
                                                         gtally_error *error);

/* A primary ends outside any render pass, and its first run belongs to the frame in which it ends.
 * A zone that is still open can be ended on another list. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_end(gtally_zone_list list, gtally_error *error);

/* Optional, before each submit of an ended primary: that run belongs to the present frame. Further
 * runs are found without it too, and their zones have GTALLY_ZONE_FRAME_INFERRED. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_submit(gtally_zone_list list,
                                                          gtally_error *error);

/* For a list, ended or not, whose command buffer is not pending and will not run from now on. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_discard(gtally_zone_list list,
                                                           gtally_error *error);

/* No zone begins or ends in a pause, and open ones go on being timed. A multiview subpass with
 * zones in it needs a pause around its edges, whatever the flags. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_pause(gtally_zone_list list,
                                                         gtally_error *error);
GTALLY_PROFILER_API gtally_status gtally_zone_list_resume(gtally_zone_list list, int in_render_pass,
                                                          uint32_t view_mask, gtally_error *error);

/* Call it with each vkCmdExecuteCommands, and never without: the primary's end may wait for the
 * secondary's queries on the GPU. It records no command. The secondary's zones become
 * children of the primary's open zone. `secondary` has ended, or is 0 for a buffer with no list.
 * Any number of primaries may execute it, each once. */
GTALLY_PROFILER_API gtally_status gtally_zone_list_execute(gtally_zone_list primary,
                                                           gtally_zone_list secondary,
                                                           gtally_error *error);

/* With counters, a zone is like a query: it begins and ends in one subpass, or outside any. */
GTALLY_PROFILER_API gtally_zone gtally_gpu_zone_begin(gtally_zone_list list, const char *name,
                                                      uint32_t flags);

/* Ends it on its own list. If that has ended, then on the one that this thread began last. */
GTALLY_PROFILER_API gtally_status gtally_gpu_zone_end(gtally_zone zone);

/* Ends it on any open list of the same device, queue family and frame that runs no earlier than its
 * own. It then has a time and streamed counters, but no others. */
GTALLY_PROFILER_API gtally_status gtally_gpu_zone_end_on(gtally_zone_list list, gtally_zone zone);

/* The short way. Failures and warnings go to stderr, and the program goes on without those zones.
 * The first uses the vkGetInstanceProcAddr that is in scope, and `device_info` may be NULL. */
#define GTALLY_ATTACH(instance, physical_device, device, device_info) \
    GTALLY_ATTACH_(instance, physical_device, device, device_info)
#define GTALLY_FRAME_MARK() ((void)gtally_profiler_mark_frame(0))
#define GTALLY_STOP() ((void)gtally_profiler_stop(0))

/* Declares `list` for a primary. It ends with the enclosing block, before vkEndCommandBuffer. */
#define GTALLY_ZONE_LIST(list, commands, queue_family) \
    GTALLY_LIST_SCOPE_(list, commands, queue_family)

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

/* The rest serves the macros, which record a CPU zone with no call. Programs do not use it. */

#ifndef GTALLY_UNLINKED_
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

#endif

#ifdef GTALLY_NO_ZONES
#define GTALLY_ATTACH_(instance, physical_device, device, device_info) \
    ((void)(instance), (void)(physical_device), (void)(device), (void)(device_info))
#define GTALLY_LIST_SCOPE_(list, commands, queue_family) \
    const gtally_zone_list list __attribute__((unused)) = \
        ((void)(commands), (void)(queue_family), 1)
#define GTALLY_CPU_SCOPE_(name, flags) (void)sizeof(name)
#define GTALLY_GPU_SCOPE_(list, name, flags) (void)sizeof(list), (void)sizeof(name)
#else
#ifdef GTALLY_DLOPEN
typedef gtally_zone gtally_cpu_scope;

static inline gtally_cpu_scope gtally_enter_cpu_scope(const char *name, uint32_t flags)
{
    return gtally_cpu_zone_begin(name, flags);
}

static inline void gtally_leave_cpu_scope(const gtally_cpu_scope *scope)
{
    if (*scope > 0)
        gtally_cpu_zone_end(*scope);
}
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
#endif

static inline void gtally_leave_gpu_scope(const gtally_zone *zone)
{
    if (*zone > 0)
        gtally_gpu_zone_end(*zone);
}

static inline gtally_zone_list gtally_enter_list_scope(VkCommandBuffer commands,
                                                       uint32_t queue_family)
{
    const gtally_zone_list_params params = {sizeof params, 0, commands, queue_family, 0, 0, 0};
    gtally_zone_list list = 1;
    gtally_zone_list_begin(&params, &list, 0);
    return list;
}

static inline void gtally_leave_list_scope(const gtally_zone_list *list)
{
    gtally_zone_list_end(*list, 0);
}

static inline void gtally_log_to_stderr(void *user_data, gtally_log_level level,
                                        const char *message)
{
    (void)user_data, (void)level;
    fprintf(stderr, "gputally: %s\n", message);
}

static inline void gtally_attach_and_log(VkInstance instance, VkPhysicalDevice physical_device,
                                         VkDevice device, PFN_vkGetInstanceProcAddr get_proc_addr,
                                         const VkDeviceCreateInfo *device_info)
{
    const gtally_attach_params params = {
        sizeof params, 0, instance, physical_device,      device, get_proc_addr,
        device_info,   0, 0,        gtally_log_to_stderr, 0};
    gtally_profiler_attach(&params, 0);
}

#define GTALLY_ATTACH_(instance, physical_device, device, device_info) \
    gtally_attach_and_log((instance), (physical_device), (device), vkGetInstanceProcAddr, \
                          (device_info))
#define GTALLY_LIST_SCOPE_(list, commands, queue_family) \
    const gtally_zone_list list __attribute__((cleanup(gtally_leave_list_scope), unused)) = \
        gtally_enter_list_scope((commands), (queue_family))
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

#ifdef GTALLY_UNLINKED_
#include <gputally/unlinked.h>
#endif

#endif
