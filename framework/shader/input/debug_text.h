/* Puts right the names and the source text in a module that glslang has just made. It names a file
 * in memory as it was given that; and glslang 12 writes 0xff over what follows a byte past ASCII in
 * the same word, which may be the end of a line or of the string. Any thread. */
#ifndef GTALLY_SHADER_INPUT_DEBUG_TEXT_H
#define GTALLY_SHADER_INPUT_DEBUG_TEXT_H

#include "shader/input/translators.h"

/* Replaces `spirv`, unless it fails. A damaged text whose file cannot be read is left out. */
gtally_status gtally_mend_debug_text(const gtally_shader_source *source, gtally_bytes *spirv,
                                     gtally_error *error);

#endif
