/* What a shader file's name says of it. Any thread. */
#ifndef GTALLY_SHADER_INPUT_NAMES_H
#define GTALLY_SHADER_INPUT_NAMES_H

#include "shader/stages.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum gtally_language {
    GTALLY_LANGUAGE_UNKNOWN,
    GTALLY_LANGUAGE_SPIRV,
    GTALLY_LANGUAGE_SPIRV_TEXT,
    GTALLY_LANGUAGE_GLSL,
    GTALLY_LANGUAGE_HLSL,
    GTALLY_LANGUAGE_SLANG,
    GTALLY_LANGUAGE_FOSSILIZE
} gtally_language;

typedef struct gtally_shader_name {
    gtally_language language; /* by its last suffix */
    /* ".hlsl" or ".slang" if it has that suffix, as a.frag.hlsl.spv does; or else "". */
    const char *dialect;
    const gtally_stage_info *stage; /* by a suffix, as in a.frag.glsl; or NULL */
    size_t stem_length;             /* of the base name, without those suffixes */
    /* Without such a suffix: by the stem's last word, as in blur_ps.hlsl or frag.spv. That may be
     * chance, as in mesh.slang. */
    const gtally_stage_info *hinted_stage;
    size_t unhinted_length; /* of the stem without that word */
} gtally_shader_name;

gtally_shader_name gtally_read_shader_name(const char *path);

/* Whether a file of that name in a folder is worth opening. */
bool gtally_may_be_shader(const char *path);

/* The stage that any language calls so, in any case; or NULL. */
const gtally_stage_info *gtally_stage_of_word(const char *word, size_t length);

#endif
