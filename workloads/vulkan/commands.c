/* Command buffers: beginning, filling and submitting them. */
#include "workloads/vulkan/internals.h"

static VkCommandBuffer begin(test_vk *vk, VkCommandPool pool, VkCommandBufferUsageFlags usage,
                             const VkCommandBufferInheritanceInfo *inheritance)
{
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool ? pool : vk->pool,
        .level = inheritance ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1};
    VkCommandBuffer commands;
    TEST_VK_OK(vkAllocateCommandBuffers(vk->device, &allocation, &commands));
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = usage,
                                           .pInheritanceInfo = inheritance};
    TEST_VK_OK(vkBeginCommandBuffer(commands, &info));
    return commands;
}

VkCommandBuffer test_vk_begin(test_vk *vk, VkCommandPool pool, VkCommandBufferUsageFlags usage)
{
    return begin(vk, pool, usage, NULL);
}

VkCommandBuffer test_vk_begin_secondary(test_vk *vk, VkCommandPool pool,
                                        VkCommandBufferUsageFlags usage,
                                        const test_vk_target *target, uint32_t subpass)
{
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    if (!target)
        return begin(vk, pool, usage, &inheritance);

    const VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = target->view_mask,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){TEST_VK_FORMAT},
        .rasterizationSamples = target->samples};
    inheritance.pNext = target->options.dynamic ? &rendering : NULL;
    inheritance.renderPass = target->pass;
    inheritance.subpass = subpass;
    return begin(vk, pool, usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inheritance);
}

void test_vk_end(VkCommandBuffer commands)
{
    TEST_VK_OK(vkEndCommandBuffer(commands));
}

void test_vk_submit(VkQueue queue, uint32_t count, const VkCommandBuffer *commands)
{
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = count,
                               .pCommandBuffers = commands};
    TEST_VK_OK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

void test_vk_run(test_vk *vk, VkCommandBuffer commands)
{
    test_vk_end(commands);
    test_vk_submit(vk->queue, 1, &commands);
    TEST_VK_OK(vkQueueWaitIdle(vk->queue));
}

void test_vk_bind_compute(const test_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                          uint32_t cost)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->layout, 0, 1, &vk->set, 0,
                            NULL);
    vkCmdPushConstants(commands, vk->layout, VK_SHADER_STAGE_COMPUTE_BIT | vk->extra_push_stages, 0,
                       sizeof cost, &cost);
}

void test_vk_bind_graphics(const test_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                           uint32_t cost)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(commands, vk->graphics_layout,
                       VK_SHADER_STAGE_FRAGMENT_BIT | vk->extra_push_stages, 0, sizeof cost, &cost);
}

void test_vk_dispatch(const test_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                      uint32_t groups, uint32_t cost)
{
    test_vk_bind_compute(vk, commands, pipeline, cost);
    vkCmdDispatch(commands, groups, 1, 1);
}

void test_vk_draw(const test_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                  uint32_t triangles, uint32_t cost)
{
    test_vk_bind_graphics(vk, commands, pipeline, cost);
    vkCmdDraw(commands, 3 * triangles, 1, 0, 0);
}

void test_vk_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                      VK_ACCESS_MEMORY_WRITE_BIT |
                                                      VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}
