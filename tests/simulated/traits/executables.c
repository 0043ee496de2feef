/* VK_KHR_pipeline_executable_properties, with the statistics' names of NVIDIA's driver. A
 * compute or fragment shader takes GTALLY_SIM_REGISTERS, and a vertex shader half as many.
 */
#include "simulated/driver/trait.h"

static struct {
    SIM_NEXT(CreateComputePipelines);
    SIM_NEXT(CreateGraphicsPipelines);
} next;

typedef struct made_pipeline {
    bool is_compute;
    bool keeps_statistics;
} made_pipeline;

static sim_table pipelines;

#define CREATE(function, name, info_type, is_compute) \
    static VkResult function(VkDevice device, VkPipelineCache cache, uint32_t count, \
                             const info_type *infos, const VkAllocationCallbacks *allocator, \
                             VkPipeline *handles) \
    { \
        const VkResult result = next.name(device, cache, count, infos, allocator, handles); \
        for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) \
            *(made_pipeline *)sim_table_add(&pipelines, handles[i], sizeof(made_pipeline)) = \
                (made_pipeline){is_compute, \
                                infos[i].flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR}; \
        return result; \
    }
CREATE(create_compute, CreateComputePipelines, VkComputePipelineCreateInfo, true)
CREATE(create_graphics, CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, false)

static VkResult count_executables(VkDevice device, const VkPipelineInfoKHR *info, uint32_t *count,
                                  VkPipelineExecutablePropertiesKHR *properties)
{
    (void)device;
    const bool is_compute =
        ((const made_pipeline *)sim_table_find(&pipelines, info->pipeline))->is_compute;
    const VkShaderStageFlags stages[] = {VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_VERTEX_BIT};
    const uint32_t all_count = is_compute ? 1 : 2;
    if (!properties || *count > all_count)
        *count = all_count;
    for (uint32_t i = 0; properties && i < *count; i++) {
        properties[i].stages = is_compute ? VK_SHADER_STAGE_COMPUTE_BIT : stages[i];
        properties[i].subgroupSize = 32;
    }
    return *count < all_count ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult get_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                               uint32_t *count, VkPipelineExecutableStatisticKHR *statistics)
{
    (void)device;
    if (!((const made_pipeline *)sim_table_find(&pipelines, info->pipeline))->keeps_statistics)
        sim_violation("statistics were read of a pipeline that was not made to keep them");
    const uint64_t registers = (uint64_t)sim_setting("GTALLY_SIM_REGISTERS", 0);
    const VkPipelineExecutableStatisticKHR all[] = {
        {.name = "Register Count", .value.u64 = info->executableIndex ? registers / 2 : registers},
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
