/* The Vulkan device that the compiler program compiles on. It lasts until the program ends. */
#ifndef GTALLY_SHADER_COMPILER_DEVICE_H
#define GTALLY_SHADER_COMPILER_DEVICE_H

#include "shader/child/message.h"

#include <vulkan/vulkan_core.h>

#define COMPILER_FUNCTIONS(X) \
    X(CreateShaderModule) \
    X(DestroyShaderModule) \
    X(CreateDescriptorSetLayout) \
    X(DestroyDescriptorSetLayout) \
    X(CreatePipelineLayout) \
    X(DestroyPipelineLayout) \
    X(CreateComputePipelines) \
    X(CreateGraphicsPipelines) \
    X(DestroyPipeline) \
    X(GetPipelineExecutablePropertiesKHR) \
    X(GetPipelineExecutableStatisticsKHR) \
    X(GetPipelineExecutableInternalRepresentationsKHR)

typedef struct compiler_device {
    VkDevice handle;           /* null until it is open, and for a driver that tells nothing */
    VkShaderStageFlags stages; /* that it can compile */
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceVulkan13Properties properties;
#define DECLARE(name) PFN_vk##name name;
    COMPILER_FUNCTIONS(DECLARE)
#undef DECLARE
} compiler_device;

/* Answers an "open" request. */
gtally_status device_open(compiler_device *device, const gtally_compiler_message *request,
                          json_t *reply, gtally_error *error);

#endif
