/* The calls of profiler.h and zones.h, for a program that does not link the library. Those headers
 * include this one when either of these is defined, which it must be alike in all of the program:
 *
 *     GTALLY_NO_ZONES   Each call does nothing, and succeeds. No frame is ever ready.
 *     GTALLY_DLOPEN     The same, until gtally_profiler_load. Each then goes to the library. */
#ifndef GPUTALLY_UNLINKED_H
#define GPUTALLY_UNLINKED_H

#include <gputally/zones.h>

#ifdef GTALLY_UNLINKED_
#ifndef GTALLY_NO_ZONES
#include <dlfcn.h>
#endif

GTALLY_BEGIN_DECLS

/* `library` is from dlopen("libgputally.so.0", ...), and stays open; or it is NULL. Call it once,
 * before any other call and any thread with zones. Gives 1 if the calls now go to the library, and
 * 0 if it is NULL or lacks one of them, as an older release may. */
static inline int gtally_profiler_load(void *library);

/* Each call's type, name, parameters, arguments, and what it gives with no library. */
/* clang-format off */
#define GTALLY_PROFILER_CALLS_(X) \
    X(gtally_status, profiler_start, (const gtally_profiler_params *params, gtally_error *error), (params, error), GTALLY_OK) \
    X(gtally_status, profiler_attach, (const gtally_attach_params *params, gtally_error *error), (params, error), GTALLY_OK) \
    X(gtally_status, profiler_detach, (VkDevice device, gtally_error *error), (device, error), GTALLY_OK) \
    X(gtally_status, profiler_stop, (gtally_error *error), (error), GTALLY_OK) \
    X(gtally_status, profiler_switch, (gtally_side sides, int on, gtally_error *error), (sides, on, error), GTALLY_OK) \
    X(gtally_side, profiler_switched_on, (void), (), 0) \
    X(gtally_status, profiler_begin_frame, (gtally_error *error), (error), GTALLY_OK) \
    X(gtally_status, profiler_end_frame, (gtally_error *error), (error), GTALLY_OK) \
    X(gtally_status, profiler_mark_frame, (gtally_error *error), (error), GTALLY_OK) \
    X(gtally_status, profiler_read_frame, (gtally_side side, gtally_frame **frame, gtally_error *error), (side, frame, error), GTALLY_NOT_READY) \
    X(gtally_status, profiler_next_gpu_frame, (gtally_frame **frame, gtally_error *error), (frame, error), GTALLY_NOT_READY) \
    X(gtally_status, profiler_statistics, (gtally_path path, uint32_t counter, gtally_statistics *statistics, gtally_error *error), (path, counter, statistics, error), gtally_no_statistics_(statistics)) \
    X(const gtally_frame_info *, frame_describe, (const gtally_frame *frame), (frame), 0) \
    X(const gtally_zone_info *, frame_zone, (const gtally_frame *frame, uint32_t index), (frame, index), 0) \
    X(gtally_path, zone_path, (gtally_path parent, const char *name), (parent, name), 0) \
    X(gtally_zone, cpu_zone_begin, (const char *name, uint32_t flags), (name, flags), 0) \
    X(gtally_status, cpu_zone_end, (gtally_zone zone), (zone), GTALLY_OK) \
    X(gtally_status, zone_list_begin, (const gtally_zone_list_params *params, gtally_zone_list *list, gtally_error *error), (params, list, error), gtally_no_list_(list)) \
    X(gtally_status, zone_list_end, (gtally_zone_list list, gtally_error *error), (list, error), GTALLY_OK) \
    X(gtally_status, zone_list_submit, (gtally_zone_list list, gtally_error *error), (list, error), GTALLY_OK) \
    X(gtally_status, zone_list_discard, (gtally_zone_list list, gtally_error *error), (list, error), GTALLY_OK) \
    X(gtally_status, zone_list_pause, (gtally_zone_list list, gtally_error *error), (list, error), GTALLY_OK) \
    X(gtally_status, zone_list_resume, (gtally_zone_list list, int in_render_pass, uint32_t view_mask, gtally_error *error), (list, in_render_pass, view_mask, error), GTALLY_OK) \
    X(gtally_status, zone_list_execute, (gtally_zone_list primary, gtally_zone_list secondary, gtally_error *error), (primary, secondary, error), GTALLY_OK) \
    X(gtally_zone, gpu_zone_begin, (gtally_zone_list list, const char *name, uint32_t flags), (list, name, flags), 0) \
    X(gtally_status, gpu_zone_end, (gtally_zone zone), (zone), GTALLY_OK) \
    X(gtally_status, gpu_zone_end_on, (gtally_zone_list list, gtally_zone zone), (list, zone), GTALLY_OK)
/* clang-format on */

static inline gtally_status gtally_no_statistics_(gtally_statistics *statistics)
{
    if (statistics) {
        statistics->frames = statistics->missing_frames = 0;
        statistics->calls = 0;
    }
    return GTALLY_NOT_READY;
}

static inline gtally_status gtally_no_list_(gtally_zone_list *list)
{
    if (list)
        *list = 1;
    return GTALLY_OK;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
#define GTALLY_MEMBER_(type, name, parameters, arguments, absent) type(*name) parameters;
typedef struct gtally_profiler_calls {
    GTALLY_PROFILER_CALLS_(GTALLY_MEMBER_)
    void (*frame_destroy)(gtally_frame *frame);
} gtally_profiler_calls;

#ifdef GTALLY_NO_ZONES
#define GTALLY_LOADED_(name) ((__typeof__(&gtally_##name))0)

static inline int gtally_profiler_load(void *library)
{
    (void)library;
    return 0;
}
#else
/* Weak, so that all of the program's files share one. */
extern gtally_profiler_calls gtally_loaded_calls;
__attribute__((weak, visibility("default"))) gtally_profiler_calls gtally_loaded_calls;
#define GTALLY_LOADED_(name) gtally_loaded_calls.name

static inline int gtally_find_call_(void *library, const char *name, void *pointer)
{
    void *found = dlsym(library, name);
    memcpy(pointer, &found, sizeof found);
    return found != 0;
}

#define GTALLY_FIND_(type, name, parameters, arguments, absent) \
    &&gtally_find_call_(library, "gtally_" #name, &calls.name)

static inline int gtally_profiler_load(void *library)
{
    gtally_profiler_calls calls;
    if (!(library && gtally_find_call_(library, "gtally_frame_destroy", &calls.frame_destroy)
                         GTALLY_PROFILER_CALLS_(GTALLY_FIND_)))
        return 0;
    gtally_loaded_calls = calls;
    return 1;
}
#endif

#define GTALLY_DEFINE_(type, name, parameters, arguments, absent) \
    static inline type gtally_##name parameters \
    { \
        type(*const call) parameters = GTALLY_LOADED_(name); \
        return call ? call arguments : (absent); \
    }
GTALLY_PROFILER_CALLS_(GTALLY_DEFINE_)
// NOLINTEND(bugprone-macro-parentheses)

static inline void gtally_frame_destroy(gtally_frame *frame)
{
    void (*const call)(gtally_frame *) = GTALLY_LOADED_(frame_destroy);
    if (call)
        call(frame);
}

GTALLY_END_DECLS
#endif

#endif
