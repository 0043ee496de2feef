#include "cli/common/messages.h"

#include "cli/commands.h"
#include "print/printer.h"

#include <stdarg.h>

void gtally_say(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs("gputally: ", stderr);
    gtally_print_text(stderr, text);
    fputc('\n', stderr);
}

void gtally_say_line(const char *line)
{
    gtally_say("%s", line);
}

int gtally_exit_for(gtally_status status, const gtally_error *error)
{
    return status == GTALLY_OK ? GTALLY_EXIT_OK
                               : gtally_complain(GTALLY_EXIT_USAGE, "%s", error->message);
}
