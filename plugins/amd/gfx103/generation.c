#include "common/generation.h"
#include "common/gpa/extension.h"

const amd_generation amd_this_generation = {
    .description = "AMD RDNA 2",
    .aliases = "rdna2 gfx10.3",
    .compiler_targets = "gfx103?",
    .has_blocks = AMD_BLOCK_BIT(GPA_BLOCK_GE_SE),
    .lacks_blocks = AMD_BLOCK_BIT(GPA_BLOCK_SQ_WGP),
    .simds_per_compute_unit = 2,
    .waves_per_simd = 16,
    .sq_max_events = 16,
    /* Vertex shaders mostly run as the hardware's GS stage, and this then reads 0. */
    .unreliable_blocks = "SQ_VS",
    .radv_query_since = "22.2",
    .radv_query_faults = "RADV_WRITES",
};
