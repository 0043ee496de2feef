/* What one streaming multiprocessor (SM) holds, for each compute capability. */
#ifndef NVIDIA_SHADER_ARCHITECTURES_H
#define NVIDIA_SHADER_ARCHITECTURES_H

#include <gputally/abi/shader.h>

enum { WARP_SIZE = 32 };

typedef struct architecture {
    uint32_t compute_capability; /* major * 10 + minor */
    const char *family;
    const char *name;
    uint32_t warps;
    uint32_t workgroups;
    uint32_t shared_kib;
    uint32_t shared_granule_bytes;
    uint32_t reserved_shared_bytes; /* for each workgroup */
} architecture;

/* NULL if it is not known. */
const architecture *architecture_of(uint32_t compute_capability);

/* As in gtally_ext_shader. */
gtally_status architecture_occupancy(const architecture *sm, const gtally_shader_usage *usage,
                                     gtally_wave_limits *limits, gtally_error *error);

#endif
