#include "inspection/workload/scenes.h"

void set_name(const work_vk *vk, VkObjectType type, uint64_t handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, handle, name};
    WORK_VK_OK(((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(
        vk->instance, "vkSetDebugUtilsObjectNameEXT"))(vk->device, &info));
}

VkDeviceMemory allocate_addressed(work_vk *vk, const VkMemoryRequirements *needs)
{
    const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                             VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs->size, 0};
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &all);
    while (!(needs->memoryTypeBits >> info.memoryTypeIndex & 1) ||
           !(all.memoryTypes[info.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    WORK_VK_OK(vkAllocateMemory(vk->device, &info, NULL, &memory));
    work_vk_own(vk, VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
    return memory;
}

work_vk_buffer create_buffer(work_vk *vk, const char *name, VkDeviceSize bytes,
                             VkBufferUsageFlags usage)
{
    work_vk_buffer buffer = {.bytes = bytes};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &buffer.handle));
    work_vk_own(vk, VK_OBJECT_TYPE_BUFFER, buffer.handle);
    set_name(vk, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer.handle, name);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.handle, &needs);
    VkDeviceMemory memory = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
                                ? allocate_addressed(vk, &needs)
                                : work_vk_allocate_memory(vk, &needs,
                                                          VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                              VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                                          0);
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer.handle, memory, 0));
    WORK_VK_OK(vkMapMemory(vk->device, memory, 0, bytes, 0, &buffer.data));
    memset(buffer.data, 0, bytes);
    return buffer;
}

VkImage create_image(work_vk *vk, const char *name, VkImageCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.imageType = info.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
    info.mipLevels += !info.mipLevels;
    info.arrayLayers += !info.arrayLayers;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    VkImage image;
    VkMemoryRequirements needs;
    WORK_VK_OK(vkCreateImage(vk->device, &info, NULL, &image));
    set_name(vk, VK_OBJECT_TYPE_IMAGE, (uint64_t)image, name);
    vkGetImageMemoryRequirements(vk->device, image, &needs);
    WORK_VK_OK(vkBindImageMemory(vk->device, image, work_vk_allocate_memory(vk, &needs, 0, 0), 0));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE, image);
    return image;
}

VkImageView create_view(work_vk *vk, VkImage image, VkFormat format, VkImageSubresourceRange range)
{
    const VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        NULL,
                                        0,
                                        image,
                                        VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                        format,
                                        {0},
                                        range};
    VkImageView view;
    WORK_VK_OK(vkCreateImageView(vk->device, &info, NULL, &view));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE_VIEW, view);
    return view;
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                   VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
    };
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .imageMemoryBarrierCount = 1,
                                                        .pImageMemoryBarriers = &barrier});
}

VkDescriptorSetLayout create_set_layout(work_vk *vk, VkDescriptorSetLayoutCreateFlags flags,
                                        uint32_t count,
                                        const VkDescriptorSetLayoutBinding *bindings)
{
    const VkDescriptorSetLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, flags, count, bindings};
    VkDescriptorSetLayout layout;
    WORK_VK_OK(vkCreateDescriptorSetLayout(vk->device, &info, NULL, &layout));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, layout);
    return layout;
}

VkDescriptorSet create_set(work_vk *vk, VkDescriptorSetLayout layout)
{
    static const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 512},
                                                 {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1},
                                                 {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                                 {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};
    const VkDescriptorPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, COUNT_OF(sizes), sizes};
    VkDescriptorPool pool;
    VkDescriptorSet set;
    WORK_VK_OK(vkCreateDescriptorPool(vk->device, &info, NULL, &pool));
    work_vk_own(vk, VK_OBJECT_TYPE_DESCRIPTOR_POOL, pool);
    const VkDescriptorSetAllocateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                NULL, pool, 1, &layout};
    WORK_VK_OK(vkAllocateDescriptorSets(vk->device, &wanted, &set));
    return set;
}

VkPipelineLayout create_layout(work_vk *vk, uint32_t count, const VkDescriptorSetLayout *sets,
                               VkPushConstantRange pushed)
{
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             NULL,
                                             0,
                                             count,
                                             sets,
                                             pushed.size > 0,
                                             &pushed};
    VkPipelineLayout layout;
    WORK_VK_OK(vkCreatePipelineLayout(vk->device, &info, NULL, &layout));
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout);
    return layout;
}

VkPipelineShaderStageCreateInfo create_stage(const work_vk *vk, VkShaderStageFlagBits stage,
                                             const uint32_t *code, size_t bytes)
{
    VkShaderModule module;
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           bytes, code};
    WORK_VK_OK(vkCreateShaderModule(vk->device, &info, NULL, &module));
    return (VkPipelineShaderStageCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, stage, module, "main", NULL};
}

VkPipeline create_compute(work_vk *vk, VkPipelineLayout layout, const uint32_t *code, size_t bytes)
{
    const VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        NULL,
        0,
        create_stage(vk, VK_SHADER_STAGE_COMPUTE_BIT, code, bytes),
        layout,
        VK_NULL_HANDLE,
        0};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    work_vk_own(vk, VK_OBJECT_TYPE_PIPELINE, pipeline);
    vkDestroyShaderModule(vk->device, info.stage.module, NULL);
    return pipeline;
}
