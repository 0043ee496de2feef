/* SQLite reads SQLITE_TMPDIR, which a privileged host program must not obey. The linker sends the
 * host library's calls of getenv here. */
#include <stdlib.h>

char *gtally_getenv(const char *name) __asm__("__wrap_getenv");

char *gtally_getenv(const char *name)
{
    return secure_getenv(name);
}
