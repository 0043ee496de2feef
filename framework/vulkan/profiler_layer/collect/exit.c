#include "vulkan/profiler_layer/collect/exit.h"

#include "vulkan/profiler_layer/objects/device.h"

#include <stdlib.h>
#include <utlist.h>

/* How C++ has a thread's objects destroyed: as it ends, or first of all if it calls exit. */
int add_thread_destructor(void (*destructor)(void *), void *object,
                          void *address_in_library) __asm__("__cxa_thread_atexit_impl");

static void visit_devices(void (*visit)(gtally_measured_device *))
{
    gtally_process *process = gtally_process_peek();
    if (!process)
        return;
    pthread_mutex_lock(&process->setup_lock);
    gtally_measured_device *device;
    LL_FOREACH2 (process->measured_devices, device, next_measured)
        visit(device);
    pthread_mutex_unlock(&process->setup_lock);
}

static void settle(void)
{
    visit_devices(gtally_collector_settle);
}

static void finish(void)
{
    visit_devices(gtally_collector_finish);
}

static void settle_first(void *unused)
{
    (void)unused;
    atexit(settle);
}

static void follow_thread(void)
{
    static _Thread_local bool is_followed;
    static char address_in_library;
    if (!is_followed)
        add_thread_destructor(settle_first, NULL, &address_in_library);
    is_followed = true;
}

void gtally_exit_follow_instance(void)
{
    follow_thread();
    settle_first(NULL);
}

void gtally_exit_follow_device(void)
{
    atexit(finish);
}

/* The thread that exits may be one that never used Vulkan. Libraries add their handlers early. */
void gtally_exit_follow_submit(uint64_t count)
{
    follow_thread();
    if ((count & (count - 1)) == 0)
        settle_first(NULL);
}
