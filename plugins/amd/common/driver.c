#include "common/driver.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

typedef struct driver_query {
    const gtally_vulkan_adapter *vulkan;
    PFN_vkGetPhysicalDeviceProperties2 get_properties; /* both NULL on a bare 1.0 instance */
    PFN_vkGetPhysicalDeviceFeatures2 get_features;
    VkExtensionProperties *extensions;
    uint32_t extension_count;
} driver_query;

static bool has_extension(const driver_query *self, const char *name)
{
    for (uint32_t i = 0; i < self->extension_count; i++) {
        if (strcmp(self->extensions[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

/* Both give false, and leave `item` alone, if the driver cannot be asked for it. */
static bool ask_properties(const driver_query *self, const char *extension, void *item)
{
    if (!self->get_properties || !has_extension(self, extension))
        return false;
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        .pNext = item};
    self->get_properties(self->vulkan->physical_device, &head);
    return true;
}

static bool ask_features(const driver_query *self, const char *extension, void *item)
{
    if (!self->get_features || !has_extension(self, extension))
        return false;
    VkPhysicalDeviceFeatures2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .pNext = item};
    self->get_features(self->vulkan->physical_device, &head);
    return true;
}

static void describe_shader_cores(const driver_query *self, amd_device *device)
{
    VkPhysicalDeviceShaderCorePropertiesAMD core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
    ask_properties(self, VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME, &core);
    device->shader_engines = core.shaderEngineCount;
    device->arrays_per_engine = core.shaderArraysPerEngineCount;
    device->compute_units_per_array = core.computeUnitsPerShaderArray;
    device->simds_per_compute_unit = core.simdPerComputeUnit;
    device->waves_per_simd = core.wavefrontsPerSimd;

    VkPhysicalDeviceShaderCoreProperties2AMD active = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
    ask_properties(self, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME, &active);
    device->compute_units = active.activeComputeUnitCount;
}

static void describe_gpa(const driver_query *self, amd_device *device)
{
    gpa_properties_2 revision = {.sType = GPA_TYPE_PROPERTIES_2, .revisionId = device->revision};
    gpa_properties properties = {.sType = GPA_TYPE_PROPERTIES, .pNext = &revision};
    device->has_gpa = ask_properties(self, GPA_EXTENSION_NAME, &properties);
    if (!device->has_gpa)
        return;
    /* The driver fills in the blocks, but does not say how many it wrote. */
    if (properties.perfBlockCount > AMD_MAX_DRIVER_BLOCKS)
        properties.perfBlockCount = AMD_MAX_DRIVER_BLOCKS;
    device->gpa_block_count = properties.perfBlockCount;
    properties.pPerfBlocks = device->gpa_blocks;
    ask_properties(self, GPA_EXTENSION_NAME, &properties);
    device->revision = revision.revisionId;
    device->max_thread_trace_bytes = properties.maxSqttSeBufferSize;
    device->gpa_features.sType = GPA_TYPE_FEATURES;
    ask_features(self, GPA_EXTENSION_NAME, &device->gpa_features);
}

static gtally_status list_extensions(driver_query *self, gtally_error *error)
{
    const PFN_vkEnumerateDeviceExtensionProperties list =
        GTALLY_INSTANCE_PROC(self->vulkan, vkEnumerateDeviceExtensionProperties);
    VkResult result = list(self->vulkan->physical_device, NULL, &self->extension_count, NULL);
    if (result >= 0) {
        self->extensions = calloc(self->extension_count + 1, sizeof *self->extensions);
        if (!self->extensions)
            return GTALLY_FAIL_MEMORY(error);
        result =
            list(self->vulkan->physical_device, NULL, &self->extension_count, self->extensions);
    }
    if (result < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "the driver cannot list its extensions (VkResult %d); try vulkaninfo",
                           result);
    return GTALLY_OK;
}

gtally_status amd_driver_describe(const gtally_vulkan_adapter *vulkan, amd_device *device,
                                  gtally_error *error)
{
    const bool is_core = vulkan->instance_version >= VK_API_VERSION_1_1;
    driver_query self = {
        .vulkan = vulkan,
        .get_properties = is_core ? GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties2)
                                  : GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties2KHR),
        .get_features = is_core ? GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2)
                                : GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2KHR),
    };
    const gtally_status status = list_extensions(&self, error);
    if (status == GTALLY_OK) {
        const PFN_vkGetPhysicalDeviceProperties get_basics =
            GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties);
        VkPhysicalDeviceProperties basics;
        get_basics(vulkan->physical_device, &basics);
        device->tick_ns = basics.limits.timestampPeriod;

        const PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families =
            GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceQueueFamilyProperties);
        device->family_count = AMD_MAX_FAMILIES;
        get_families(vulkan->physical_device, &device->family_count, device->families);

        VkPhysicalDevicePerformanceQueryFeaturesKHR query = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR};
        ask_features(&self, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, &query);
        device->has_performance_query =
            query.performanceCounterQueryPools && query.performanceCounterMultipleQueryPools;

        device->has_calibration = has_extension(&self, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);

        VkPhysicalDeviceDrmPropertiesEXT node = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT};
        ask_properties(&self, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME, &node);
        device->render_minor = node.hasRender ? (uint32_t)node.renderMinor : 0;

        describe_shader_cores(&self, device);
        describe_gpa(&self, device);
    }
    free(self.extensions);
    return status;
}
