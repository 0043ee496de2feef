/* Stands in front of the C library's allocator, and counts the calls that come from our code. */
#include "frame/frames.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

void *next_malloc(size_t bytes) __asm__("__libc_malloc");
void *next_calloc(size_t count, size_t bytes) __asm__("__libc_calloc");
void *next_realloc(void *memory, size_t bytes) __asm__("__libc_realloc");

static atomic_ulong allocations;
static _Thread_local bool is_watched;

unsigned long count_allocations(void)
{
    is_watched = true;
    return allocations;
}

#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
static void note(const void *caller)
{
    Dl_info info;
    if (is_watched && dladdr(caller, &info) &&
        (strstr(info.dli_fname, "/libgputally.so") || strstr(info.dli_fname, "/gputally/plugins/")))
        allocations++;
}

GTALLY_EXPORT void *malloc(size_t bytes)
{
    note(__builtin_return_address(0));
    return next_malloc(bytes);
}

GTALLY_EXPORT void *calloc(size_t count, size_t bytes)
{
    note(__builtin_return_address(0));
    return next_calloc(count, bytes);
}

GTALLY_EXPORT void *realloc(void *memory, size_t bytes)
{
    note(__builtin_return_address(0));
    return next_realloc(memory, bytes);
}

GTALLY_EXPORT void *reallocarray(void *memory, size_t count, size_t bytes)
{
    note(__builtin_return_address(0));
    return next_realloc(memory, count * bytes);
}
#endif
