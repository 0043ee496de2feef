/* The records by which the layer keeps a program's pipelines, for `gputally shader`. */
#ifndef GTALLY_RECORDS_SHADERS_H
#define GTALLY_RECORDS_SHADERS_H

#include "records/format.h"

typedef struct gtally_module_record {
    gtally_record head;
    uint64_t hash;
    uint64_t spirv_bytes;
    uint32_t spirv[];
} gtally_module_record;

/* What a pipeline is made of, as JSON: its "stages" and its "state", which docs/shader-runs.md
 * describes; the ids of the "libraries" that it links; and whether it "is_library" itself. A shader
 * object that "is_part" of sets is linked as a library is. */
typedef struct gtally_description_record {
    gtally_record head;
    uint32_t pipeline;
    uint32_t reserved;
    char text[];
} gtally_description_record;

/* Facts that a run does not keep. */
#define GTALLY_PART_FACT "part"     /* the id of each shader object of a set; the first names it */
#define GTALLY_ENGINE_FACT "engine" /* of pipeline 0: the program's engine, or else its name */

/* Something that is known of a pipeline. The text is a name, '=' and a value. */
typedef struct gtally_pipeline_fact_record {
    gtally_record head;
    uint32_t pipeline;
    uint32_t reserved;
    char text[];
} gtally_pipeline_fact_record;

#endif
