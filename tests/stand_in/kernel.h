/* The stand-in's entry is ioctl(). It holds one lock around all of the stand-in but the sync
 * objects and the log, so the other headers say nothing of threads. */
#ifndef TESTS_STAND_IN_KERNEL_H
#define TESTS_STAND_IN_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

/* The drm-shim's own answer. */
int kernel_pass_on(int descriptor, unsigned long request, void *argument);

/* Whether any context holds a stable pstate. */
bool kernel_holds_clocks(void);

/* The kernel's interface passes addresses as integers. */
static inline void *user_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
