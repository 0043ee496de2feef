/* Compute kernels with a known bottleneck, over two buffers in the GPU's own memory. */
#ifndef TESTS_NVIDIA_GPU_KERNELS_H
#define TESTS_NVIDIA_GPU_KERNELS_H

#include "workloads/work_vulkan.h"

typedef enum kernel {
    KERNEL_LINK,
    KERNEL_COPY,
    KERNEL_ARITHMETIC,
    KERNEL_CHASE,
    KERNEL_TILED
} kernel;

enum { KERNEL_ELEMENT_BYTES = 16 };

/* Its objects last until the process ends. */
typedef struct kernels {
    work_vk *vk;
    uint32_t elements; /* in each buffer: a power of two */
    VkShaderModule module;
    VkPipelineLayout layout;
    VkDescriptorSet set;
} kernels;

kernels kernels_create(work_vk *vk, uint32_t elements);
VkPipeline kernels_pipeline(const kernels *all, const char *name, kernel which,
                            uint32_t group_size);
void kernels_dispatch(const kernels *all, VkCommandBuffer commands, VkPipeline pipeline,
                      uint32_t groups, uint32_t rounds);

#endif
