/* Each way of filling a descriptor, for bindings.comp.
 *
 * Events 0 to 5 clear "picture", 8 by 4: mip m of layer l to bytes of 10m + l + 1. Event 6 is a
 * dispatch, event 7 another with only 1.1 pushed anew, and event 8 copies 4 bytes of "output".
 * Binding 0.7, with the word "long", is an array of 300 that no shader uses. */
#include "inspection/workload/scenes.h"

#include <bindings.comp.h>

enum { MIPS = 3, LAYERS = 2, STEP = 256, LONG_ARRAY = 300 };

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM

/* Its words are `first`, and then one more at each STEP. */
static VkDescriptorBufferInfo numbered(work_vk *vk, const char *name, uint32_t first,
                                       uint32_t steps, VkBufferUsageFlags usage)
{
    const work_vk_buffer buffer = create_buffer(vk, name, (VkDeviceSize)steps * STEP,
                                                usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    for (uint32_t i = 0; i < buffer.bytes / sizeof i; i++)
        ((uint32_t *)buffer.data)[i] = first + i * sizeof i / STEP;
    return (VkDescriptorBufferInfo){buffer.handle, 0, sizeof(uint32_t)};
}

static VkWriteDescriptorSet write_of(VkDescriptorSet set, uint32_t binding, uint32_t count,
                                     VkDescriptorType type, const void *infos)
{
    return (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  NULL,
                                  set,
                                  binding,
                                  0,
                                  count,
                                  type,
                                  infos,
                                  infos,
                                  NULL};
}

static VkDescriptorUpdateTemplate create_template(const work_vk *vk,
                                                  VkDescriptorUpdateTemplateCreateInfo info,
                                                  VkDescriptorUpdateTemplateEntry entry)
{
    info.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO;
    info.descriptorUpdateEntryCount = 1;
    info.pDescriptorUpdateEntries = &entry;
    VkDescriptorUpdateTemplate made;
    WORK_VK_OK(vkCreateDescriptorUpdateTemplate(vk->device, &info, NULL, &made));
    return made;
}

static VkImageView paint(work_vk *vk, VkCommandBuffer commands)
{
    VkImage picture = create_image(
        vk, "picture",
        (VkImageCreateInfo){.format = FORMAT,
                            .extent = {8, 4, 1},
                            .mipLevels = MIPS,
                            .arrayLayers = LAYERS,
                            .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    change_layout(commands, picture, VK_IMAGE_ASPECT_COLOR_BIT, 0,
                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (uint32_t i = 0; i < MIPS * LAYERS; i++) {
        const uint32_t mip = i / LAYERS, layer = i % LAYERS;
        const float level = (float)(10 * mip + layer + 1) / 255;
        vkCmdClearColorImage(
            commands, picture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
            &(VkClearColorValue){{level, level, level, level}}, 1,
            &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, mip, 1, layer, 1});
    }
    change_layout(commands, picture, VK_IMAGE_ASPECT_COLOR_BIT,
                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    return create_view(
        vk, picture, FORMAT,
        (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 1, VK_REMAINING_MIP_LEVELS, 1, 1});
}

static void fill_images(work_vk *vk, VkCommandBuffer commands, VkDescriptorSet set,
                        VkSampler sampler)
{
    VkImage canvas = create_image(vk, "canvas",
                                  (VkImageCreateInfo){.format = FORMAT,
                                                      .extent = {1, 1, 1},
                                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    const VkDescriptorImageInfo images[] = {
        {sampler, paint(vk, commands), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        {VK_NULL_HANDLE,
         create_view(vk, canvas, FORMAT,
                     (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
         VK_IMAGE_LAYOUT_GENERAL}};
    const VkWriteDescriptorSet writes[] = {
        write_of(set, 4, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &images[0]),
        write_of(set, 5, 1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, &images[1])};
    vkUpdateDescriptorSets(vk->device, COUNT_OF(writes), writes, 0, NULL);
    change_layout(commands, canvas, VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_IMAGE_LAYOUT_GENERAL);
}

/* Gives the output. */
static VkBuffer fill_buffers(work_vk *vk, VkDescriptorSetLayout layout, VkDescriptorSet set,
                             bool has_long_array)
{
    const VkDescriptorBufferInfo settings =
        numbered(vk, "settings", 2, 3, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    const VkDescriptorBufferInfo run_on[] = {
        numbered(vk, "input", 100, 1, 0),
        numbered(vk, "output", 0, 1, VK_BUFFER_USAGE_TRANSFER_SRC_BIT)};
    const VkDescriptorBufferInfo idle = numbered(vk, "idle", 55, 1, 0);
    VkDescriptorBufferInfo rows[LONG_ARRAY] = {numbered(vk, "rows", 10, LONG_ARRAY, 0)};
    for (uint32_t i = 1; i < LONG_ARRAY; i++)
        rows[i] =
            (VkDescriptorBufferInfo){rows[0].buffer, (VkDeviceSize)i * STEP, sizeof(uint32_t)};

    VkDescriptorSet spare = create_set(vk, layout);
    const VkWriteDescriptorSet writes[] = {
        write_of(set, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, &settings),
        write_of(set, 1, 2, STORAGE, run_on), write_of(spare, 1, 1, STORAGE, &idle),
        write_of(set, 7, LONG_ARRAY, STORAGE, rows)};
    const VkCopyDescriptorSet copy = {
        VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, spare, 1, 0, set, 3, 0, 1};
    vkUpdateDescriptorSets(vk->device, COUNT_OF(writes) - !has_long_array, writes, 1, &copy);

    VkDescriptorUpdateTemplate every_other = create_template(
        vk, (VkDescriptorUpdateTemplateCreateInfo){.descriptorSetLayout = layout},
        (VkDescriptorUpdateTemplateEntry){6, 0, 2, STORAGE, sizeof *rows, 2 * sizeof *rows});
    vkUpdateDescriptorSetWithTemplate(vk->device, set, every_other, rows);
    vkDestroyDescriptorUpdateTemplate(vk->device, every_other, NULL);
    return run_on[1].buffer;
}

static void push_and_dispatch(work_vk *vk, VkCommandBuffer commands, VkPipelineLayout layout,
                              VkDescriptorUpdateTemplate second_only)
{
    const VkDescriptorBufferInfo pushed[] = {numbered(vk, "tally", 0, 1, 0),
                                             numbered(vk, "twin", 1000, 1, 0),
                                             numbered(vk, "twin", 2000, 1, 0)};
    const VkWriteDescriptorSet writes[] = {write_of(VK_NULL_HANDLE, 0, 1, STORAGE, &pushed[0]),
                                           write_of(VK_NULL_HANDLE, 1, 1, STORAGE, &pushed[1])};
    ((PFN_vkCmdPushDescriptorSetKHR)vkGetDeviceProcAddr(vk->device, "vkCmdPushDescriptorSetKHR"))(
        commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 1, COUNT_OF(writes), writes);
    vkCmdDispatch(commands, 1, 1, 1);
    work_vk_barrier(commands);
    ((PFN_vkCmdPushDescriptorSetWithTemplateKHR)vkGetDeviceProcAddr(
        vk->device, "vkCmdPushDescriptorSetWithTemplateKHR"))(commands, second_only, layout, 1,
                                                              &pushed[2]);
    vkCmdDispatch(commands, 1, 1, 1);
    work_vk_barrier(commands);
}

void run_bindings(work_vk *vk, const char *words)
{
    const VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const bool has_long_array = strstr(words, "long");
    const VkDescriptorSetLayoutBinding bindings[] = {
        {6, STORAGE, 2, stage, NULL},
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, stage, NULL},
        {1, STORAGE, 1, stage, NULL},
        {2, STORAGE, 1, stage, NULL},
        {3, STORAGE, 1, stage, NULL},
        {4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stage, NULL},
        {5, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, stage, NULL},
        {7, STORAGE, LONG_ARRAY, stage, NULL}};
    const VkDescriptorSetLayoutBinding pushed[] = {{0, STORAGE, 1, stage, NULL},
                                                   {1, STORAGE, 1, stage, NULL}};
    const VkDescriptorSetLayout sets[] = {
        create_set_layout(vk, 0, COUNT_OF(bindings) - !has_long_array, bindings),
        create_set_layout(vk, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                          COUNT_OF(pushed), pushed)};
    VkPipelineLayout layout = create_layout(vk, COUNT_OF(sets), sets, (VkPushConstantRange){0});
    VkDescriptorUpdateTemplate second_only =
        create_template(vk,
                        (VkDescriptorUpdateTemplateCreateInfo){
                            .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
                            .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE,
                            .pipelineLayout = layout,
                            .set = 1},
                        (VkDescriptorUpdateTemplateEntry){1, 0, 1, STORAGE, 0, 0});
    VkSampler sampler;
    WORK_VK_OK(vkCreateSampler(
        vk->device, &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, NULL,
        &sampler));

    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    VkDescriptorSet set = create_set(vk, sets[0]);
    fill_images(vk, commands, set, sampler);
    VkBuffer output = fill_buffers(vk, sets[0], set, has_long_array);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      create_compute(vk, layout, bindings_comp, sizeof bindings_comp));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 1,
                            &(uint32_t){STEP});
    push_and_dispatch(vk, commands, layout, second_only);
    const VkBufferCopy2 region = {VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, 0, 8, sizeof(uint32_t)};
    vkCmdCopyBuffer2(
        commands,
        &(VkCopyBufferInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL, output,
                             numbered(vk, "copy", 0, 1, VK_BUFFER_USAGE_TRANSFER_DST_BIT).buffer, 1,
                             &region});
    work_vk_run(vk, commands);
    numbered(vk, "late", 0, 1, 0);
    vkDestroySampler(vk->device, sampler, NULL);
    vkDestroyDescriptorUpdateTemplate(vk->device, second_only, NULL);
}
