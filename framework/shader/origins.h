/* Which shaders a pipeline gives, and what each is made of: a stage, and an executable that the
 * compiler has just made or that the program's own driver made. */
#ifndef GTALLY_SHADER_ORIGINS_H
#define GTALLY_SHADER_ORIGINS_H

#include "shader/child/message.h"

#include <gputally/pipeline.h>

typedef struct gtally_origin {
    const gtally_pipeline_stage *stage; /* the last of those that it holds; NULL if it has none */
    uint32_t stages;
    uint32_t executable; /* an index, or GTALLY_NO_EXECUTABLE */
    bool traverses;      /* the driver's own, so `stage` is only the pipeline's first */
} gtally_origin;

#define GTALLY_NO_EXECUTABLE UINT32_MAX

/* Machine code gives an origin for each executable, and SPIR-V one for each stage: `origins` has
 * room for either, and starts zeroed. Gives their number. */
uint32_t gtally_find_origins(const gtally_pipeline *pipeline, const json_t *state,
                             const json_t *executables, bool machine_code, gtally_origin *origins);

#endif
