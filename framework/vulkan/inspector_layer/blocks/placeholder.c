#include "vulkan/inspector_layer/blocks/placeholder.h"

#include <spirv/unified1/spirv.h>

#define OP(name, words) ((words) << SpvWordCountShift | SpvOp##name)

/* An empty vertex shader named "v". */
// clang-format off
static const uint32_t code[] = {
    SpvMagicNumber, 0x10000, 0, 5, 0, OP(Capability, 2), SpvCapabilityShader,
    OP(MemoryModel, 3), SpvAddressingModelLogical, SpvMemoryModelGLSL450,
    OP(EntryPoint, 4), SpvExecutionModelVertex, 1, 'v', OP(TypeVoid, 2), 2, OP(TypeFunction, 3), 3, 2,
    OP(Function, 5), 2, 1, 0, 3, OP(Label, 2), 4, OP(Return, 1), OP(FunctionEnd, 1)};
// clang-format on

/* Lavapipe then called every release 0.0.1. */
static bool has_fault(const gtally_inspected_device *device)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    return gtally_ask_properties(device, &driver).driverVersion <= 1 &&
           driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

VkResult gtally_placeholder_create(const gtally_inspected_device *device, VkPipelineLayout layout,
                                   VkPipeline *pipeline)
{
    if (!has_fault(device))
        return VK_SUCCESS;
    const gtally_dispatch *vk = &device->driver;
    VkDevice handle = device->base.handle;
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                             sizeof code, code};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .subpassCount = 1,
                                         .pSubpasses = &(VkSubpassDescription){0}};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .pName = "v"};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineRasterizationStateCreateInfo discarding = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE,
        .lineWidth = 1};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 1,
                                         .pStages = &stage,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pRasterizationState = &discarding,
                                         .layout = layout};
    VkResult result = vk->CreateShaderModule(handle, &module, NULL, &stage.module);
    if (result == VK_SUCCESS)
        result = vk->CreateRenderPass(handle, &pass, NULL, &info.renderPass);
    if (result == VK_SUCCESS)
        result = vk->CreateGraphicsPipelines(handle, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    vk->DestroyRenderPass(handle, info.renderPass, NULL);
    vk->DestroyShaderModule(handle, stage.module, NULL);
    return result;
}
