/* Files that users take for shaders, and that we do not read. Any thread. */
#ifndef GTALLY_SHADER_INPUT_FOREIGN_H
#define GTALLY_SHADER_INPUT_FOREIGN_H

#include <stddef.h>

/* What the file is and what to do instead, as "a capture; ...", by its first bytes or its suffix.
 * NULL if it is of no such kind. */
const char *gtally_foreign_kind(const char *path, const char *start, size_t length);

#endif
