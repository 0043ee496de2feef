#include "stand_in/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *file;

static void open_file(void)
{
    const char *path = getenv("GTALLY_STAND_IN_LOG");
    if (!path)
        return;
    file = fopen(path, "ae");
    if (!file)
        log_fault("cannot open %s", path);
    /* A test may kill the program. */
    setlinebuf(file);
}

void log_step(const char *format, ...)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_file);
    if (!file)
        return;
    va_list arguments;
    va_start(arguments, format);
    flockfile(file);
    vfprintf(file, format, arguments);
    fputc('\n', file);
    funlockfile(file);
    va_end(arguments);
}

void log_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("stand-in GPU: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *allocated(void *memory)
{
    if (!memory)
        log_fault("out of memory");
    return memory;
}
