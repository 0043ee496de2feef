/* A pipeline's stages as JSON: for the compiler program, and as the layer and run files keep them.
 * docs/run-format.md has the keys. */
#ifndef GTALLY_RECORDS_PIPELINE_DESCRIPTION_H
#define GTALLY_RECORDS_PIPELINE_DESCRIPTION_H

#include "util/arena.h"

#include <gputally/pipeline.h>
#include <jansson.h>

/* All but the code. NULL when memory runs out. */
json_t *gtally_stage_to_json(const gtally_pipeline_stage *stage);

/* The strings and constants go into `arena`. What the JSON lacks stays zero. */
gtally_pipeline_stage gtally_stage_from_json(const json_t *json, gtally_arena *arena);

uint64_t gtally_module_hash(const void *spirv, size_t bytes);

#endif
