/* Each triangle covers a target of 8 by 8 pixels. */
#include "layer/current/current.h"
#include "workloads/vulkan/internals.h"

#include <string.h>

enum { SIDE = 8 };

static const work_vk_target *create_target(work_vk *vk)
{
    return work_vk_create_target(vk, &(work_vk_target_options){.size = SIDE});
}

/* The first stage is for the fragment shader. */
static VkPipeline create_pipeline(work_vk *vk, const work_vk_target *target,
                                  VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    stages[0] = load_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, "white.frag.spv");
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = count,
        .pStages = stages,
        .pVertexInputState = STATE(VertexInputState, VERTEX_INPUT_STATE, .flags = 0),
        .pInputAssemblyState = STATE(InputAssemblyState, INPUT_ASSEMBLY_STATE,
                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState =
            STATE(ViewportState, VIEWPORT_STATE, .viewportCount = 1,
                  .pViewports = &(VkViewport){.width = SIDE, .height = SIDE, .maxDepth = 1},
                  .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {SIDE, SIDE}}),
        .pRasterizationState = STATE(RasterizationState, RASTERIZATION_STATE, .lineWidth = 1),
        .pMultisampleState = STATE(MultisampleState, MULTISAMPLE_STATE,
                                   .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState = STATE(
            ColorBlendState, COLOR_BLEND_STATE, .attachmentCount = 1,
            .pAttachments =
                &(VkPipelineColorBlendAttachmentState){.colorWriteMask = VK_COLOR_COMPONENT_R_BIT}),
        .layout = vk->graphics_layout,
        .renderPass = target->pass};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* A pass with a draw of one triangle, then `draw` with the pipeline, then two triangles. */
static void draw_between(work_vk *vk, VkPipelineShaderStageCreateInfo *stages, uint32_t count,
                         void (*draw)(const work_vk *vk, VkCommandBuffer commands))
{
    const work_vk_target *target = create_target(vk);
    VkPipeline plain = work_vk_graphics_pipeline(vk, "plain", 0, target, 0);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, plain, 1, 1);
    work_vk_bind_graphics(vk, commands, create_pipeline(vk, target, stages, count), 1);
    draw(vk, commands);
    work_vk_draw(vk, commands, plain, 2, 1);
    work_vk_end_pass(commands, target);
    work_vk_run(vk, commands);
}

static void draw_six_groups(const work_vk *vk, VkCommandBuffer commands)
{
    CALL(vk, vkCmdDrawMeshTasksEXT, commands, 2, 3, 1);
}

void draw_meshes(const char *word)
{
    (void)word;
    work_vk *vk = create_device(
        EXTENSIONS("VK_EXT_mesh_shader"),
        &(VkPhysicalDeviceMeshShaderFeaturesEXT){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = VK_TRUE});
    VkPipelineShaderStageCreateInfo stages[] = {
        [1] = load_stage(vk, VK_SHADER_STAGE_MESH_BIT_EXT, "cover.mesh.spv")};
    draw_between(vk, stages, 2, draw_six_groups);
}

static void draw_four_triangles(const work_vk *vk, VkCommandBuffer commands)
{
    (void)vk;
    vkCmdDraw(commands, 4 * 3, 1, 0, 0);
}

/* With the form "inline", that shader has no module. */
void draw_with_geometry_shader(const char *form)
{
    work_vk *vk = create_device(NULL, &wide_flags);
    VkPipelineShaderStageCreateInfo stages[] = {
        [1] = load_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, "cover.vert.spv"),
        [2] = load_stage(vk, VK_SHADER_STAGE_GEOMETRY_BIT, "copy.geom.spv")};
    VkShaderModuleCreateInfo code = read_shader_file("copy.geom.spv");
    if (*form) {
        code.pCode = memcpy(work_vk_allocate(code.codeSize), code.pCode, code.codeSize);
        stages[2].module = VK_NULL_HANDLE;
        stages[2].pNext = &code;
    }
    draw_between(vk, stages, 3, draw_four_triangles);
}

/* Records more draws than Asahi has occlusion queries, and then asks for half of those. */
void make_own_queries_last(const char *word)
{
    (void)word;
    work_vk *vk = create_device(NULL, NULL);
    const work_vk_target *target = create_target(vk);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_bind_graphics(vk, commands, work_vk_graphics_pipeline(vk, "plain", 0, target, 0), 1);
    for (int i = 0; i < 33000; i++)
        vkCmdDraw(commands, 3, 1, 0, 0);
    work_vk_end_pass(commands, target);
    work_vk_create_queries(vk, VK_QUERY_TYPE_OCCLUSION, 16384, 0);
    work_vk_run(vk, commands);
}
