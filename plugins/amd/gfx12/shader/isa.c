#include "common/shader/isa.h"

const amd_isa amd_this_isa = {
    .level = AMD_GFX12,
    .name = "RDNA 4",
    .url = AMD_MANUALS "rdna4-instruction-set-architecture.pdf",
    .compiler = "Mesa 25.0 or later, built with LLVM 19 or later",
    .cycles = {.scalar = 2, .vector = 5, .transcendental = 10, .multiply = 8, .double_fma = 38},
    .lds_bytes = 128 << 10,
    .workgroup_barriers = 32,
    .lds_granule = 1024,
    .vgpr_blocks = 64,
};
