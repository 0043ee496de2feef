/* Compute work that moves known bytes, or runs known instructions. */
#include "workloads/vulkan/internals.h"

#include <arithmetic.comp.h>
#include <copy.comp.h>
#include <sample.comp.h>

enum { PICTURE_SIZE = 64 };

/* As in kernel.glsl. */
typedef struct kernel_constants {
    VkDeviceAddress from, to;
    float factor, addend;
    uint32_t rounds;
} kernel_constants;

typedef struct kernel {
    const char *name;
    const uint32_t *code;
    size_t code_bytes;
    uint32_t group_size;
    kernel_constants constants;
    VkDescriptorImageInfo picture; /* zeros if it samples none */
} kernel;

static const VkPhysicalDeviceVulkan12Features addresses = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE};

const work_vk_options work_vk_kernel_options = {.features = &addresses};

static VkDescriptorSet create_set(work_vk *vk, const kernel *work, VkDescriptorSetLayout *layout)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    VkDescriptorSet set = work_vk_create_set(vk, work->picture.sampler ? 2 : 1, bindings, layout);
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = 1,
                                        .descriptorCount = 1,
                                        .descriptorType = bindings[1].descriptorType,
                                        .pImageInfo = &work->picture};
    if (work->picture.sampler)
        vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
    return set;
}

static void bind(work_vk *vk, VkCommandBuffer commands, const kernel *work)
{
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set = create_set(vk, work, &set_layout);
    VkPipelineLayout layout = work_vk_create_layout(
        vk, set_layout,
        (VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof work->constants});
    vkCmdBindPipeline(
        commands, VK_PIPELINE_BIND_POINT_COMPUTE,
        work_vk_compile(vk, work->name, work->group_size, layout, work->code, work->code_bytes));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof work->constants,
                       &work->constants);
}

static VkDeviceAddress create_device_buffer(work_vk *vk, VkDeviceSize bytes)
{
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                              VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBufferDeviceAddressInfo made = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &made.buffer));
    work_vk_own(vk, VK_OBJECT_TYPE_BUFFER, made.buffer);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, made.buffer, &needs);
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory =
        work_vk_allocate_chained(vk, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &flags);
    WORK_VK_OK(vkBindBufferMemory(vk->device, made.buffer, memory, 0));
    return vkGetBufferDeviceAddress(vk->device, &made);
}

void work_vk_bind_copy(work_vk *vk, VkCommandBuffer commands, uint32_t groups, uint32_t rounds)
{
    const VkDeviceSize bytes = (VkDeviceSize)groups * rounds * WORK_VK_COPY_ROUND_BYTES;
    const kernel_constants constants = {create_device_buffer(vk, bytes),
                                        create_device_buffer(vk, bytes), .rounds = rounds};
    bind(vk, commands,
         &(kernel){"copy", copy_comp, sizeof copy_comp, WORK_VK_ONE_WAVE, .constants = constants});
}

void work_vk_bind_arithmetic(work_vk *vk, VkCommandBuffer commands, uint32_t group_size,
                             uint32_t rounds)
{
    bind(vk, commands,
         &(kernel){"arithmetic", arithmetic_comp, sizeof arithmetic_comp, group_size,
                   .constants = {.factor = 0.5F, .addend = 1, .rounds = rounds}});
}

static VkImageView create_picture(work_vk *vk, VkCommandBuffer commands)
{
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                    .extent = {PICTURE_SIZE, PICTURE_SIZE, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    work_vk_target picture = {.options.views = 1};
    work_vk_create_image(vk, &info, VK_IMAGE_VIEW_TYPE_2D, &picture);
    work_vk_discard_target(commands, &picture);
    vkCmdClearColorImage(commands, picture.image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.float32 = {1, 0, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    work_vk_barrier(commands);
    return picture.view;
}

void work_vk_bind_sampling(work_vk *vk, VkCommandBuffer commands, uint32_t rounds)
{
    const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR};
    VkSampler sampler;
    WORK_VK_OK(vkCreateSampler(vk->device, &info, NULL, &sampler));
    work_vk_own(vk, VK_OBJECT_TYPE_SAMPLER, sampler);
    bind(vk, commands,
         &(kernel){"sample",
                   sample_comp,
                   sizeof sample_comp,
                   WORK_VK_GROUP_SIZE,
                   {.rounds = rounds},
                   {sampler, create_picture(vk, commands), VK_IMAGE_LAYOUT_GENERAL}});
}
