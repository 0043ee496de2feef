/* Collects results as the process begins to exit, before any library's exit handler has run.
 *
 * Handlers run last first, and a layer or driver beneath may add one at any time: C++ does so for
 * each static object at its first use. Once those have run, a call down can crash or hang. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_COLLECT_EXIT_H
#define GTALLY_VULKAN_PROFILER_LAYER_COLLECT_EXIT_H

#include <stdint.h>

/* After the layers beneath have made an instance, after they have made a device that is measured,
 * and after its nth submit. Any thread. */
void gtally_exit_follow_instance(void);
void gtally_exit_follow_device(void);
void gtally_exit_follow_submit(uint64_t count);

#endif
