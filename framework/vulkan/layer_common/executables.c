#include "vulkan/layer_common/executables.h"

#include "records/environment.h"
#include "util/names.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/offers.h"
#include "vulkan/queries/needs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATISTICS = 128 };

static const gtally_need need = {
    .extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    .feature_name = "pipelineExecutableInfo",
    .feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        sizeof(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR),
        offsetof(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR, pipelineExecutableInfo)}};

static bool is_wanted(void)
{
    const char *value = secure_getenv(GTALLY_ENV_DETAILS);
    return value && strcmp(value, "1") == 0;
}

const VkDeviceCreateInfo *gtally_executables_enable(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    gtally_requirements **requirements)
{
    if (!is_wanted() || gtally_instance_of(physical_device)->is_ours ||
        !gtally_driver_has_extension(physical_device, need.extension))
        return info;
    const VkDeviceCreateInfo *amended;
    *requirements = gtally_requirements_of((const gtally_need *[]){&need}, 1);
    return *requirements &&
                   gtally_requirements_apply(*requirements, info, &amended, NULL) == GTALLY_OK
               ? amended
               : info;
}

bool gtally_executables_are_enabled(const VkDeviceCreateInfo *info)
{
    return is_wanted() && gtally_device_has_extension(info, need.extension) &&
           gtally_device_has_feature(info, &need);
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
                       offsetof(VkGraphicsPipelineCreateInfo, flags),
                   "both start alike");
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

gtally_pipeline_usage gtally_executables_read(const gtally_device *device, VkPipeline pipeline)
{
    gtally_pipeline_usage usage = {"", ""};
    const VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, pipeline};
    VkPipelineExecutableStatisticKHR *all = calloc(MOST_STATISTICS, sizeof *all);
    uint32_t executables = 0;
    if (!all || device->beneath.GetPipelineExecutablePropertiesKHR(device->handle, &info,
                                                                   &executables, NULL) < VK_SUCCESS)
        executables = 0;
    for (uint32_t index = 0; index < executables; index++) {
        const VkPipelineExecutableInfoKHR executable = {
            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, pipeline, index};
        uint32_t count = MOST_STATISTICS;
        for (uint32_t i = 0; i < count; i++)
            all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
        if (device->beneath.GetPipelineExecutableStatisticsKHR(device->handle, &executable, &count,
                                                               all) < VK_SUCCESS)
            count = 0;
        for (uint32_t i = 0; i < count; i++) {
            char *field = field_of(&usage, all[i].name);
            const bool is_whole =
                all[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR ||
                all[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR;
            if (field && is_whole && all[i].value.u64 >= strtoull(field, NULL, 10))
                snprintf(field, sizeof usage.registers, "%" PRIu64, all[i].value.u64);
        }
    }
    free(all);
    return usage;
}
