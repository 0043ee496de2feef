#include "experiments/scenes/stage.h"

#include "workloads/vulkan/internals.h"

#include <scene.vert.h>

#define COLOUR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT VK_FORMAT_D16_UNORM
#define ALL_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

enum { STRIP_ROWS = 16 };

/* It is left in VK_IMAGE_LAYOUT_GENERAL. */
static VkImage create_image(work_vk *vk, VkCommandBuffer commands, VkFormat format, uint32_t size,
                            uint32_t levels, VkImageUsageFlags usage, VkImageView *view)
{
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {size, size, 1},
                                    .mipLevels = levels,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage};
    VkImage image;
    WORK_VK_OK(vkCreateImage(vk->device, &info, NULL, &image));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE, image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk->device, image, &needs);
    WORK_VK_OK(vkBindImageMemory(
        vk->device, image,
        work_vk_allocate_memory(vk, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));

    const VkImageSubresourceRange all = {format == DEPTH_FORMAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                : VK_IMAGE_ASPECT_COLOR_BIT,
                                         0, levels, 0, 1};
    const VkImageViewCreateInfo view_info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                             .image = image,
                                             .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                             .format = format,
                                             .subresourceRange = all};
    WORK_VK_OK(vkCreateImageView(vk->device, &view_info, NULL, view));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE_VIEW, *view);
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .image = image,
                                          .subresourceRange = all};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return image;
}

/* Noise, since a GPU keeps a plain colour in next to no memory. Only two levels are ever read. */
static VkImageView create_texture(work_vk *vk, VkCommandBuffer commands, uint32_t size)
{
    const uint32_t last = (uint32_t)__builtin_ctz(size);
    VkImageView view;
    VkImage image =
        create_image(vk, commands, COLOUR_FORMAT, size, last + 1,
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, &view);
    const work_vk_buffer *strip = work_vk_create_buffer(vk, size * STRIP_ROWS * sizeof(uint32_t));
    uint32_t *texels = strip->data;
    for (uint32_t i = 0, noise = 1; i < size * STRIP_ROWS; i++) {
        noise = (noise ^ (noise >> 15)) * 2654435761U + i;
        texels[i] = (noise & ~0xffU) | RED_OF_FIRST_LEVEL;
    }
    VkBufferImageCopy regions[1024];
    for (uint32_t i = 0; i < size / STRIP_ROWS; i++)
        regions[i] = (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                         .imageOffset.y = (int32_t)(i * STRIP_ROWS),
                                         .imageExtent = {size, STRIP_ROWS, 1}};
    vkCmdCopyBufferToImage(commands, strip->handle, image, VK_IMAGE_LAYOUT_GENERAL,
                           size / STRIP_ROWS, regions);
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {RED_OF_LAST_LEVEL / 255.0F}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, last, 1, 0, 1});
    return view;
}

static void bind_texture(stage *self, VkImageView texture)
{
    work_vk *vk = self->vk;
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                         .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    WORK_VK_OK(vkCreateSampler(vk->device, &nearest, NULL, &sampler));
    work_vk_own(vk, VK_OBJECT_TYPE_SAMPLER, sampler);

    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings =
            &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    VkDescriptorSetLayout set_layout;
    WORK_VK_OK(vkCreateDescriptorSetLayout(vk->device, &set_info, NULL, &set_layout));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, set_layout);
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){ALL_STAGES, 0, sizeof(costs)}};
    WORK_VK_OK(vkCreatePipelineLayout(vk->device, &layout, NULL, &self->layout));
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE_LAYOUT, self->layout);

    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &set_layout};
    WORK_VK_OK(vkCreateDescriptorPool(vk->device, &pool, NULL, &set.descriptorPool));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_POOL, set.descriptorPool);
    WORK_VK_OK(vkAllocateDescriptorSets(vk->device, &set, &self->set));
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = self->set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pImageInfo = &(VkDescriptorImageInfo){sampler, texture, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
}

void stage_create(stage *self, uint32_t texture_size)
{
    work_vk *vk = self->vk;
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    self->colour = create_image(
        vk, commands, COLOUR_FORMAT, self->size, 1,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, &self->views[0]);
    create_image(vk, commands, DEPTH_FORMAT, self->size, 1,
                 VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, &self->views[1]);
    bind_texture(self, create_texture(vk, commands, texture_size));
    work_vk_run(vk, commands);
}

static VkViewport viewport_of(const stage *self)
{
    return (VkViewport){.width = (float)self->size, .height = (float)self->size, .maxDepth = 1};
}

static VkPipelineShaderStageCreateInfo load(const work_vk *vk, VkShaderStageFlagBits which,
                                            const uint32_t *code, size_t bytes)
{
    VkPipelineShaderStageCreateInfo shader = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = which,
        .pName = "main"};
    WORK_VK_OK(
        vkCreateShaderModule(vk->device,
                             &(VkShaderModuleCreateInfo){
                                 VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, bytes, code},
                             NULL, &shader.module));
    return shader;
}

VkPipeline stage_pipeline(const stage *self, const char *name, const uint32_t *fragment_code,
                          size_t bytes)
{
    work_vk *vk = self->vk;
    const VkPipelineShaderStageCreateInfo shaders[] = {
        load(vk, VK_SHADER_STAGE_VERTEX_BIT, scene_vert, sizeof scene_vert),
        load(vk, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, bytes)};
    const VkViewport viewport = viewport_of(self);
    /* clang-format off */
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &(VkFormat){COLOUR_FORMAT}, .depthAttachmentFormat = DEPTH_FORMAT},
        .stageCount = 2,
        .pStages = shaders,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
            .pViewports = self->dynamic_viewport ? NULL : &viewport, .scissorCount = 1,
            .pScissors = &(VkRect2D){.extent = {self->size, self->size}}},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE,
            .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = self->dynamic_viewport,
            .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VIEWPORT}},
        .layout = self->layout};
    /* clang-format on */
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(vk->device, shaders[i].module, NULL);
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
    work_vk_name_pipeline(vk, pipeline, name);
    return pipeline;
}

void stage_begin(const stage *self, VkCommandBuffer commands, VkPipeline pipeline)
{
    VkRenderingAttachmentInfo attachments[2];
    for (int i = 0; i < 2; i++)
        attachments[i] =
            (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = self->views[i],
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .clearValue.depthStencil.depth = (float)i};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea.extent = {self->size, self->size},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &attachments[0],
                                  .pDepthAttachment = &attachments[1]};
    work_vk_barrier(commands);
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->layout, 0, 1,
                            &self->set, 0, NULL);
    const VkViewport viewport = viewport_of(self);
    if (self->dynamic_viewport)
        vkCmdSetViewport(commands, 0, 1, &viewport);
}

void stage_save(const stage *self, VkCommandBuffer commands, const work_vk_buffer *pixels)
{
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {self->size, self->size, 1}};
    work_vk_barrier(commands);
    vkCmdCopyImageToBuffer(commands, self->colour, VK_IMAGE_LAYOUT_GENERAL, pixels->handle, 1,
                           &all);
    work_vk_barrier(commands);
}
