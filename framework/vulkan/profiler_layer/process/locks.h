/* The locks that the program's threads share with the collector's. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_LOCKS_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_LOCKS_H

#include <pthread.h>

/* For one that is held for microseconds. Waiting spins at first, since sleeping takes far longer.
 */
static inline void gtally_brief_lock_init(pthread_mutex_t *lock)
{
    *lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

#endif
