/* One file, as the shaders that it holds. It is read first and translated later, since a source is
 * not compiled if its SPIR-V is given too. Any thread, for different files. */
#ifndef GTALLY_SHADER_INPUT_FILE_H
#define GTALLY_SHADER_INPUT_FILE_H

#include "shader/input/paths.h"
#include "shader/input/translators.h"

typedef struct gtally_file_shader {
    struct gtally_shader_file *file;
    gtally_pipeline_stage stage; /* of a source, with no SPIR-V until it is translated */
    uint32_t translator;
    const char *problem;
    bool is_left_out;
    /* For pairing: the later stages of its pipeline and, in the first of them all, its name. */
    struct gtally_file_shader *next;
    const char *pipeline;
} gtally_file_shader;

typedef struct gtally_shader_file {
    gtally_shader_path where;
    gtally_shader_name name;
    gtally_shader_source source; /* its `language` is that of any file */
    /* One for each entry point that was asked for. There is none, and no problem either, in a
     * Fossilize database, or in a file of a folder that others only include. */
    gtally_file_shader *shaders;
    uint32_t shader_count;
    const char *problem; /* it does not name the file */
} gtally_shader_file;

/* Both put their results into `arena`. The first needs `where`, and the rest zeroed. The second
 * compiles those of its shaders that have no SPIR-V and are not left out. */
void gtally_read_shader_file(gtally_shader_file *file, const gtally_pipeline_files_params *params,
                             gtally_arena *arena);
void gtally_translate_shader_file(gtally_shader_file *file,
                                  const gtally_pipeline_files_params *params, gtally_arena *arena);

static inline bool gtally_is_source(const gtally_shader_file *file)
{
    return file->source.language != GTALLY_LANGUAGE_SPIRV &&
           file->source.language != GTALLY_LANGUAGE_SPIRV_TEXT;
}

#endif
