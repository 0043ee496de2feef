#include "util/error.h"

#include <string.h>

void gtally_error_locate(gtally_error *error, const char *path, uint32_t line)
{
    if (!error)
        return;
    const size_t room = sizeof error->message / 2; /* a long path must not push out the cause */
    const size_t excess = strlen(path) > room ? strlen(path) - room : 0;
    gtally_error_format(error, "%s%s:%u: %s", excess ? "..." : "", path + excess, line,
                        error->message);
}
