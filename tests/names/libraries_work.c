/* A program that draws once for each of its arguments, with place.vert.spv and paint.frag.spv:
 *
 * whole       with an ordinary pipeline
 * linked      with one of four libraries, which are destroyed first
 * discarding  with one whose library discards all primitives
 *
 * Pointers that Vulkan ignores point at no memory. */
#include "shader_file.h"

#include <string.h>

#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

enum {
    INPUT = PART(VERTEX_INPUT_INTERFACE),
    GEOMETRY = PART(PRE_RASTERIZATION_SHADERS),
    FRAGMENT = PART(FRAGMENT_SHADER),
    OUTPUT = PART(FRAGMENT_OUTPUT_INTERFACE),
    PART_COUNT = 4
};

static const void *const nowhere = (const void *)64;

typedef struct pipeline_request {
    VkGraphicsPipelineLibraryFlagsEXT parts;
    bool is_library, discards;
    const VkPipeline *libraries;
    uint32_t library_count;
} pipeline_request;

static VkPipelineShaderStageCreateInfo load(const work_vk *vk, VkShaderStageFlagBits stage,
                                            const char *path)
{
    VkShaderModule module = load_shader_module(vk, path);
    return *STATE(ShaderStage, SHADER_STAGE, .stage = stage, .module = module, .pName = "main");
}

static VkPipeline make(const work_vk *vk, pipeline_request request)
{
    VkPipelineShaderStageCreateInfo stages[2];
    uint32_t stage_count = 0;
    if (request.parts & GEOMETRY)
        stages[stage_count++] = load(vk, VK_SHADER_STAGE_VERTEX_BIT, "place.vert.spv");
    if (request.parts & FRAGMENT)
        stages[stage_count++] = load(vk, VK_SHADER_STAGE_FRAGMENT_BIT, "paint.frag.spv");
    const bool has_output = request.parts & OUTPUT;
    const bool has_samples = has_output || (request.parts & FRAGMENT);
    const VkPipelineLibraryCreateInfoKHR libraries = {
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        STATE(Rendering, RENDERING, .colorAttachmentCount = 1,
              .pColorAttachmentFormats = has_output ? &(VkFormat){VK_FORMAT_R32_SFLOAT} : nowhere),
        request.library_count, request.libraries};
    const VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)&libraries,
        request.parts};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = request.parts ? (const void *)&parts : &libraries,
        .flags = request.is_library ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0,
        .stageCount = stage_count,
        .pStages = stage_count ? stages : nowhere,
        .pVertexInputState = STATE(VertexInputState, VERTEX_INPUT_STATE),
        .pInputAssemblyState = STATE(InputAssemblyState, INPUT_ASSEMBLY_STATE,
                                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = STATE(ViewportState, VIEWPORT_STATE, .viewportCount = 1,
                                .pViewports = &(VkViewport){.width = 1, .height = 1},
                                .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {1, 1}}),
        .pRasterizationState = request.parts & GEOMETRY
                                   ? STATE(RasterizationState, RASTERIZATION_STATE, .lineWidth = 1,
                                           .rasterizerDiscardEnable = request.discards)
                                   : nowhere,
        .pMultisampleState = has_samples ? STATE(MultisampleState, MULTISAMPLE_STATE,
                                                 .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT)
                                         : nowhere,
        .pDepthStencilState = STATE(DepthStencilState, DEPTH_STENCIL_STATE),
        .pColorBlendState = has_output
                                ? STATE(ColorBlendState, COLOR_BLEND_STATE, .attachmentCount = 1,
                                        .pAttachments = &(VkPipelineColorBlendAttachmentState){0})
                                : nowhere,
        .layout = vk->graphics_layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (uint32_t i = 0; i < stage_count; i++)
        vkDestroyShaderModule(vk->device, stages[i].module, NULL);
    for (uint32_t i = 0; i < request.library_count; i++)
        vkDestroyPipeline(vk->device, request.libraries[i], NULL);
    return pipeline;
}

static VkPipeline make_named(const work_vk *vk, const char *way)
{
    if (strcmp(way, "whole") == 0)
        return make(vk, (pipeline_request){.parts = INPUT | GEOMETRY | FRAGMENT | OUTPUT});
    VkPipeline libraries[PART_COUNT];
    if (strcmp(way, "discarding") == 0) {
        libraries[0] =
            make(vk, (pipeline_request){INPUT | GEOMETRY, .is_library = true, .discards = true});
        return make(vk, (pipeline_request){OUTPUT, .libraries = libraries, 1});
    }
    for (int i = 0; i < PART_COUNT; i++)
        libraries[i] = make(vk, (pipeline_request){OUTPUT >> i, .is_library = true});
    return make(vk, (pipeline_request){.libraries = libraries, PART_COUNT});
}

int main(int argc, char **argv)
{
    VkPhysicalDeviceVulkan13Features core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .dynamicRendering = VK_TRUE};
    work_vk *vk = work_vk_create(&(work_vk_options){
        .device_extensions = (const char *const[]){"VK_KHR_pipeline_library",
                                                   "VK_EXT_graphics_pipeline_library", NULL},
        .features = &(VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, &core,
            VK_TRUE}});
    const work_vk_target *target =
        work_vk_create_target(vk, &(work_vk_target_options){.size = 4, .dynamic = true});
    for (int i = 1; i < argc; i++) {
        VkPipeline pipeline = make_named(vk, argv[i]);
        work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
        VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
        work_vk_begin_pass(commands, target, 0);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands, 3, 1, 0, 0);
        work_vk_end_pass(commands, target);
        work_vk_run(vk, commands);
    }
    work_vk_destroy(vk);
    return 0;
}
