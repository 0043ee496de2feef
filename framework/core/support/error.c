#include "core/support/error.h"

#include <stdarg.h>
#include <stdio.h>

void gtally_error_format(gtally_error *error, const char *format, ...)
{
    if (!error)
        return;
    gtally_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
}
