/* What amdgpu knows of a card, or does to it, and Vulkan does not. Each of these opens the card's
 * render node for itself, which takes no privilege. Any thread. */
#ifndef GTALLY_AMD_KERNEL_H
#define GTALLY_AMD_KERNEL_H

#include "common/device.h"

struct drm_amdgpu_info_device;

/* False if the kernel does not answer. */
bool amd_kernel_describe(const amd_device *device, struct drm_amdgpu_info_device *info);

/* A mask of the working CUs in each of a shader engine's two arrays. `engine` is below 8. */
const uint32_t *amd_kernel_live_units(const struct drm_amdgpu_info_device *info, uint32_t engine);

/* A stable pstate belongs to the context that set it, and ends with that context or its process. */
typedef struct amd_context {
    int node;
    uint32_t id;
} amd_context;

bool amd_context_open(const amd_device *device, amd_context *context);
void amd_context_close(amd_context context);

/* The AMDGPU_CTX_STABLE_PSTATE_ that the card is in, whoever set it. */
uint32_t amd_context_pstate(amd_context context);

/* 0, or an errno. */
int amd_context_set_pstate(amd_context context, uint32_t pstate);

#endif
