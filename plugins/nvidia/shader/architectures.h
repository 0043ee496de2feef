/* What one streaming multiprocessor (SM) holds, for each compute capability. */
#ifndef NVIDIA_SHADER_ARCHITECTURES_H
#define NVIDIA_SHADER_ARCHITECTURES_H

#include <gputally/abi/shader.h>
#include <stdbool.h>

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
    /* What Vulkan's driver was measured to give its graphics queue, reserving none; else 0. */
    uint32_t vulkan_shared_kib;
} architecture;

/* By the PCI id, for a GPU that NVML cannot be asked about. 0 if it is not known. */
uint32_t compute_capability_of(uint32_t device_id);

/* With no warps if it is not known. A target has the hardware's figures, as in NVIDIA's calculator;
 * a GPU that is present has what its driver lets a shader use of them, where that is known. */
architecture architecture_of(uint32_t compute_capability, bool is_present);

/* As in gtally_ext_shader. */
gtally_status architecture_occupancy(const architecture *sm, const gtally_shader_usage *usage,
                                     gtally_wave_limits *limits, gtally_error *error);

#endif
