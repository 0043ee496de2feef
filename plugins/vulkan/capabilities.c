#include "capabilities.h"

#include "quirks.h"

#include <stdlib.h>
#include <string.h>

typedef struct extension_list {
    uint32_t count;
    VkExtensionProperties *items;
} extension_list;

static bool has_extension(const extension_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

static bool can_calibrate(const gtally_vulkan_adapter *vulkan)
{
    enum { MAX_DOMAINS = 16 };
    const PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT get_domains =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceCalibrateableTimeDomainsEXT);
    VkTimeDomainEXT domains[MAX_DOMAINS];
    uint32_t count = MAX_DOMAINS;
    if (!get_domains || get_domains(vulkan->physical_device, &count, domains) < 0)
        return false;
    bool device = false;
    bool host = false;
    for (uint32_t i = 0; i < count; i++) {
        device |= domains[i] == VK_TIME_DOMAIN_DEVICE_EXT;
        host |= domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    }
    return device && host;
}

static void chain_if(bool wanted, VkPhysicalDeviceFeatures2 *features, void *link)
{
    if (!wanted)
        return;
    ((VkBaseOutStructure *)link)->pNext = features->pNext;
    features->pNext = link;
}

static void probe_features(const gtally_vulkan_adapter *vulkan, const extension_list *extensions,
                           capabilities *found)
{
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceHostQueryResetFeatures reset = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES};
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDevicePerformanceQueryFeaturesKHR performance = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR};
    chain_if(found->host_reset_is_core ||
                 has_extension(extensions, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME),
             &all, &reset);
    chain_if(has_extension(extensions, VK_EXT_MESH_SHADER_EXTENSION_NAME), &all, &mesh);
    chain_if(has_extension(extensions, VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME), &all,
             &performance);

    const PFN_vkGetPhysicalDeviceFeatures2 get_features =
        vulkan->instance_version >= VK_API_VERSION_1_1
            ? GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2)
            : GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2KHR);
    if (get_features)
        get_features(vulkan->physical_device, &all);
    else
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures)
    (vulkan->physical_device, &all.features);

    found->statistics = all.features.pipelineStatisticsQuery;
    found->precise_occlusion = all.features.occlusionQueryPrecise;
    found->mesh_shaders = has_extension(extensions, VK_EXT_MESH_SHADER_EXTENSION_NAME);
    found->nv_mesh_shaders = has_extension(extensions, VK_NV_MESH_SHADER_EXTENSION_NAME);
    found->mesh_statistics = found->statistics && mesh.meshShaderQueries;
    found->host_reset = reset.hostQueryReset;
    found->performance_queries = performance.performanceCounterQueryPools;
    found->several_performance_pools = performance.performanceCounterMultipleQueryPools;
    found->calibration = get_features &&
                         has_extension(extensions, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME) &&
                         can_calibrate(vulkan);
}

gtally_status capabilities_probe(const gtally_adapter_info *adapter,
                                 const gtally_vulkan_adapter *vulkan, capabilities *found)
{
    VkPhysicalDeviceProperties properties;
    GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceProperties)
    (vulkan->physical_device, &properties);
    *found = (capabilities){
        .driver_id = adapter->driver_id,
        .quirks = quirks_of(adapter),
        .runs_on_cpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .tick_ns = properties.limits.timestampPeriod,
        .family_count = MAX_QUEUE_FAMILIES,
        .host_reset_is_core = vulkan->instance_version >= VK_API_VERSION_1_2 &&
                              properties.apiVersion >= VK_API_VERSION_1_2,
    };
    GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceQueueFamilyProperties)
    (vulkan->physical_device, &found->family_count, found->families);

    const PFN_vkEnumerateDeviceExtensionProperties list_extensions =
        GTALLY_INSTANCE_PROC(vulkan, vkEnumerateDeviceExtensionProperties);
    extension_list extensions = {0};
    if (list_extensions(vulkan->physical_device, NULL, &extensions.count, NULL) < 0)
        return GTALLY_ERROR_DRIVER;
    extensions.items = calloc(extensions.count + 1, sizeof *extensions.items);
    if (!extensions.items)
        return GTALLY_ERROR_MEMORY;
    const VkResult listed =
        list_extensions(vulkan->physical_device, NULL, &extensions.count, extensions.items);
    if (listed >= 0)
        probe_features(vulkan, &extensions, found);
    free(extensions.items);
    return listed >= 0 ? GTALLY_OK : GTALLY_ERROR_DRIVER;
}

capabilities capabilities_typical(void)
{
    return (capabilities){
        .tick_ns = 1,
        .family_count = 1,
        .families = {{.queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
                      .timestampValidBits = 64}},
        .statistics = true,
        .mesh_shaders = true,
        .mesh_statistics = true,
        .precise_occlusion = true,
    };
}

VkQueueFamilyProperties capabilities_family(const capabilities *adapter, uint32_t family)
{
    return family < adapter->family_count ? adapter->families[family]
                                          : (VkQueueFamilyProperties){0};
}
