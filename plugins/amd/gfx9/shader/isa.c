#include "common/shader/isa.h"

const amd_isa amd_this_isa = {
    .level = AMD_GFX9,
    .name = "GCN 5 (Vega)",
    .url = AMD_MANUALS "vega-shader-instruction-set-architecture.pdf",
    .compiler = "Mesa 22.3 or later",
    .cycles = {.scalar = 1, .vector = 1, .transcendental = 4, .multiply = 4, .double_fma = 8},
    .lds_bytes = 64 << 10,
    .workgroup_barriers = 16,
    .lds_granule = 512,
    .vgpr_blocks = 64,
};
