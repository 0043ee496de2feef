#include "vulkan/gpa/device.h"

#include "util/array.h"
#include "vulkan/gpa/plugins.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define AMD_INTERFACE "VK_AMD_gpa_interface"
#define AMD_PLUGIN_PREFIX "amd-gfx"

enum { GENERATED_COMMANDS_FEATURES_TYPE = 1000572000 };

/* VkGpaDeviceClockModeInfoAMD, which older Vulkan headers lack. */
enum { CLOCK_MODE_INFO_TYPE = 1000133004 };
enum {
    CLOCKS_DEFAULT = 0,
    CLOCKS_PROFILING = 2,
    CLOCKS_MIN_MEMORY,
    CLOCKS_MIN_ENGINE,
    CLOCKS_PEAK
};

typedef struct clock_mode_info {
    VkStructureType sType;
    const void *pNext;
    uint32_t mode;
    float ratios_to_peak[2];
} clock_mode_info;

static PFN_vkVoidFunction device_function(const gpa_device *device, const char *name)
{
    return device->vulkan.get_device_proc_addr(device->vulkan.device, name);
}

static PFN_vkVoidFunction instance_function(const gpa_device *device, const char *name)
{
    return device->vulkan.get_instance_proc_addr(device->vulkan.instance, name);
}

static gpa_status reach_vulkan(gpa_device *device, const void *info, uint32_t flags)
{
    gpa_open_info *vulkan = &device->vulkan;
    const bool is_long = flags & GPA_OPEN_LONG_INFO;
    memcpy(vulkan, info,
           is_long ? sizeof *vulkan : offsetof(gpa_open_info, get_instance_proc_addr));
    if (!vulkan->instance || !vulkan->physical_device || !vulkan->device)
        return GPA_FAIL(GPA_HARDWARE_NOT_SUPPORTED,
                        "the instance, the physical device or the device is null");
    if (!is_long) {
        device->loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
        if (!device->loader)
            return GPA_FAIL(GPA_LOAD_FAILED, "cannot load Vulkan: %s", dlerror());
        vulkan->get_instance_proc_addr =
            (PFN_vkGetInstanceProcAddr)dlsym(device->loader, "vkGetInstanceProcAddr");
        vulkan->get_device_proc_addr =
            (PFN_vkGetDeviceProcAddr)dlsym(device->loader, "vkGetDeviceProcAddr");
    }
    return vulkan->get_instance_proc_addr && vulkan->get_device_proc_addr ? GPA_OK
                                                                          : GPA_FAIL_NULL();
}

/* A device has the functions only of its version, and of the extensions that were enabled. */
static uint32_t find_version(const gpa_device *device)
{
    if (device_function(device, "vkResetQueryPool"))
        return VK_API_VERSION_1_2;
    return device_function(device, "vkTrimCommandPool") ? VK_API_VERSION_1_1 : VK_API_VERSION_1_0;
}

static void describe_enabled(gpa_device *device)
{
    static const struct {
        const char *extension;
        const char *function;
    } signs[GPA_MAX_EXTENSIONS] = {
        {AMD_INTERFACE, "vkCreateGpaSessionAMD"},
        {VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME, "vkResetQueryPoolEXT"},
        {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, "vkAcquireProfilingLockKHR"},
        {"VK_EXT_device_generated_commands", "vkCmdExecuteGeneratedCommandsEXT"},
        {"VK_KHR_maintenance5", "vkGetRenderingAreaGranularityKHR"},
        {VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, "vkGetBufferDeviceAddressKHR"},
    };
    device->enabled = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                           .pNext = &device->host_reset,
                                           .ppEnabledExtensionNames = device->extensions,
                                           .pEnabledFeatures = &device->features};
    for (size_t i = 0; i < GTALLY_COUNT_OF(signs); i++) {
        if (device_function(device, signs[i].function))
            device->extensions[device->enabled.enabledExtensionCount++] = signs[i].extension;
    }
    device->has_amd_interface = gpa_device_has_extension(device, AMD_INTERFACE);
    device->has_host_reset =
        find_version(device) >= VK_API_VERSION_1_2 ||
        gpa_device_has_extension(device, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME);

    device->features = (VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = VK_TRUE,
                                                  .occlusionQueryPrecise = VK_TRUE};
    device->host_reset = (VkPhysicalDeviceHostQueryResetFeatures){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES,
        .pNext = &device->performance_queries,
        .hostQueryReset = device->has_host_reset};
    device->performance_queries = (VkPhysicalDevicePerformanceQueryFeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
        .pNext = &device->addresses,
        .performanceCounterQueryPools = VK_TRUE};
    device->addresses = (VkPhysicalDeviceBufferDeviceAddressFeatures){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        .pNext = &device->generated_commands,
        .bufferDeviceAddress = VK_TRUE};
    device->generated_commands = (gpa_generated_commands_features){
        .sType = (VkStructureType)GENERATED_COMMANDS_FEATURES_TYPE,
        .deviceGeneratedCommands = VK_TRUE};
}

static uint32_t find_graphics_family(const gpa_device *device)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = GTALLY_COUNT_OF(families);
    const PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families =
        (PFN_vkGetPhysicalDeviceQueueFamilyProperties)instance_function(
            device, "vkGetPhysicalDeviceQueueFamilyProperties");
    get_families(device->vulkan.physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    }
    return 0;
}

static bool set_clocks(const gpa_device *device, uint32_t mode)
{
    typedef VkResult(VKAPI_PTR * setter)(VkDevice, clock_mode_info *);
    const setter set = (setter)device_function(device, "vkSetGpaDeviceClockModeAMD");
    clock_mode_info info = {.sType = (VkStructureType)CLOCK_MODE_INFO_TYPE, .mode = mode};
    return set && set(device->vulkan.device, &info) == VK_SUCCESS;
}

/* When a clock mode ends, amdgpu brings back `auto` or a profiling level, and forgets any other. */
static bool has_own_performance_level(const gpa_device *device)
{
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &bus};
    const PFN_vkGetPhysicalDeviceProperties2 get_properties =
        (PFN_vkGetPhysicalDeviceProperties2)instance_function(
            device, find_version(device) >= VK_API_VERSION_1_1
                        ? "vkGetPhysicalDeviceProperties2"
                        : "vkGetPhysicalDeviceProperties2KHR");
    if (!get_properties)
        return false;
    get_properties(device->vulkan.physical_device, &properties);
    char path[128];
    snprintf(path, sizeof path,
             "/sys/bus/pci/devices/%04x:%02x:%02x.%x/power_dpm_force_performance_level",
             bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction);
    char level[32];
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_own = fscanf(file, "%31s", level) == 1 && strcmp(level, "auto") != 0 &&
                        !strstr(level, "profile_");
    fclose(file);
    return is_own;
}

static void hold_clocks(gpa_device *device, uint32_t flags)
{
    if (!device->has_amd_interface || (flags & GPA_OPEN_CLOCKS_NONE))
        return;
    if (has_own_performance_level(device)) {
        gpa_log_warning(
            NULL, GTALLY_LOG_WARNING,
            "the clocks are left as they are, since the kernel would not restore the card's "
            "power_dpm_force_performance_level afterwards; set that to 'auto' while you measure");
        return;
    }
    device->holds_clocks =
        set_clocks(device, flags & GPA_OPEN_CLOCKS_PEAK         ? CLOCKS_PEAK
                           : flags & GPA_OPEN_CLOCKS_MIN_MEMORY ? CLOCKS_MIN_MEMORY
                           : flags & GPA_OPEN_CLOCKS_MIN_ENGINE ? CLOCKS_MIN_ENGINE
                                                                : CLOCKS_PROFILING);
    if (device->holds_clocks)
        return;
    /* The call can fail after it has changed the mode. */
    set_clocks(device, CLOCKS_DEFAULT);
    gpa_log_warning(NULL, GTALLY_LOG_WARNING,
                    "the driver cannot set the clocks; close any other profiler, and check that "
                    "this user may set them");
}

/* Without AMD's extension we cannot set the clocks, and a plugin may know another way. */
static uint32_t clock_flags(const gpa_device *device, uint32_t flags)
{
    if (device->holds_clocks)
        return GTALLY_VULKAN_HOST_SETS_CLOCKS;
    return device->has_amd_interface || (flags & GPA_OPEN_CLOCKS_NONE)
               ? GTALLY_VULKAN_CLOCKS_UNCHANGED
               : 0;
}

gpa_status gpa_device_open(gpa_device *device, const void *info, uint32_t flags)
{
    const gpa_status status = reach_vulkan(device, info, flags);
    if (status != GPA_OK)
        return status;
    describe_enabled(device);
    device->queue_family = find_graphics_family(device);
    hold_clocks(device, flags);

    const gtally_context_params host = {.struct_size = sizeof host, .log = gpa_log_warning};
    const gtally_vulkan_adapter vulkan = {
        .struct_size = sizeof vulkan,
        .instance_version = find_version(device),
        .instance = device->vulkan.instance,
        .physical_device = device->vulkan.physical_device,
        .get_instance_proc_addr = device->vulkan.get_instance_proc_addr,
        /* A client that brings its own functions may be a layer. */
        .flags = (flags & GPA_OPEN_LONG_INFO ? GTALLY_VULKAN_BENEATH_LOADER : 0) |
                 clock_flags(device, flags),
    };
    const bool opened =
        gpa_create_host(&host, &device->host, GPA_ERROR) == GTALLY_OK &&
        gtally_adapter_open_vulkan(device->host, &vulkan, &device->adapter, GPA_ERROR) ==
            GTALLY_OK &&
        gtally_catalog_create(device->adapter, NULL, &device->catalog, GPA_ERROR) == GTALLY_OK;
    return opened ? GPA_OK : GPA_FAILED;
}

void gpa_device_close(gpa_device *device)
{
    gtally_catalog_destroy(device->catalog);
    gtally_adapter_close(device->adapter);
    gtally_context_destroy(device->host);
    if (device->holds_clocks)
        set_clocks(device, CLOCKS_DEFAULT);
    if (device->loader)
        dlclose(device->loader);
}

bool gpa_device_has_extension(const gpa_device *device, const char *name)
{
    for (uint32_t i = 0; i < device->enabled.enabledExtensionCount; i++) {
        if (strcmp(device->extensions[i], name) == 0)
            return true;
    }
    return false;
}

const char *gpa_device_amd_plugin(const gpa_device *device)
{
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(device->adapter, i)); i++) {
        if (route->route &&
            strncmp(route->plugin, AMD_PLUGIN_PREFIX, strlen(AMD_PLUGIN_PREFIX)) == 0)
            return route->plugin;
    }
    return NULL;
}
