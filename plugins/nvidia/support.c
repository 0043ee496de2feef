#include "support.h"

#include <stdarg.h>

void write_message(gtally_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void warn_user(const gtally_host *host, const char *format, ...)
{
    gtally_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    host->log(host, GTALLY_LOG_WARNING, warning.message);
}

uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

bool write_name(char name[NAME_BYTES], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(name, NAME_BYTES, format, arguments);
    va_end(arguments);
    return length < NAME_BYTES;
}
