#include "common/generation.h"
#include "common/gpa/extension.h"

const amd_generation amd_this_generation = {
    .description = "AMD RDNA 4",
    .aliases = "rdna4",
    .compiler_targets = "gfx120?",
    .has_blocks = AMD_BLOCK_BIT(GPA_BLOCK_SQ_WGP),
    .lacks_blocks = AMD_BLOCK_BIT(GPA_BLOCK_GDS),
    .simds_per_compute_unit = 2,
    .waves_per_simd = 16,
    .sq_max_events = 8,
    .counts_only_when_profiling = true,
    .radv_query_since = "26.3",
    .radv_query_faults = "RADV_WRITES RADV_INSTRUCTIONS RADV_READS",
};
