#include "placeholders.h"

#include "sampler.h"

#include <stdlib.h>

struct placeholders {
    gtally_range_config config;
    PFN_vkCmdBindPipeline bind;
    VkShaderModule shaders;
    VkPipelineLayout layout;
    VkRenderPass pass;
    VkPipeline graphics;
    VkPipeline compute;
};

#define OP(code, ...) (1 + sizeof((uint32_t[]){__VA_ARGS__}) / 4) << 16 | (code), __VA_ARGS__
#define BARE_OP(code) (1 << 16 | (code))

// clang-format off
static const uint32_t empty_shaders[] = {
    0x07230203, 0x10000, 0, 7, 0, /* SPIR-V 1.0, with ids below 7 */
    OP(17, 1),                    /* Capability Shader */
    OP(14, 0, 1),                 /* MemoryModel Logical GLSL450 */
    OP(15, 0, 1, 'v'),            /* EntryPoint Vertex */
    OP(15, 5, 2, 'c'),            /* EntryPoint GLCompute */
    OP(16, 2, 17, 1, 1, 1),       /* ExecutionMode LocalSize */
    OP(19, 3),                    /* TypeVoid */
    OP(33, 4, 3),                 /* TypeFunction */
    OP(54, 3, 1, 0, 4), OP(248, 5), BARE_OP(253), BARE_OP(56), /* Function, Label, Return, End */
    OP(54, 3, 2, 0, 4), OP(248, 6), BARE_OP(253), BARE_OP(56),
};
// clang-format on

#define CALL(self, name, ...) \
    GTALLY_DEVICE_PROC(&(self)->config, name)((self)->config.device, __VA_ARGS__)

static VkResult create_parts(placeholders *self)
{
    const VkShaderModuleCreateInfo shaders = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                              .codeSize = sizeof empty_shaders,
                                              .pCode = empty_shaders};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .subpassCount = 1,
                                         .pSubpasses = &(VkSubpassDescription){0}};
    VkResult result = CALL(self, vkCreateShaderModule, &shaders, NULL, &self->shaders);
    if (result == VK_SUCCESS)
        result = CALL(self, vkCreatePipelineLayout, &layout, NULL, &self->layout);
    return result == VK_SUCCESS ? CALL(self, vkCreateRenderPass, &pass, NULL, &self->pass) : result;
}

static VkResult create_pipelines(placeholders *self)
{
    const VkGraphicsPipelineCreateInfo graphics = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 1,
        .pStages =
            &(VkPipelineShaderStageCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_VERTEX_BIT,
                .module = self->shaders,
                .pName = "v"},
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .rasterizerDiscardEnable = VK_TRUE,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .layout = self->layout,
        .renderPass = self->pass};
    const VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = self->shaders,
                  .pName = "c"},
        .layout = self->layout};
    const VkResult result =
        CALL(self, vkCreateGraphicsPipelines, VK_NULL_HANDLE, 1, &graphics, NULL, &self->graphics);
    return result == VK_SUCCESS ? CALL(self, vkCreateComputePipelines, VK_NULL_HANDLE, 1, &compute,
                                       NULL, &self->compute)
                                : result;
}

VkResult placeholders_create(const gtally_range_config *config, placeholders **made)
{
    placeholders *self = calloc(1, sizeof *self);
    if (!self)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    self->config.device = config->device;
    self->config.get_device_proc_addr = config->get_device_proc_addr;
    self->bind = GTALLY_DEVICE_PROC(config, vkCmdBindPipeline);
    VkResult result = create_parts(self);
    if (result == VK_SUCCESS)
        result = create_pipelines(self);
    if (result == VK_SUCCESS)
        *made = self;
    else
        placeholders_destroy(self);
    return result;
}

void placeholders_destroy(placeholders *self)
{
    if (!self)
        return;
    CALL(self, vkDestroyPipeline, self->compute, NULL);
    CALL(self, vkDestroyPipeline, self->graphics, NULL);
    CALL(self, vkDestroyRenderPass, self->pass, NULL);
    CALL(self, vkDestroyPipelineLayout, self->layout, NULL);
    CALL(self, vkDestroyShaderModule, self->shaders, NULL);
    free(self);
}

void placeholders_bind(const placeholders *self, VkQueueFlags abilities, VkCommandBuffer commands)
{
    if (abilities & VK_QUEUE_GRAPHICS_BIT)
        self->bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, self->graphics);
    if (abilities & VK_QUEUE_COMPUTE_BIT)
        self->bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->compute);
}
