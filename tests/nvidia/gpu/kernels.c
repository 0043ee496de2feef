#include "kernels.h"

#include "kernels.comp.h"

static VkBuffer create_local_buffer(const work_vk *vk, VkDeviceSize bytes)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer buffer;
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &buffer));

    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offered;
    vkGetBufferMemoryRequirements(vk->device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &offered);
    /* Vulkan promises that there is such a type. */
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        type++;

    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = needs.size,
                                             .memoryTypeIndex = type};
    VkDeviceMemory memory;
    WORK_VK_OK(vkAllocateMemory(vk->device, &allocation, NULL, &memory));
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer, memory, 0));
    return buffer;
}

static VkDescriptorSet create_set(const kernels *all, VkDescriptorSetLayout layout)
{
    VkDevice device = all->vk->device;
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo allocation = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    WORK_VK_OK(vkCreateDescriptorPool(device, &info, NULL, &allocation.descriptorPool));
    VkDescriptorSet set;
    WORK_VK_OK(vkAllocateDescriptorSets(device, &allocation, &set));

    for (uint32_t binding = 0; binding < 2; binding++) {
        const VkDescriptorBufferInfo buffer = {
            create_local_buffer(all->vk, (VkDeviceSize)all->elements * KERNEL_ELEMENT_BYTES), 0,
            VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = binding,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

kernels kernels_create(work_vk *vk, uint32_t elements)
{
    kernels all = {.vk = vk, .elements = elements};
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = sizeof kernels_comp,
                                           .pCode = kernels_comp};
    WORK_VK_OK(vkCreateShaderModule(vk->device, &code, NULL, &all.module));

    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2,
        .pBindings = bindings};
    VkDescriptorSetLayout set_layout;
    WORK_VK_OK(vkCreateDescriptorSetLayout(vk->device, &set_info, NULL, &set_layout));

    const VkPushConstantRange job = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 2 * sizeof(uint32_t)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &job};
    WORK_VK_OK(vkCreatePipelineLayout(vk->device, &info, NULL, &all.layout));
    all.set = create_set(&all, set_layout);
    return all;
}

VkPipeline kernels_pipeline(const kernels *all, const char *name, kernel which, uint32_t group_size)
{
    const uint32_t values[] = {group_size, which};
    const VkSpecializationMapEntry entries[] = {{0, 0, sizeof values[0]},
                                                {1, sizeof values[0], sizeof values[1]}};
    const VkSpecializationInfo constants = {2, entries, sizeof values, values};
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = all->module,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = all->layout};
    VkPipeline pipeline;
    WORK_VK_OK(
        vkCreateComputePipelines(all->vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    work_vk_name_pipeline(all->vk, pipeline, name);
    return pipeline;
}

void kernels_dispatch(const kernels *all, VkCommandBuffer commands, VkPipeline pipeline,
                      uint32_t groups, uint32_t rounds)
{
    const uint32_t job[] = {rounds, all->elements - 1};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, all->layout, 0, 1, &all->set,
                            0, NULL);
    vkCmdPushConstants(commands, all->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job, job);
    vkCmdDispatch(commands, groups, 1, 1);
}
