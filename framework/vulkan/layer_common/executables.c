#include "vulkan/layer_common/executables.h"

#include "records/environment.h"
#include "records/executables.h"
#include "util/names.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/layer.h"
#include "vulkan/layer_common/offers.h"
#include "vulkan/queries/needs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const gtally_need need = {
    .extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    .feature_name = "pipelineExecutableInfo",
    .feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        sizeof(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR),
        offsetof(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR, pipelineExecutableInfo)}};

/* RADV has the flag in its cache's keys, and compiles alike when it is asked again later. */
static bool would_compile_again(VkPhysicalDevice physical_device)
{
    const gtally_instance *instance = gtally_instance_of(physical_device);
    VkPhysicalDeviceProperties properties;
    ((PFN_vkGetPhysicalDeviceProperties)instance->next_proc_addr(
        instance->handle, "vkGetPhysicalDeviceProperties"))(physical_device, &properties);
    return strstr(properties.deviceName, "RADV");
}

static bool is_wanted(VkPhysicalDevice physical_device)
{
    const char *value = secure_getenv(GTALLY_ENV_DETAILS);
    if (gtally_instance_of(physical_device)->is_ours)
        return false;
    return (value && strcmp(value, "1") == 0) ||
           (gtally_this_layer.wants_statistics && gtally_this_layer.wants_statistics() &&
            !would_compile_again(physical_device));
}

const VkDeviceCreateInfo *gtally_executables_enable(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    gtally_requirements **requirements)
{
    if (!is_wanted(physical_device) ||
        !gtally_driver_has_extension(physical_device, need.extension))
        return info;
    const VkDeviceCreateInfo *amended;
    *requirements = gtally_requirements_of((const gtally_need *[]){&need}, 1);
    return *requirements &&
                   gtally_requirements_apply(*requirements, info, &amended, NULL) == GTALLY_OK
               ? amended
               : info;
}

bool gtally_executables_are_enabled(VkPhysicalDevice physical_device,
                                    const VkDeviceCreateInfo *info)
{
    return gtally_device_has_extension(info, need.extension) &&
           gtally_device_has_feature(info, &need) && is_wanted(physical_device);
}

static bool has_binaries(const void *chain)
{
    const VkPipelineBinaryInfoKHR *given =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    const VkPipelineCreateFlags2CreateInfo *wider =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return (given && given->binaryCount) ||
           (wider && (wider->flags & VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR));
}

const void *gtally_executables_ask(const gtally_device *device, const void *infos, uint32_t count,
                                   size_t info_bytes, gtally_arena *arena)
{
    _Static_assert(offsetof(VkComputePipelineCreateInfo, flags) ==
                           offsetof(VkGraphicsPipelineCreateInfo, flags) &&
                       offsetof(VkComputePipelineCreateInfo, flags) ==
                           offsetof(VkRayTracingPipelineCreateInfoKHR, flags),
                   "all start alike");
    char *copies =
        device->keeps_statistics ? gtally_arena_copy(arena, infos, count, info_bytes) : NULL;
    for (uint32_t i = 0; copies && i < count; i++) {
        VkComputePipelineCreateInfo *info = (void *)(copies + i * info_bytes);
        /* Binaries hold no statistics, and must be made and used with the same flags. */
        if (has_binaries(info->pNext))
            return infos;
        const uint32_t wider_type = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO;
        VkPipelineCreateFlags2CreateInfo *wider = gtally_chain_own(arena, &info->pNext, wider_type);
        if (wider)
            wider->flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
        else if (gtally_chain_find(info->pNext, wider_type))
            return infos;
        else
            info->flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    }
    return copies ? copies : infos;
}

/* The names are each driver's own. */
static char *field_of(gtally_pipeline_usage *usage, const char *name)
{
    if (gtally_same_name(name, "Register Count") || gtally_same_name(name, "VGPRs"))
        return usage->registers;
    return gtally_same_name(name, "Shared Memory Size") || gtally_same_name(name, "LDS size")
               ? usage->shared_memory
               : NULL;
}

gtally_pipeline_usage gtally_usage_of(const json_t *executables)
{
    gtally_pipeline_usage usage = {"", ""};
    for (size_t i = 0; i < json_array_size(executables); i++) {
        const char *name;
        json_t *value;
        json_object_foreach (json_object_get(json_array_get(executables, i), "statistics"), name,
                             value) {
            char *field = field_of(&usage, name);
            if (field && json_is_integer(value) &&
                json_integer_value(value) >= strtoll(field, NULL, 10))
                snprintf(field, sizeof usage.registers, "%lld", json_integer_value(value));
        }
    }
    return usage;
}

static json_t *read_statistics(const gtally_device *device, VkPipeline pipeline, uint32_t index)
{
    const VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                    NULL, pipeline, index};
    const PFN_vkGetPipelineExecutableStatisticsKHR get =
        device->beneath.GetPipelineExecutableStatisticsKHR;
    uint32_t count = 0;
    VkPipelineExecutableStatisticKHR *all =
        get(device->handle, &executable, &count, NULL) < 0 ? NULL : calloc(count + 1, sizeof *all);
    for (uint32_t i = 0; all && i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (!all || get(device->handle, &executable, &count, all) < 0)
        count = 0;
    json_t *statistics = json_object();
    for (uint32_t i = 0; i < count; i++) {
        double value = 0;
        if (gtally_statistic_value(&all[i], &value))
            json_object_set_new(statistics, all[i].name,
                                all[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR
                                    ? json_real(value)
                                    : json_integer((json_int_t)value));
    }
    free(all);
    return statistics;
}

json_t *gtally_executables_read(const gtally_device *device, VkPipeline pipeline)
{
    const VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, pipeline};
    const PFN_vkGetPipelineExecutablePropertiesKHR get =
        device->beneath.GetPipelineExecutablePropertiesKHR;
    uint32_t count = 0;
    VkPipelineExecutablePropertiesKHR *all =
        get(device->handle, &info, &count, NULL) < 0 ? NULL : calloc(count + 1, sizeof *all);
    for (uint32_t i = 0; all && i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (!all || get(device->handle, &info, &count, all) < 0)
        count = 0;
    json_t *executables = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_t *executable = gtally_executable_to_json(&all[i]);
        json_object_set_new(executable, "statistics", read_statistics(device, pipeline, i));
        json_array_append_new(executables, executable);
    }
    free(all);
    return executables;
}
