/* The locks that the program's threads share with the collector's. */
#ifndef GTALLY_IN_PROGRAM_LOCKS_H
#define GTALLY_IN_PROGRAM_LOCKS_H

#include <pthread.h>

/* For one that is held for microseconds. Waiting spins at first, since sleeping takes far longer.
 */
static inline void gtally_brief_lock_init(pthread_mutex_t *lock)
{
    pthread_mutexattr_t spinning;
    pthread_mutexattr_init(&spinning);
    pthread_mutexattr_settype(&spinning, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(lock, &spinning);
    pthread_mutexattr_destroy(&spinning);
}

#endif
