/* Drawing with add.frag to a target of 16 by 16.
 *
 * "draws" has one pass in which three draws add amounts of 1, 2 and 4, and then copies the target;
 * it is submitted twice. Its words say how the pass is made: dynamic, secondary, subpasses (one for
 * each draw), query (around the draws), suspended (between the draws), multiview, multisampled.
 *
 * "mesh" draws from buffers, with a depth attachment: an indexed draw, then an indirect one. */
#include "inspection/workload/scenes.h"

#include <add.frag.h>
#include <mesh.vert.h>
#include <stdio.h>
#include <whole.vert.h>

enum { SIZE = 16, DRAW_COUNT = 3 };

#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT_S8_UINT
#define STATE(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO

static VkPipeline create_pipeline(work_vk *vk, const work_vk_target *target, uint32_t subpass,
                                  bool is_mesh)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, is_mesh ? mesh_vert : whole_vert,
                     is_mesh ? sizeof mesh_vert : sizeof whole_vert),
        create_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, add_frag, sizeof add_frag)};
    const VkFormat depth = is_mesh ? DEPTH_FORMAT : VK_FORMAT_UNDEFINED;
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        NULL,
        target->view_mask,
        1,
        &(VkFormat){WORK_VK_FORMAT},
        depth,
        depth};
    const VkPipelineColorBlendAttachmentState adding = {VK_TRUE, VK_BLEND_FACTOR_ONE,
                                                        VK_BLEND_FACTOR_ONE,
                                                        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = target->pass ? NULL : &rendering,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                STATE(VERTEX_INPUT), NULL, 0, is_mesh,
                &(VkVertexInputBindingDescription){1, 2 * sizeof(float),
                                                   VK_VERTEX_INPUT_RATE_VERTEX},
                is_mesh, &(VkVertexInputAttributeDescription){0, 1, VK_FORMAT_R32G32_SFLOAT, 0}},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                STATE(INPUT_ASSEMBLY), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){STATE(VIEWPORT), NULL, 0, 1,
                                                 &(VkViewport){0, 0, SIZE, SIZE, 0, 1}, 1,
                                                 &(VkRect2D){{0, 0}, {SIZE, SIZE}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){STATE(RASTERIZATION), .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){STATE(MULTISAMPLE),
                                                    .rasterizationSamples = target->samples},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                STATE(DEPTH_STENCIL), .depthTestEnable = is_mesh, .depthWriteEnable = is_mesh,
                .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){STATE(COLOR_BLEND), .attachmentCount = 1,
                                                   .pAttachments = &adding},
        .layout = vk->graphics_layout,
        .renderPass = target->pass,
        .subpass = subpass,
    };
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(vk->device, stages[i].module, NULL);
    return pipeline;
}

/* The pipeline is bound once, so that a pass that is begun again must have kept it. */
static void draw_range(work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline, uint32_t first,
                       uint32_t end)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (uint32_t i = first; i < end; i++) {
        vkCmdPushConstants(commands, vk->graphics_layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof i,
                           &(uint32_t){1U << i});
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

static void draw_in_secondaries(work_vk *vk, VkCommandBuffer commands, const work_vk_target *target,
                                VkPipeline pipeline)
{
    VkCommandBuffer secondaries[2];
    for (uint32_t i = 0; i < COUNT_OF(secondaries); i++) {
        secondaries[i] = work_vk_begin_secondary(vk, VK_NULL_HANDLE, 0, target, 0);
        draw_range(vk, secondaries[i], pipeline, 2 * i, 2 + i);
        work_vk_end(secondaries[i]);
    }
    work_vk_begin_pass(commands, target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands, COUNT_OF(secondaries), secondaries);
}

static void draw_in_parts(work_vk *vk, VkCommandBuffer commands, const work_vk_target *target)
{
    for (uint32_t i = 0; i < DRAW_COUNT; i++) {
        if (i && target->pass)
            vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
        else if (i)
            work_vk_end_pass(commands, target);
        if (!i || !target->pass)
            work_vk_begin_pass(commands, target,
                               (i ? VK_RENDERING_RESUMING_BIT : 0) |
                                   (i + 1 < DRAW_COUNT ? VK_RENDERING_SUSPENDING_BIT : 0));
        draw_range(vk, commands, create_pipeline(vk, target, target->pass ? i : 0, false), i,
                   i + 1);
    }
}

static void draw_inline(work_vk *vk, VkCommandBuffer commands, const work_vk_target *target,
                        VkPipeline pipeline, bool has_query)
{
    VkQueryPool queries = work_vk_create_queries(vk, VK_QUERY_TYPE_OCCLUSION, 1, 0);
    vkCmdResetQueryPool(commands, queries, 0, 1);
    work_vk_begin_pass(commands, target, 0);
    if (has_query)
        vkCmdBeginQuery(commands, queries, 0, 0);
    draw_range(vk, commands, pipeline, 0, DRAW_COUNT);
    if (has_query)
        vkCmdEndQuery(commands, queries, 0);
}

void run_draws(work_vk *vk, const char *words)
{
    const bool has_subpasses = strstr(words, "subpasses"),
               is_suspended = strstr(words, "suspended");
    const work_vk_target_options options = {
        SIZE, strstr(words, "multiview") ? 2 : 1, has_subpasses ? DRAW_COUNT : 1,
        is_suspended || strstr(words, "dynamic"), strstr(words, "multisampled")};
    const work_vk_target *target = work_vk_create_target(vk, &options);
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    if (has_subpasses || is_suspended)
        draw_in_parts(vk, commands, target);
    else if (strstr(words, "secondary"))
        draw_in_secondaries(vk, commands, target, create_pipeline(vk, target, 0, false));
    else
        draw_inline(vk, commands, target, create_pipeline(vk, target, 0, false),
                    strstr(words, "query"));
    work_vk_end_pass(commands, target);
    if (!options.multisampled)
        work_vk_save_target(commands, target);
    work_vk_end(commands);
    for (int i = 0; i < 2; i++) {
        work_vk_submit(vk->queue, 1, &commands);
        WORK_VK_OK(vkQueueWaitIdle(vk->queue));
        printf("second pixel %g\n", ((const float *)target->saved->data)[1]);
        fflush(stdout);
    }
}

static VkBuffer create_filled(work_vk *vk, const char *name, VkBufferUsageFlags usage,
                              const void *data, size_t bytes)
{
    enum { START = 16 };
    const work_vk_buffer buffer = create_buffer(vk, name, START + bytes, usage);
    memcpy((char *)buffer.data + START, data, bytes);
    return buffer.handle;
}

void run_mesh(work_vk *vk, const char *words)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    static const uint32_t indices[] = {2, 0, 1};
    static const VkDrawIndirectCommand arguments = {3, 1, 0, 0};
    const VkImageAspectFlags aspects = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const VkDeviceSize start = 16;
    (void)words;
    const work_vk_target *target =
        work_vk_create_target(vk, &(work_vk_target_options){.size = SIZE, .dynamic = true});
    VkImage depths =
        create_image(vk, "depths",
                     (VkImageCreateInfo){.format = DEPTH_FORMAT,
                                         .extent = {SIZE, SIZE, 1},
                                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                                  VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT});
    const VkRenderingAttachmentInfo colour = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL,
                                              target->view, VK_IMAGE_LAYOUT_GENERAL,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingAttachmentInfo depth = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        NULL,
        create_view(vk, depths, DEPTH_FORMAT, (VkImageSubresourceRange){aspects, 0, 1, 0, 1}),
        layout,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .clearValue.depthStencil = {1, 77}};
    VkBuffer vertices =
        create_filled(vk, "corners", VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, corners, sizeof corners);

    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    work_vk_discard_target(commands, target);
    change_layout(commands, depths, aspects, 0, layout);
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     NULL,
                                                     0,
                                                     {{0, 0}, {SIZE, SIZE}},
                                                     1,
                                                     0,
                                                     1,
                                                     &colour,
                                                     &depth,
                                                     &depth});
    work_vk_bind_graphics(vk, commands, create_pipeline(vk, target, 0, true), 1);
    vkCmdBindVertexBuffers(commands, 1, 1, &vertices, &start);
    vkCmdBindIndexBuffer(
        commands,
        create_filled(vk, "indices", VK_BUFFER_USAGE_INDEX_BUFFER_BIT, indices, sizeof indices),
        start, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    vkCmdDrawIndirect(commands,
                      create_filled(vk, "arguments", VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                    &arguments, sizeof arguments),
                      start, 1, 0);
    vkCmdEndRendering(commands);
    work_vk_run(vk, commands);
}
