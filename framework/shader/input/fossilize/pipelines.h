/* The pipelines of Fossilize databases, with their layouts and state. For one thread at a time. */
#ifndef GTALLY_SHADER_INPUT_FOSSILIZE_PIPELINES_H
#define GTALLY_SHADER_INPUT_FOSSILIZE_PIPELINES_H

#include "shader/input/pairing.h"

typedef GTALLY_ARRAY(gtally_pipeline) gtally_pipeline_array;

/* Appends each pipeline once, and each library with shaders that no pipeline links. A bad file or
 * object gives a pipeline with a problem. All goes into `arena`, which also tells if memory ran
 * out.
 */
void gtally_read_fossilize(const char *const *paths, uint32_t count, gtally_arena *arena,
                           gtally_pipeline_array *pipelines, gtally_input_notes *notes);

#endif
