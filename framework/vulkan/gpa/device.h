/* The client's Vulkan device, as the host library needs it described. GPUPerfAPI's interface gives
 * only handles, so the rest is found out where Vulkan allows, and assumed where it does not. */
#ifndef GTALLY_VULKAN_GPA_DEVICE_H
#define GTALLY_VULKAN_GPA_DEVICE_H

#include "vulkan/gpa/call.h"

#include <gputally/gputally.h>

enum { GPA_MAX_EXTENSIONS = 6 };

/* VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT, which older Vulkan headers lack. */
typedef struct gpa_generated_commands_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 deviceGeneratedCommands;
    VkBool32 dynamicGeneratedPipelineLayout;
} gpa_generated_commands_features;

typedef struct gpa_device {
    void *loader;
    gpa_open_info vulkan;
    gtally_context *host;
    gtally_adapter *adapter;
    gtally_catalog *catalog;

    uint32_t queue_family; /* that every command buffer is taken to be of */
    bool has_host_reset;
    bool has_amd_interface; /* VK_AMD_gpa_interface is enabled */
    bool holds_clocks;

    /* The extensions that are enabled, and the features that the client is asked to enable. */
    VkDeviceCreateInfo enabled;
    const char *extensions[GPA_MAX_EXTENSIONS];
    VkPhysicalDeviceFeatures features;
    VkPhysicalDeviceHostQueryResetFeatures host_reset;
    VkPhysicalDevicePerformanceQueryFeaturesKHR performance_queries;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
    gpa_generated_commands_features generated_commands;
} gpa_device;

/* `device` starts zeroed, never moves, and needs closing after a failure too. */
gpa_status gpa_device_open(gpa_device *device, const void *info, uint32_t flags);
void gpa_device_close(gpa_device *device);

bool gpa_device_has_extension(const gpa_device *device, const char *name);

/* The name of the AMD generation's plugin that serves it, such as "amd-gfx11"; or NULL. */
const char *gpa_device_amd_plugin(const gpa_device *device);

#endif
