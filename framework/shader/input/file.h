/* One shader file, as SPIR-V: GLSL and HLSL go through glslang first. */
#ifndef GTALLY_SHADER_INPUT_FILE_H
#define GTALLY_SHADER_INPUT_FILE_H

#include "shader/child/compiler.h"
#include "util/arena.h"

#include <gputally/pipeline.h>

typedef struct gtally_shader_file {
    gtally_pipeline_stage *stages; /* one for each entry point that was asked for */
    uint32_t stage_count;
    bool translated; /* from source text */
} gtally_shader_file;

/* Results go into `arena`. `inspector` needs no driver. An error does not name the file. */
gtally_status gtally_load_shader_file(const char *path, const gtally_pipeline_files_params *params,
                                      gtally_compiler *inspector, gtally_arena *arena,
                                      gtally_shader_file *file, gtally_error *error);

/* Has glslang write the SPIR-V of a GLSL or HLSL file to the descriptor `output`. With
 * `from_output` the text is in that too, and `path` only names it. */
gtally_status gtally_run_glslang(const char *path, bool from_output,
                                 const gtally_pipeline_files_params *params, int output,
                                 gtally_error *error);

/* "glslang 12.0.0", in `arena`. */
const char *gtally_glslang_version(gtally_arena *arena);

#endif
