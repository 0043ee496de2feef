/* How often each block of a workload's shaders ran, joined to their static listings. */
#ifndef GTALLY_INSPECT_BLOCK_PROFILE_H
#define GTALLY_INSPECT_BLOCK_PROFILE_H

#include "inspect/inspection.h"
#include "inspect/used_pipelines.h"
#include "util/arena.h"

#include <gputally/shader.h>

typedef struct gtally_counted_block {
    uint32_t label;
    uint32_t instruction_count;
    uint64_t executions;
} gtally_counted_block;

/* One for each entry point, however many pipelines, devices and processes had it. */
typedef struct gtally_profiled_shader {
    gtally_pipeline_stage code;
    uint64_t hash; /* of its module */
    uint64_t key;
    gtally_shader_users users;
    gtally_counted_block *blocks; /* by label */
    uint32_t block_count;
    uint64_t executed_blocks, executed_instructions;
    const gtally_shader *listing; /* it may have a problem, and then no blocks */
} gtally_profiled_shader;

/* Zeroed, it is empty. */
typedef struct gtally_block_profile {
    GTALLY_ARRAY(gtally_profiled_shader) shaders; /* those that ran, the busiest first */
    uint64_t executed_instructions;
    gtally_used_pipelines pipelines;
    gtally_arena arena;
    gtally_adapter *target;
    gtally_shader_profile *listings;
} gtally_block_profile;

/* Release it even after a failure, and before the context. */
gtally_status gtally_block_profile_take(gtally_inspection *inspection, gtally_event_range range,
                                        gtally_block_profile *profile);
/* The second half of that: from the inspection's latest run. */
gtally_status gtally_block_profile_read(gtally_inspection *inspection,
                                        gtally_block_profile *profile);
gtally_status gtally_block_profile_join(gtally_block_profile *profile, gtally_context *context,
                                        gtally_error *error);
void gtally_block_profile_release(gtally_block_profile *profile);

/* How often the block with this label ran. */
uint64_t gtally_block_executions(const gtally_profiled_shader *shader, uint32_t label);

#endif
