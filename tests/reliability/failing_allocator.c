#include "reliability/failing_allocator.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The names that the linker's --wrap gives to the true function, and to its replacement. */
#define WRAP(name) \
    __typeof__(name) real_##name __asm__("__real_" #name); \
    __typeof__(name) wrap_##name __asm__("__wrap_" #name)
WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(reallocarray);
WRAP(strdup);
WRAP(strndup);
WRAP(vasprintf);
WRAP(asprintf);
WRAP(free);

enum { MAX_LIVE = 1 << 16 };

static bool is_watching;
static size_t made;
static size_t doomed;
static void *live[MAX_LIVE];
static size_t live_count;

void allocator_fail_at(size_t index)
{
    doomed = index;
    made = live_count = 0;
}

void allocator_watch(bool is_on)
{
    is_watching = is_on;
}

bool allocator_has_failed(void)
{
    return made > doomed;
}

size_t allocator_live_blocks(void)
{
    return live_count;
}

static bool must_fail(void)
{
    if (!is_watching || made++ != doomed)
        return false;
    errno = ENOMEM;
    return true;
}

static void *remember(void *block)
{
    if (live_count == MAX_LIVE)
        abort();
    if (block && is_watching)
        live[live_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (size_t i = live_count; block && i-- > 0;) {
        if (live[i] == block) {
            live[i] = live[--live_count];
            return;
        }
    }
}

void *wrap_malloc(size_t bytes)
{
    return must_fail() ? NULL : remember(real_malloc(bytes));
}

void *wrap_calloc(size_t count, size_t bytes)
{
    return must_fail() ? NULL : remember(real_calloc(count, bytes));
}

void *wrap_reallocarray(void *block, size_t count, size_t bytes)
{
    if (must_fail())
        return NULL;
    forget(block);
    return remember(real_reallocarray(block, count, bytes));
}

void *wrap_realloc(void *block, size_t bytes)
{
    return wrap_reallocarray(block, 1, bytes);
}

char *wrap_strdup(const char *text)
{
    return must_fail() ? NULL : remember(real_strdup(text));
}

char *wrap_strndup(const char *text, size_t length)
{
    return must_fail() ? NULL : remember(real_strndup(text, length));
}

int wrap_vasprintf(char **text, const char *format, va_list arguments)
{
    const int length = must_fail() ? -1 : real_vasprintf(text, format, arguments);
    if (length >= 0)
        remember(*text);
    return length;
}

int wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = wrap_vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}

void wrap_free(void *block)
{
    forget(block);
    real_free(block);
}
