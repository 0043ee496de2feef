#include "common/generation.h"
#include "common/gpa/extension.h"

const amd_generation amd_this_generation = {
    .description = "AMD RDNA 1",
    .aliases = "rdna1 gfx10.1 gfx101",
    .compiler_targets = "gfx101?",
    .has_blocks = AMD_BLOCK_BIT(GPA_BLOCK_GL2C),
    .lacks_blocks = AMD_BLOCK_BIT(GPA_BLOCK_GE_SE),
    .simds_per_compute_unit = 2,
    .waves_per_simd = 20,
    .sq_max_events = 16,
    /* Vertex shaders mostly run as the hardware's GS stage, and this then reads 0. */
    .unreliable_blocks = "SQ_VS",
};
