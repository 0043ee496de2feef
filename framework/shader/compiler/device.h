/* The Vulkan device that the compiler program compiles on. Its driver stays open until the program
 * ends. */
#ifndef GTALLY_SHADER_COMPILER_DEVICE_H
#define GTALLY_SHADER_COMPILER_DEVICE_H

#include "shader/child/message.h"
#include "shader/compiler/features.h"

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
    X(CreateRayTracingPipelinesKHR) \
    X(DestroyPipeline) \
    X(CreateSampler) \
    X(DestroySampler) \
    X(GetPipelineExecutablePropertiesKHR) \
    X(GetPipelineExecutableStatisticsKHR) \
    X(GetPipelineExecutableInternalRepresentationsKHR)

typedef struct compiler_device {
    VkDevice handle;           /* null until it is open, and for a driver that tells nothing */
    VkShaderStageFlags stages; /* that it can compile */
    struct compiler_driver *driver;
    feature_offers offers;
    feature_set enabled;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceVulkan13Properties properties;
#define DECLARE(name) PFN_vk##name name;
    COMPILER_FUNCTIONS(DECLARE)
#undef DECLARE
} compiler_device;

/* Answers an "open" request. */
gtally_status device_open(compiler_device *device, const gtally_compiler_message *request,
                          json_t *reply, gtally_error *error);

/* Changes `handle` to a device with just these features. No object of the former may be left. */
gtally_status device_enable(compiler_device *device, const feature_set *features,
                            gtally_error *error);

/* A function of the driver's instance, or NULL; and the physical device to call it with. */
PFN_vkVoidFunction device_adapter_function(const compiler_device *device, const char *name,
                                           VkPhysicalDevice *adapter);

/* By a feature's name in Vulkan's structs. */
static inline bool device_offers(const compiler_device *device, const char *feature)
{
    return features_have(&device->offers.features, feature);
}

static inline bool device_has(const compiler_device *device, const char *feature)
{
    return features_have(&device->enabled, feature);
}

#endif
