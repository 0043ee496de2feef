#include "common/generation.h"
#include "common/gpa/extension.h"

const amd_generation amd_this_generation = {
    .description = "AMD Vega",
    .aliases = "vega gcn5",
    .compiler_targets = "gfx90[02469c]",
    .has_blocks = AMD_BLOCK_BIT(GPA_BLOCK_TCC) | AMD_BLOCK_BIT(GPA_BLOCK_RMI),
    .simds_per_compute_unit = 4,
    .waves_per_simd = 10,
    .sq_max_events = 8,
};
