/* One pass with two draws, each of a triangle that sets all 4 by 4 pixels to its trips. The words:
 *
 *     mesh        by a task and a mesh shader, in place of three vertices
 *     libraries   the pipeline is linked from two libraries
 *     heap        the shaders have push data, and no layout
 *     full        the fragment shader reads the last word of the push constants too, and adds that
 *     host        the host gives the image its layout
 *     feedback    both draws are within transform feedback, and their buffers are bound by address
 *     conditional both are within conditional rendering by address
 *     remapped    the pass says where its attachment is */
#include "inspection/current_workload/scenes.h"

enum { SIDE = 4 };

#define FORMAT VK_FORMAT_R32_UINT
#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

static const VkRenderingAttachmentLocationInfo remapping = {
    TYPE(RENDERING_ATTACHMENT_LOCATION_INFO), .colorAttachmentCount = 2,
    .pColorAttachmentLocations = (const uint32_t[]){1, 0}};

static VkPipeline create(const work_vk *vk, VkGraphicsPipelineCreateInfo info, const void *chain,
                         VkPipelineCreateFlags2 flags)
{
    info.pNext = &(VkPipelineCreateFlags2CreateInfo){
        TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO), .pNext = chain,
        .flags = flags | (info.layout ? 0 : VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* The fragment shader is the first stage. */
static VkPipeline link_parts(const work_vk *vk, VkGraphicsPipelineCreateInfo info,
                             const void *chain)
{
    const VkGraphicsPipelineLibraryFlagsEXT parts[] = {
        PART(FRAGMENT_SHADER) | PART(FRAGMENT_OUTPUT_INTERFACE),
        PART(VERTEX_INPUT_INTERFACE) | PART(PRE_RASTERIZATION_SHADERS)};
    VkPipeline libraries[COUNT_OF(parts)];
    info.stageCount = 1;
    for (size_t i = 0; i < COUNT_OF(parts); i++, info.pStages++)
        libraries[i] = create(
            vk, info,
            &(VkGraphicsPipelineLibraryCreateInfoEXT){
                TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), .pNext = chain, .flags = parts[i]},
            VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR);
    return create(vk, (VkGraphicsPipelineCreateInfo){.sType = info.sType, .layout = info.layout},
                  &(VkPipelineLibraryCreateInfoKHR){TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR),
                                                    .libraryCount = COUNT_OF(parts),
                                                    .pLibraries = libraries},
                  0);
}

static VkPipeline create_pipeline(const work_vk *vk, const char *words, VkPipelineLayout layout)
{
    const bool is_mesh = strstr(words, "mesh"), feeds = strstr(words, "feedback");
    const bool is_remapped = strstr(words, "remapped");
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT,
                   strstr(words, "full") ? "full.frag" : "trips.frag"),
        is_mesh
            ? load_stage(vk, VK_SHADER_STAGE_MESH_BIT_EXT, "trips.mesh")
            : load_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, feeds ? "feedback.vert" : "trips.vert"),
        load_stage(vk, VK_SHADER_STAGE_TASK_BIT_EXT, "trips.task")};
    const VkPipelineColorBlendAttachmentState writes[] = {{.colorWriteMask = 1},
                                                          {.colorWriteMask = 1}};
    const VkPipelineRenderingCreateInfo rendering = {
        TYPE(PIPELINE_RENDERING_CREATE_INFO), .pNext = is_remapped ? &remapping : NULL,
        .colorAttachmentCount = 1 + is_remapped,
        .pColorAttachmentFormats = (VkFormat[]){VK_FORMAT_UNDEFINED, FORMAT} + !is_remapped};
    const VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .stageCount = 2 + is_mesh,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NULL, 0, feeds,
                &(VkVertexInputBindingDescription){.stride = sizeof(uint32_t)}, feeds,
                &(VkVertexInputAttributeDescription){.format = FORMAT}},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0,
                                                 1, &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1,
                                                 &(VkRect2D){.extent = {SIDE, SIDE}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState = &(
            VkPipelineDepthStencilStateCreateInfo){TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO)},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                   .attachmentCount = 1 + is_remapped,
                                                   .pAttachments = writes},
        .layout = layout};
    return strstr(words, "libraries") ? link_parts(vk, info, &rendering)
                                      : create(vk, info, &rendering, 0);
}

static void begin_pass(work_vk *vk, const char *words, VkCommandBuffer commands)
{
    const bool is_remapped = strstr(words, "remapped");
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImage image = create_image(vk, "target",
                                 (VkImageCreateInfo){.format = FORMAT,
                                                     .extent = {SIDE, SIDE, 1},
                                                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                                              VK_IMAGE_USAGE_HOST_TRANSFER_BIT});
    const VkHostImageLayoutTransitionInfo change = {
        TYPE(HOST_IMAGE_LAYOUT_TRANSITION_INFO), .image = image,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .subresourceRange = whole};
    if (strstr(words, "host"))
        WORK_VK_OK(CALL(vkTransitionImageLayout)(vk->device, 1, &change));
    else
        change_layout(commands, image, whole.aspectMask, 0, change.newLayout);
    const VkRenderingAttachmentInfo attachments[] = {
        {TYPE(RENDERING_ATTACHMENT_INFO)},
        {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = create_view(vk, image, FORMAT, whole),
         .imageLayout = change.newLayout, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR}};
    vkCmdBeginRendering(commands,
                        &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea.extent = {SIDE, SIDE},
                                           .layerCount = 1, .colorAttachmentCount = 1 + is_remapped,
                                           .pColorAttachments = attachments + !is_remapped});
    if (is_remapped)
        CALL(vkCmdSetRenderingAttachmentLocations)(commands, &remapping);
}

static void begin_feedback(work_vk *vk, VkCommandBuffer commands)
{
    const addressed_buffer given =
        create_addressed(vk, "given", 12, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    const addressed_buffer fed =
        create_addressed(vk, "fed", 24, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
    memcpy(given.words, (uint32_t[]){10, 20, 30}, given.bytes);
    const VkBindVertexBuffer3InfoKHR vertices = {TYPE(BIND_VERTEX_BUFFER_3_INFO_KHR),
                                                 .addressRange = {given.address, given.bytes, 0}};
    const VkBindTransformFeedbackBuffer2InfoEXT feedback = {
        TYPE(BIND_TRANSFORM_FEEDBACK_BUFFER_2_INFO_EXT),
        .addressRange = range_of(fed, 0, fed.bytes),
        .addressFlags = VK_ADDRESS_COMMAND_TRANSFORM_FEEDBACK_BUFFER_USAGE_BIT_KHR};
    CALL(vkCmdBindVertexBuffers3KHR)(commands, 0, 1, &vertices);
    CALL(vkCmdBindTransformFeedbackBuffers2EXT)(commands, 0, 1, &feedback);
    CALL(vkCmdBeginTransformFeedback2EXT)(commands, 0, 0, NULL);
}

static void begin_condition(work_vk *vk, VkCommandBuffer commands)
{
    const addressed_buffer condition =
        create_addressed(vk, "condition", 4, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT);
    condition.words[0] = 1;
    const VkConditionalRenderingBeginInfo2EXT info = {TYPE(CONDITIONAL_RENDERING_BEGIN_INFO_2_EXT),
                                                      .addressRange = range_of(condition, 0, 4)};
    CALL(vkCmdBeginConditionalRendering2EXT)(commands, &info);
}

void run_graphics(work_vk *vk, const char *words)
{
    VkPipelineLayout layout =
        strstr(words, "heap")
            ? VK_NULL_HANDLE
            : create_layout(vk, 0, NULL, (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_BYTES});
    const addressed_buffer total =
        create_addressed(vk, "total", 16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    begin_pass(vk, words, commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      create_pipeline(vk, words, layout));
    push_bytes(vk, commands, layout, 0, PUSH_BYTES,
               (uint32_t[PUSH_BYTES / 4]){[PUSH_BYTES / 4 - 1] = LAST_WORD});
    if (strstr(words, "feedback"))
        begin_feedback(vk, commands);
    if (strstr(words, "conditional"))
        begin_condition(vk, commands);
    for (int second = 0; second < 2; second++) {
        const trips_push pushed = {.total = total.address,
                                   .trips = second ? SECOND_TRIPS : FIRST_TRIPS};
        push_bytes(vk, commands, layout, 0, sizeof pushed, &pushed);
        if (strstr(words, "mesh"))
            CALL(vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
        else
            vkCmdDraw(commands, 3, 1, 0, 0);
    }
    if (strstr(words, "conditional"))
        CALL(vkCmdEndConditionalRenderingEXT)(commands);
    if (strstr(words, "feedback"))
        CALL(vkCmdEndTransformFeedback2EXT)(commands, 0, 0, NULL);
    vkCmdEndRendering(commands);
    finish_trips(vk, commands, total);
}
