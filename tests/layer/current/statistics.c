/* Makes one pipeline in a way that decides its code, and prints what the driver says of each of its
 * executables. Its shaders are those of tests/shader/data/recorded. */
#include "layer/current/current.h"

#include <inttypes.h>
#include <string.h>

#define TYPE(name) VK_STRUCTURE_TYPE_##name
#define STAGE(name) VK_SHADER_STAGE_##name
#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static const VkPipelineCreateFlags capture = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;

static VkPipelineLayout create_layout(const work_vk *vk, VkDescriptorType first_type)
{
    VkSampler sampler;
    const VkSamplerCreateInfo sampling = {TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR};
    WORK_VK_OK(vkCreateSampler(vk->device, &sampling, NULL, &sampler));
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, first_type, 1, STAGE(ALL), NULL},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, STAGE(ALL), &sampler},
        {2, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, STAGE(ALL), NULL}};
    const VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                      .bindingCount = 3, .pBindings = bindings};
    VkDescriptorSetLayout set;
    WORK_VK_OK(vkCreateDescriptorSetLayout(vk->device, &set_info, NULL, &set));
    const VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                             .pSetLayouts = &set};
    VkPipelineLayout layout;
    WORK_VK_OK(vkCreatePipelineLayout(vk->device, &info, NULL, &layout));
    vkDestroyDescriptorSetLayout(vk->device, set, NULL);
    return layout;
}

static VkPipeline create_compute(const work_vk *vk, const char *kind)
{
    const VkPipelineRobustnessCreateInfoEXT unchecked = {
        TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT),
        .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT};
    const VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), strcmp(kind, "not-robust") ? NULL : &unchecked, capture,
        load_stage(vk, STAGE(COMPUTE_BIT), "sum.comp.spv"),
        .layout = create_layout(vk, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* As DXVK does: from four libraries, whose flags are in their chains. */
static VkPipeline create_linked(const work_vk *vk, const char *kind)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(vk, STAGE(VERTEX_BIT), "pass.vert.spv"),
        load_stage(vk, STAGE(FRAGMENT_BIT), "pass.frag.spv")};
    VkPipelineRenderingCreateInfo rendering = {
        TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R16G16_SFLOAT}};
    VkGraphicsPipelineLibraryCreateInfoEXT part = {TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT),
                                                   &rendering, 0};
    const VkPipelineCreateFlags2CreateInfo flags = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, &part,
        capture | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR |
            VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                      VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
                                      VK_DYNAMIC_STATE_CULL_MODE};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        &flags,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NULL, 0, 1,
                &(VkVertexInputBindingDescription){.stride = 4}, 1,
                &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R8G8B8A8_UNORM}},
        .pInputAssemblyState = STATE(InputAssemblyState, INPUT_ASSEMBLY_STATE,
                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(ViewportState, VIEWPORT_STATE, .viewportCount = 0),
        .pRasterizationState = STATE(RasterizationState, RASTERIZATION_STATE, .lineWidth = 1),
        .pDepthStencilState = STATE(DepthStencilState, DEPTH_STENCIL_STATE, .flags = 0),
        .pColorBlendState =
            STATE(ColorBlendState, COLOR_BLEND_STATE, .attachmentCount = 1,
                  .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 3}),
        .pDynamicState =
            STATE(DynamicState, DYNAMIC_STATE, .dynamicStateCount = 3, .pDynamicStates = dynamic),
        .layout = create_layout(vk, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)};
    const VkPipelineMultisampleStateCreateInfo *samples =
        STATE(MultisampleState, MULTISAMPLE_STATE, .rasterizationSamples = 1);
    VkPipeline libraries[4];
    for (int i = 0; i < 4; i++) {
        part.flags = 1U << i;
        info.stageCount =
            !!(part.flags & (PART(PRE_RASTERIZATION_SHADERS) | PART(FRAGMENT_SHADER)));
        info.pStages = &stages[part.flags == PART(FRAGMENT_SHADER)];
        info.pMultisampleState = part.flags == PART(FRAGMENT_OUTPUT_INTERFACE) ? samples : NULL;
        WORK_VK_OK(
            vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &libraries[i]));
    }
    const VkGraphicsPipelineCreateInfo linked = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, 4,
                                          libraries},
        capture |
            (strcmp(kind, "optimized") ? 0 : VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT),
        .layout = info.layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &linked, NULL, &pipeline));
    return pipeline;
}

static VkRayTracingShaderGroupCreateInfoKHR group_of(uint32_t general, uint32_t any_hit)
{
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    return (VkRayTracingShaderGroupCreateInfoKHR){
        TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR),
        .type = general == none ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        general,
        none,
        any_hit,
        none};
}

/* With "ray-library", all but the last of its stages are in a library. */
static VkPipeline create_rays(const work_vk *vk, const char *kind)
{
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(vk, STAGE(RAYGEN_BIT_KHR), "trace.rgen.spv"),
        load_stage(vk, STAGE(ANY_HIT_BIT_KHR), "skip.rahit.spv"),
        load_stage(vk, STAGE(MISS_BIT_KHR), "sky.rmiss.spv"),
        load_stage(vk, STAGE(MISS_BIT_KHR), "shadow.rmiss.spv")};
    const VkRayTracingShaderGroupCreateInfoKHR groups[] = {group_of(0, none), group_of(none, 1),
                                                           group_of(2, none), group_of(3, none)};
    VkRayTracingPipelineCreateInfoKHR info = {
        TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
        NULL,
        capture,
        4,
        stages,
        4,
        groups,
        1,
        .layout = create_layout(vk, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)};
    VkPipeline library, pipeline;
    const VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        TYPE(RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR), NULL, 32, 8};
    const VkPipelineLibraryCreateInfoKHR libraries = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL,
                                                      1, &library};
    if (strcmp(kind, "ray-library") == 0) {
        info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        info.stageCount = info.groupCount = 3;
        info.pLibraryInterface = &interface;
        WORK_VK_OK(CALL(vk, vkCreateRayTracingPipelinesKHR, vk->device, VK_NULL_HANDLE,
                        VK_NULL_HANDLE, 1, &info, NULL, &library));
        info.flags = capture;
        info.stageCount = info.groupCount = 1;
        info.pStages = &stages[3];
        info.pLibraryInfo = &libraries;
    }
    WORK_VK_OK(CALL(vk, vkCreateRayTracingPipelinesKHR, vk->device, VK_NULL_HANDLE, VK_NULL_HANDLE,
                    1, &info, NULL, &pipeline));
    return pipeline;
}

static void print_executables(const work_vk *vk, VkPipeline pipeline)
{
    enum { MOST = 64 };
    uint32_t executables = 0;
    WORK_VK_OK(CALL(vk, vkGetPipelineExecutablePropertiesKHR, vk->device,
                    &(VkPipelineInfoKHR){TYPE(PIPELINE_INFO_KHR), NULL, pipeline}, &executables,
                    NULL));
    for (uint32_t index = 0; index < executables; index++) {
        VkPipelineExecutableStatisticKHR all[MOST];
        uint32_t count = MOST;
        for (uint32_t i = 0; i < count; i++)
            all[i] = (VkPipelineExecutableStatisticKHR){
                .sType = TYPE(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
        const VkPipelineExecutableInfoKHR info = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR), NULL,
                                                  pipeline, index};
        WORK_VK_OK(CALL(vk, vkGetPipelineExecutableStatisticsKHR, vk->device, &info, &count, all));
        for (uint32_t i = 0; i < count; i++) {
            if (!strcasestr(all[i].name, "hash"))
                printf("%s=%" PRIu64 " ", all[i].name, all[i].value.u64);
        }
        putchar('\n');
    }
}

void print_statistics(const char *kind)
{
    VkPhysicalDeviceRobustness2FeaturesEXT robust = {
        TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT), &wide_flags,
        .robustBufferAccess2 = VK_TRUE};
    VkPhysicalDevicePipelineRobustnessFeaturesEXT each = {
        TYPE(PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT), &robust, VK_TRUE};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        TYPE(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT), &each, VK_TRUE};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = {
        TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR), &libraries,
        .rayTracingPipeline = VK_TRUE};
    work_vk *vk = create_device(
        EXTENSIONS("VK_KHR_pipeline_executable_properties", "VK_EXT_robustness2",
                   "VK_EXT_pipeline_robustness", "VK_KHR_pipeline_library",
                   "VK_EXT_graphics_pipeline_library", "VK_KHR_ray_tracing_pipeline",
                   "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"),
        &(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR){
            TYPE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR), &rays, VK_TRUE});
    /* The same shader, made otherwise, comes first and never runs. */
    const bool has_twins = strcmp(kind, "robust-twins") == 0;
    for (int i = 0; has_twins && i < 2; i++)
        create_compute(vk, "not-robust");
    VkPipeline pipeline = strstr(kind, "robust") ? create_compute(vk, kind)
                          : strstr(kind, "ray")  ? create_rays(vk, kind)
                                                 : create_linked(vk, kind);
    print_executables(vk, pipeline);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    /* With no descriptors, which only a GPU that runs no shader takes. */
    if (has_twins) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdDispatch(commands, 1, 1, 1);
    }
    vkCmdFillBuffer(commands, vk->sums->handle, 0, 4, 0);
    work_vk_run(vk, commands);
}
