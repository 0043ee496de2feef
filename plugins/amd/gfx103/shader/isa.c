#include "common/shader/isa.h"

const amd_isa amd_this_isa = {
    .level = AMD_GFX103,
    .name = "RDNA 2",
    .url = AMD_MANUALS "rdna2-shader-instruction-set-architecture.pdf",
    .compiler = "Mesa 22.3 or later",
    .cycles = {.scalar = 2, .vector = 5, .transcendental = 10, .multiply = 8, .double_fma = 22},
    .lds_bytes = 128 << 10,
    .workgroup_barriers = 32,
    .lds_granule = 1024,
    .vgpr_blocks = 64,
};
