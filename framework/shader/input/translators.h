/* The installed compilers that make SPIR-V of source text. Any thread. */
#ifndef GTALLY_SHADER_INPUT_TRANSLATORS_H
#define GTALLY_SHADER_INPUT_TRANSLATORS_H

#include "shader/input/names.h"
#include "util/arena.h"
#include "util/bytes.h"

#include <gputally/pipeline.h>

enum { GTALLY_TRANSLATOR_COUNT = 6 };

typedef struct gtally_shader_source {
    const char *path;
    gtally_language language;
    /* Only if compilers cannot take it from `path`: that is a pipe, or had to be tidied. */
    const char *text;
    bool has_include;
    const char *spirv_version;      /* of SPIR-V text, as "1.3" */
    const gtally_stage_info *stage; /* with `entry`, for all but SPIR-V text */
    const char *entry;
} gtally_shader_source;

/* Tries each compiler of the language until one takes it, and says which. If none does, the error
 * is that of the first that is installed and not too old for it. The caller frees `spirv->items`.
 */
gtally_status gtally_translate(const gtally_shader_source *source,
                               const gtally_pipeline_files_params *params, gtally_bytes *spirv,
                               uint32_t *translator, gtally_error *error);

/* As "glslang 12.0.0", in `arena`. */
const char *gtally_translator_version(uint32_t translator, gtally_arena *arena);

#endif
