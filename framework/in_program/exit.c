#include "in_program/exit.h"

#include "in_program/process.h"

#include <stdlib.h>

/* How C++ has a thread's objects destroyed: as it ends, or first of all if it calls exit. */
int add_thread_destructor(void (*destructor)(void *), void *object,
                          void *address_in_library) __asm__("__cxa_thread_atexit_impl");

static void settle(void)
{
    gtally_process *process = gtally_process_peek();
    for (size_t i = 0; process && i < GTALLY_PART_COUNT; i++) {
        const gtally_process_part *part = process->parts[i];
        if (part)
            part->settle(process);
    }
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

void gtally_exit_follow_start(void)
{
    follow_thread();
    settle_first(NULL);
}

/* The thread that exits may be one that never used Vulkan. Libraries add their handlers early. */
void gtally_exit_follow_submit(uint64_t count)
{
    follow_thread();
    if ((count & (count - 1)) == 0)
        settle_first(NULL);
}
