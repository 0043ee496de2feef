/* What sets one generation's instruction set apart. Each has it in its folder shader/. */
#ifndef GTALLY_AMD_SHADER_ISA_H
#define GTALLY_AMD_SHADER_ISA_H

#include <stdint.h>

#define AMD_MANUALS \
    "https://www.amd.com/content/dam/amd/en/documents/radeon-tech-docs/" \
    "instruction-set-architectures/"

typedef enum amd_isa_level { AMD_GFX9, AMD_GFX10, AMD_GFX103, AMD_GFX11, AMD_GFX12 } amd_isa_level;

/* The categories. */
typedef enum amd_group {
    AMD_VALU,
    AMD_VALU_TRANS,
    AMD_VALU_DUAL,
    AMD_VALU_MATRIX,
    AMD_INTERP,
    AMD_SALU,
    AMD_SMEM,
    AMD_VMEM_BUFFER,
    AMD_VMEM_GLOBAL,
    AMD_VMEM_SCRATCH,
    AMD_VMEM_FLAT,
    AMD_VMEM_IMAGE,
    AMD_VMEM_SAMPLE,
    AMD_VMEM_BVH,
    AMD_LDS,
    AMD_LDS_PARAM,
    AMD_EXPORT,
    AMD_BRANCH,
    AMD_WAIT,
    AMD_BARRIER,
    AMD_MESSAGE,
    AMD_CONTROL,
    AMD_END,
    AMD_GROUP_COUNT
} amd_group;

typedef struct amd_isa {
    amd_isa_level level;
    const char *name;
    const char *url;
    const char *compiler; /* the releases that compile and disassemble for it */
    /* Latencies as LLVM's scheduler assumes them. */
    struct {
        uint32_t scalar, vector, transcendental, multiply, double_fma;
    } cycles;
    /* Of the four SIMDs that hold a workgroup. */
    uint32_t lds_bytes;
    uint32_t workgroup_barriers;
    uint32_t lds_granule;
    uint32_t vgpr_blocks; /* a SIMD hands its registers out in this many equal pieces */
} amd_isa;

extern const amd_isa amd_this_isa;

#endif
