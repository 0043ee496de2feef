/* The frame profiler's one lock, its CPU and GPU switches, and its log. They outlive any one
 * profiler, since a program's threads may call in while it starts or stops. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GUARD_H
#define GTALLY_VULKAN_FRAME_PROFILER_GUARD_H

#include <gputally/zones.h>
#include <stdbool.h>

void gtally_profiler_lock(void);
void gtally_profiler_unlock(void);

static inline bool gtally_side_is_on(gtally_side side)
{
    return __atomic_load_n(&gtally_profiler_sides, __ATOMIC_RELAXED) & side;
}

/* These three need the lock. With a NULL context nothing is logged. */
void gtally_profiler_log_to(const gtally_context *context);
void gtally_profiler_warn(const char *message);
void gtally_profiler_warn_once(bool *warned, const char *message);

/* Without the lock. Gives `status`; if that is a failure, `problem` goes to the log and `error`. */
gtally_status gtally_profiler_report(const char *call, gtally_status status, const char *problem,
                                     gtally_error *error);

#endif
