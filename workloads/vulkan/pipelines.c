/* Pipelines, and the layouts and the descriptor set that they share. */
#include "workloads/vulkan/internals.h"

#include <cover.vert.h>
#include <work.comp.h>
#include <work.frag.h>

enum { SUM_WORDS = 16384 }; /* as in work.comp */

static VkDescriptorSet allocate_set(work_vk *vk, VkDescriptorSetLayout layout)
{
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    const VkDescriptorPoolCreateInfo pool_info = {.sType =
                                                      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                  .maxSets = 1,
                                                  .poolSizeCount = 2,
                                                  .pPoolSizes = sizes};
    VkDescriptorPool pool;
    WORK_VK_OK(vkCreateDescriptorPool(vk->device, &pool_info, NULL, &pool));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_POOL, pool);

    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    VkDescriptorSet set;
    WORK_VK_OK(vkAllocateDescriptorSets(vk->device, &info, &set));
    return set;
}

VkDescriptorSet work_vk_create_set(work_vk *vk, uint32_t count,
                                   const VkDescriptorSetLayoutBinding *bindings,
                                   VkDescriptorSetLayout *layout)
{
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings};
    WORK_VK_OK(vkCreateDescriptorSetLayout(vk->device, &info, NULL, layout));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, *layout);

    const VkDescriptorBufferInfo buffer = {vk->sums->handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = allocate_set(vk, *layout),
                                        .descriptorCount = 1,
                                        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
    return write.dstSet;
}

VkPipelineLayout work_vk_create_layout(work_vk *vk, VkDescriptorSetLayout set_layout,
                                       VkPushConstantRange constants)
{
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    VkPipelineLayout layout;
    WORK_VK_OK(vkCreatePipelineLayout(vk->device, &info, NULL, &layout));
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout);
    return layout;
}

static VkPipelineLayout create_cost_layout(work_vk *vk, VkDescriptorSetLayout set_layout,
                                           VkShaderStageFlags stage)
{
    return work_vk_create_layout(
        vk, set_layout, (VkPushConstantRange){stage | vk->extra_push_stages, 0, sizeof(uint32_t)});
}

void work_vk_create_bindings(work_vk *vk)
{
    vk->sums = work_vk_create_buffer_in(vk, SUM_WORDS * sizeof(uint32_t),
                                        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const VkDescriptorSetLayoutBinding binding = {.descriptorType =
                                                      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                  .descriptorCount = 1,
                                                  .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayout set_layout;
    vk->set = work_vk_create_set(vk, 1, &binding, &set_layout);
    vk->layout = create_cost_layout(vk, set_layout, VK_SHADER_STAGE_COMPUTE_BIT);
    vk->graphics_layout = create_cost_layout(vk, set_layout, VK_SHADER_STAGE_FRAGMENT_BIT);
}

static VkSpecializationInfo specialize(const uint32_t *variant)
{
    static const VkSpecializationMapEntry entry = {.size = sizeof *variant};
    return (VkSpecializationInfo){1, &entry, sizeof *variant, variant};
}

/* The caller destroys the module. */
static VkPipelineShaderStageCreateInfo create_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                                    const uint32_t *code, size_t bytes,
                                                    const VkSpecializationInfo *constants)
{
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code};
    VkPipelineShaderStageCreateInfo info = {.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage,
                                            .pName = "main",
                                            .pSpecializationInfo = constants};
    WORK_VK_OK(vkCreateShaderModule(vk->device, &module, NULL, &info.module));
    return info;
}

static VkPipeline adopt(work_vk *vk, VkPipeline pipeline, const char *name)
{
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
    if (name)
        work_vk_name_pipeline(vk, pipeline, name);
    return pipeline;
}

VkPipeline work_vk_compile(work_vk *vk, const char *name, uint32_t variant, VkPipelineLayout layout,
                           const uint32_t *code, size_t bytes)
{
    const VkSpecializationInfo constants = specialize(&variant);
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = create_stage(vk, VK_SHADER_STAGE_COMPUTE_BIT, code, bytes, &constants),
        .layout = layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(vk->device, info.stage.module, NULL);
    return adopt(vk, pipeline, name);
}

VkPipeline work_vk_compute_pipeline(work_vk *vk, const char *name, uint32_t variant)
{
    return work_vk_compile(vk, name, variant, vk->layout, work_comp, sizeof work_comp);
}

static const VkPipelineVertexInputStateCreateInfo no_vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineInputAssemblyStateCreateInfo triangle_list = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineRasterizationStateCreateInfo filled = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineColorBlendAttachmentState add_red = {
    .blendEnable = VK_TRUE,
    .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
    .colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
static const VkPipelineColorBlendStateCreateInfo additive = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &add_red};

VkPipeline work_vk_graphics_pipeline(work_vk *vk, const char *name, uint32_t variant,
                                     const work_vk_target *target, uint32_t subpass)
{
    const VkSpecializationInfo constants = specialize(&variant);
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, cover_vert, sizeof cover_vert, NULL),
        create_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, work_frag, sizeof work_frag, &constants)};
    const uint32_t size = target->options.size;
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = (float)size, .height = (float)size, .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {size, size}}};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = target->samples};
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .viewMask = target->view_mask,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){WORK_VK_FORMAT}};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .pNext = target->options.dynamic ? &rendering : NULL,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &no_vertex_input,
                                               .pInputAssemblyState = &triangle_list,
                                               .pViewportState = &viewport,
                                               .pRasterizationState = &filled,
                                               .pMultisampleState = &multisample,
                                               .pColorBlendState = &additive,
                                               .layout = vk->graphics_layout,
                                               .renderPass = target->pass,
                                               .subpass = subpass};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(vk->device, stages[0].module, NULL);
    vkDestroyShaderModule(vk->device, stages[1].module, NULL);
    return adopt(vk, pipeline, name);
}
