#include "common/generation.h"
#include "common/gpa/extension.h"

const amd_generation amd_this_generation = {
    .description = "AMD RDNA 3 and 3.5",
    .aliases = "rdna3 rdna3.5 gfx11.5",
    .compiler_targets = "gfx11??",
    .has_blocks = AMD_BLOCK_BIT(GPA_BLOCK_SQ_WGP) | AMD_BLOCK_BIT(GPA_BLOCK_GDS),
    .simds_per_compute_unit = 2,
    .waves_per_simd = 16,
    .sq_max_events = 8,
    .counts_only_when_profiling = true,
    .radv_query_since = "26.2",
    .radv_query_faults = "RADV_WRITES RADV_INSTRUCTIONS",
};
