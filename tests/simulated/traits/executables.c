/* VK_KHR_pipeline_executable_properties, with the statistics' names of NVIDIA's driver. Every
 * pipeline has two executables; the second takes GTALLY_SIM_REGISTERS, and the first half as many.
 */
#include "simulated/driver/trait.h"

static struct {
    SIM_NEXT(CreateComputePipelines);
    SIM_NEXT(CreateGraphicsPipelines);
} next;

/* Whether each was made to keep statistics. */
static sim_table pipelines;

#define CREATE(function, name, info_type) \
    static VkResult function(VkDevice device, VkPipelineCache cache, uint32_t count, \
                             const info_type *infos, const VkAllocationCallbacks *allocator, \
                             VkPipeline *handles) \
    { \
        const VkResult result = next.name(device, cache, count, infos, allocator, handles); \
        for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) \
            *(bool *)sim_table_add(&pipelines, handles[i], sizeof(bool)) = \
                infos[i].flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR; \
        return result; \
    }
CREATE(create_compute, CreateComputePipelines, VkComputePipelineCreateInfo)
CREATE(create_graphics, CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo)

static VkResult count_executables(VkDevice device, const VkPipelineInfoKHR *info, uint32_t *count,
                                  VkPipelineExecutablePropertiesKHR *properties)
{
    (void)device, (void)info;
    *count = properties ? 0 : 2;
    return properties ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult get_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                               uint32_t *count, VkPipelineExecutableStatisticKHR *statistics)
{
    (void)device;
    if (!*(const bool *)sim_table_find(&pipelines, info->pipeline))
        sim_violation("statistics were read of a pipeline that was not made to keep them");
    const uint64_t registers = (uint64_t)sim_setting("GTALLY_SIM_REGISTERS", 0);
    const VkPipelineExecutableStatisticKHR all[] = {
        {.name = "Register Count", .value.u64 = info->executableIndex ? registers : registers / 2},
        {.name = "Local Memory Size", .value.u64 = UINT64_C(1) << 36},
        {.name = "Shared Memory Size", .value.u64 = 1024}};
    const uint32_t all_count = sizeof all / sizeof *all;
    if (!statistics || *count > all_count)
        *count = all_count;
    for (uint32_t i = 0; statistics && i < *count; i++) {
        statistics[i] = all[i];
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
        statistics[i].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    }
    return *count < all_count ? VK_INCOMPLETE : VK_SUCCESS;
}

#define FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR

static void describe(uint32_t adapter, VkBaseOutStructure *item)
{
    (void)adapter;
    if (item->sType == FEATURES)
        ((VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *)item)->pipelineExecutableInfo =
            VK_TRUE;
}

static const sim_hook hooks[] = {
    SIM_HOOK(CreateComputePipelines, create_compute),
    SIM_HOOK(CreateGraphicsPipelines, create_graphics),
    SIM_ADD(GetPipelineExecutablePropertiesKHR, count_executables),
    SIM_ADD(GetPipelineExecutableStatisticsKHR, get_statistics),
    {0},
};

const sim_trait sim_executables_trait = {
    .variable = "GTALLY_SIM_REGISTERS",
    .extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    .features = FEATURES,
    .hooks = hooks,
    .describe = describe,
};
