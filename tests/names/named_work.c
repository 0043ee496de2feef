/* A program that runs the shaders of its command line:
 *
 *     named-work STEP...
 *
 * FILE.spv    one dispatch of that shader, with the settings since the previous one:
 * name=TEXT   the pipeline's name        entry=TEXT  its entry point
 * module=TEXT the module's name          ID=NUMBER   a specialization constant; a float with a '.'
 * label=TEXT  a label around it          unused      it is made, and never runs
 *
 * open=TEXT               a queue label
 * draw, draw-dynamic      a draw to a render pass, or with dynamic rendering and four samples
 * target=DEPTH,COLOR,...  a pipeline for those VkFormats, of the shader vertex.spv; it never runs
 * engine=TEXT             first of all: VkApplicationInfo's engine */
#include "shader_file.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTANTS = 8, MOST_COLORS = 4 };

typedef struct step_settings {
    const char *name, *module, *entry, *label;
    bool is_unused;
    uint32_t constant_count;
    VkSpecializationMapEntry constants[MOST_CONSTANTS];
    union {
        int32_t whole;
        float real;
    } values[MOST_CONSTANTS];
} step_settings;

static VkShaderModule load_module(const work_vk *vk, const char *path, const char *name)
{
    VkShaderModule module = load_shader_module(vk, path);
    if (name)
        ((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(vk->instance,
                                                                 "vkSetDebugUtilsObjectNameEXT"))(
            vk->device, &(VkDebugUtilsObjectNameInfoEXT){
                            VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                            VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)module, name});
    return module;
}

static void dispatch(work_vk *vk, const char *path, const step_settings *step)
{
    const VkSpecializationInfo constants = {step->constant_count, step->constants,
                                            sizeof step->values, step->values};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = load_module(vk, path, step->module),
                  .pName = step->entry ? step->entry : "main",
                  .pSpecializationInfo = &constants},
        .layout = vk->layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(vk->device, info.stage.module, NULL);
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
    if (step->name)
        work_vk_name_pipeline(vk, pipeline, step->name);
    if (step->is_unused)
        return;
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    if (step->label)
        work_vk_begin_label(vk, commands, step->label);
    work_vk_dispatch(vk, commands, pipeline, 1, 1);
    if (step->label)
        work_vk_end_label(vk, commands);
    work_vk_run(vk, commands);
}

static void draw(work_vk *vk, bool is_dynamic)
{
    const work_vk_target *target = work_vk_create_target(
        vk,
        &(work_vk_target_options){.size = 4, .dynamic = is_dynamic, .multisampled = is_dynamic});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    work_vk_draw(vk, commands, work_vk_graphics_pipeline(vk, NULL, is_dynamic, target, 0), 1, 1);
    work_vk_end_pass(commands, target);
    work_vk_run(vk, commands);
}

static void make_for_target(work_vk *vk, char *list)
{
    VkFormat colors[MOST_COLORS];
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .pColorAttachmentFormats = colors,
        .depthAttachmentFormat = (VkFormat)strtoul(strsep(&list, ","), NULL, 10)};
    while (list && rendering.colorAttachmentCount < MOST_COLORS)
        colors[rendering.colorAttachmentCount++] = (VkFormat)strtoul(strsep(&list, ","), NULL, 10);
    static const VkPipelineColorBlendAttachmentState blends[MOST_COLORS];
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 1,
        .pStages = STATE(ShaderStage, SHADER_STAGE, .stage = VK_SHADER_STAGE_VERTEX_BIT,
                         .module = load_module(vk, "vertex.spv", NULL), .pName = "main"),
        .pVertexInputState = STATE(VertexInputState, VERTEX_INPUT_STATE),
        .pInputAssemblyState = STATE(InputAssemblyState, INPUT_ASSEMBLY_STATE,
                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(ViewportState, VIEWPORT_STATE, .viewportCount = 1,
                                .pViewports = &(VkViewport){.width = 1, .height = 1},
                                .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {1, 1}}),
        .pRasterizationState = STATE(RasterizationState, RASTERIZATION_STATE, .lineWidth = 1),
        .pMultisampleState = STATE(MultisampleState, MULTISAMPLE_STATE,
                                   .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pDepthStencilState = STATE(DepthStencilState, DEPTH_STENCIL_STATE),
        .pColorBlendState =
            STATE(ColorBlendState, COLOR_BLEND_STATE,
                  .attachmentCount = rendering.colorAttachmentCount, .pAttachments = blends),
        .layout = vk->graphics_layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(vk->device, info.pStages->module, NULL);
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
}

static void add_constant(step_settings *step, const char *id, const char *value)
{
    const uint32_t place = step->constant_count++ % MOST_CONSTANTS;
    step->constants[place] = (VkSpecializationMapEntry){
        (uint32_t)strtoul(id, NULL, 10), place * sizeof *step->values, sizeof *step->values};
    if (strchr(value, '.'))
        step->values[place].real = strtof(value, NULL);
    else
        step->values[place].whole = (int32_t)strtol(value, NULL, 10);
}

static void take_setting(work_vk *vk, step_settings *step, const char *key, char *value)
{
    if (strcmp(key, "name") == 0)
        step->name = value;
    else if (strcmp(key, "module") == 0)
        step->module = value;
    else if (strcmp(key, "entry") == 0)
        step->entry = value;
    else if (strcmp(key, "label") == 0)
        step->label = value;
    else if (strcmp(key, "target") == 0)
        make_for_target(vk, value);
    else if (strcmp(key, "open") == 0)
        work_vk_begin_queue_label(vk, vk->queue, value);
    else
        add_constant(step, key, value);
}

int main(int argc, char **argv)
{
    const bool has_engine = argc > 1 && strncmp(argv[1], "engine=", strlen("engine=")) == 0;
    work_vk *vk = work_vk_create(
        &(work_vk_options){.engine = has_engine ? argv[1] + strlen("engine=") : NULL});
    step_settings step = {0};
    for (int i = 1 + has_engine; i < argc; i++) {
        char *value = argv[i];
        const char *key = strsep(&value, "=");
        if (value) {
            take_setting(vk, &step, key, value);
        } else if (strcmp(key, "unused") == 0) {
            step.is_unused = true;
        } else if (strncmp(key, "draw", strlen("draw")) == 0) {
            draw(vk, strcmp(key, "draw") != 0);
        } else {
            dispatch(vk, key, &step);
            step = (step_settings){0};
        }
    }
    work_vk_destroy(vk);
    return 0;
}
