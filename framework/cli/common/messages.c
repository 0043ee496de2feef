#include "cli/common/messages.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void gtally_say(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *character = text; *character; character++) {
        if (iscntrl((unsigned char)*character))
            *character = '?';
    }
    fprintf(stderr, "gputally: %s\n", text);
}
