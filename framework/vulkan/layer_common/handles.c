#include "vulkan/layer_common/handles.h"

gtally_handles gtally_all_handles;

static void for_each_lock(int (*action)(pthread_mutex_t *lock))
{
    action(&gtally_all_handles.instances.lock);
    action(&gtally_all_handles.devices.lock);
    action(&gtally_all_handles.command_buffers.lock);
}

static void lock_all(void)
{
    for_each_lock(pthread_mutex_lock);
}

static void unlock_all(void)
{
    for_each_lock(pthread_mutex_unlock);
}

/* A child must not inherit a map that another thread is changing. */
__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(lock_all, unlock_all, unlock_all);
}
