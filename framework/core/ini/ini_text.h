/* A text file as editors really save it, brought to one form. */
#ifndef GTALLY_CORE_INI_INI_TEXT_H
#define GTALLY_CORE_INI_INI_TEXT_H

#include <gputally/abi/status.h>

#define GTALLY_INI_MAX_FILE_BYTES (4 << 20)

/* Takes UTF-8, or UTF-16 with a byte-order mark, and any line ending. The result has '\n' endings,
 * no NUL, no mark, and plain spaces for no-break ones. The caller frees it. */
gtally_status gtally_ini_load_text(const char *path, char **text, gtally_error *error);

#endif
