/* Work whose arguments, descriptors or commands are at addresses. */
#include "layer/current/current.h"

#include <string.h>

static addressed_memory create_scratch(work_vk *vk, const VkGeneratedCommandsInfoEXT *info,
                                       VkDeviceSize *bytes)
{
    const VkGeneratedCommandsMemoryRequirementsInfoEXT question = {
        VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT, info->pNext,
        .indirectCommandsLayout = info->indirectCommandsLayout,
        .maxSequenceCount = info->maxSequenceCount};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    CALL(vk, vkGetGeneratedCommandsMemoryRequirementsEXT, vk->device, &question, &needs);
    *bytes = needs.memoryRequirements.size;
    return create_memory(vk, *bytes, VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT);
}

/* A dispatch of one group; then the device makes dispatches of 3 and 4 with the same pipeline. */
void generate_dispatches(const char *word)
{
    (void)word;
    work_vk *vk =
        create_device(EXTENSIONS("VK_EXT_device_generated_commands"),
                      &(VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT){
                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_FEATURES_EXT,
                          &wide_flags, .deviceGeneratedCommands = VK_TRUE});
    const VkDispatchIndirectCommand dispatches[] = {{3, 1, 1}, {2, 2, 1}};
    const addressed_memory arguments =
        create_memory(vk, sizeof dispatches, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    memcpy(arguments.data, dispatches, sizeof dispatches);
    VkGeneratedCommandsPipelineInfoEXT bound = {
        VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT,
        .pipeline = work_vk_compute_pipeline(vk, "sum", 0)};
    VkGeneratedCommandsInfoEXT info = {.sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT,
                                       .pNext = &bound,
                                       .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
                                       .indirectAddress = arguments.address,
                                       .indirectAddressSize = sizeof dispatches,
                                       .maxSequenceCount = 2};
    const VkIndirectCommandsLayoutCreateInfoEXT layout = {
        .sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT,
        .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
        .indirectStride = sizeof *dispatches,
        .tokenCount = 1,
        .pTokens = &(VkIndirectCommandsLayoutTokenEXT){
            VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT,
            .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT}};
    WORK_VK_OK(CALL(vk, vkCreateIndirectCommandsLayoutEXT, vk->device, &layout, NULL,
                    &info.indirectCommandsLayout));
    info.preprocessAddress = create_scratch(vk, &info, &info.preprocessSize).address;

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_dispatch(vk, commands, bound.pipeline, 1, 1);
    work_vk_barrier(commands);
    CALL(vk, vkCmdExecuteGeneratedCommandsEXT, commands, VK_FALSE, &info);
    work_vk_run(vk, commands);
}

/* A fill of 64 bytes, an update of 12, a copy of 20, and 5 by 3 texels of 4 to an image and back.
 */
void transfer_by_address(const char *word)
{
    (void)word;
    work_vk *vk =
        create_device(EXTENSIONS("VK_KHR_device_address_commands"),
                      &(VkPhysicalDeviceDeviceAddressCommandsFeaturesKHR){
                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_ADDRESS_COMMANDS_FEATURES_KHR,
                          &wide_flags, VK_TRUE});
    const VkDeviceAddress start =
        create_memory(vk, 1024, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
            .address;
    const work_vk_target *target = work_vk_create_target(vk, &(work_vk_target_options){0});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_discard_target(commands, target);
    CALL(vk, vkCmdFillMemoryKHR, commands, &(VkDeviceAddressRangeKHR){start, 64}, 0, 1);
    CALL(vk, vkCmdUpdateMemoryKHR, commands, &(VkDeviceAddressRangeKHR){start + 64, 64}, 0, 12,
         (uint32_t[3]){0});
    const VkDeviceMemoryCopyKHR bytes = {VK_STRUCTURE_TYPE_DEVICE_MEMORY_COPY_KHR,
                                         .srcRange = {start + 128, 20},
                                         .dstRange = {start + 256, 32}};
    CALL(vk, vkCmdCopyMemoryKHR, commands,
         &(VkCopyDeviceMemoryInfoKHR){VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_INFO_KHR, NULL, 1,
                                      &bytes});
    const VkDeviceMemoryImageCopyKHR texels = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_MEMORY_IMAGE_COPY_KHR,
        .addressRange = {start + 512, 512},
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, VK_REMAINING_ARRAY_LAYERS},
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .imageExtent = {5, 3, 1}};
    const VkCopyDeviceMemoryImageInfoKHR copy = {
        VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_IMAGE_INFO_KHR, NULL, target->image, 1, &texels};
    CALL(vk, vkCmdCopyMemoryToImageKHR, commands, &copy);
    work_vk_barrier(commands);
    CALL(vk, vkCmdCopyImageToMemoryKHR, commands, &copy);
    work_vk_run(vk, commands);
}

/* Five groups of a pipeline that has no layout, and the second form of flags. */
void dispatch_with_heap(const char *word)
{
    (void)word;
    work_vk *vk = create_device(EXTENSIONS("VK_EXT_descriptor_heap"),
                                &(VkPhysicalDeviceDescriptorHeapFeaturesEXT){
                                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT,
                                    &wide_flags, .descriptorHeap = VK_TRUE});
    const VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        &(VkPipelineCreateFlags2CreateInfo){VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
                                            NULL, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT},
        .stage = load_stage(vk, VK_SHADER_STAGE_COMPUTE_BIT, "narrow.comp.spv")};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 5, 1, 1);
    work_vk_run(vk, commands);
}
