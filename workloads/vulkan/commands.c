/* Command buffers: beginning, filling and submitting them. */
#include "workloads/vulkan/internals.h"

static VkCommandBuffer begin(work_vk *vk, VkCommandPool pool, VkCommandBufferUsageFlags usage,
                             const VkCommandBufferInheritanceInfo *inheritance)
{
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool ? pool : vk->pool,
        .level = inheritance ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1};
    VkCommandBuffer commands;
    WORK_VK_OK(vkAllocateCommandBuffers(vk->device, &allocation, &commands));
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = usage,
                                           .pInheritanceInfo = inheritance};
    WORK_VK_OK(vkBeginCommandBuffer(commands, &info));
    return commands;
}

VkCommandBuffer work_vk_begin(work_vk *vk, VkCommandPool pool, VkCommandBufferUsageFlags usage)
{
    return begin(vk, pool, usage, NULL);
}

VkCommandBuffer work_vk_begin_secondary(work_vk *vk, VkCommandPool pool,
                                        VkCommandBufferUsageFlags usage,
                                        const work_vk_target *target, uint32_t subpass)
{
    VkCommandBufferInheritanceInfo inheritance = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    if (!target)
        return begin(vk, pool, usage, &inheritance);

    const VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = target->view_mask,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &(VkFormat){WORK_VK_FORMAT},
        .rasterizationSamples = target->samples};
    inheritance.pNext = target->options.dynamic ? &rendering : NULL;
    inheritance.renderPass = target->pass;
    inheritance.subpass = subpass;
    return begin(vk, pool, usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inheritance);
}

void work_vk_end(VkCommandBuffer commands)
{
    WORK_VK_OK(vkEndCommandBuffer(commands));
}

void work_vk_submit(VkQueue queue, uint32_t count, const VkCommandBuffer *commands)
{
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = count,
                               .pCommandBuffers = commands};
    WORK_VK_OK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

void work_vk_run(work_vk *vk, VkCommandBuffer commands)
{
    work_vk_end(commands);
    work_vk_submit(vk->queue, 1, &commands);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
}

void work_vk_bind_compute(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                          uint32_t cost)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->layout, 0, 1, &vk->set, 0,
                            NULL);
    vkCmdPushConstants(commands, vk->layout, VK_SHADER_STAGE_COMPUTE_BIT | vk->extra_push_stages, 0,
                       sizeof cost, &cost);
}

void work_vk_bind_graphics(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                           uint32_t cost)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdPushConstants(commands, vk->graphics_layout,
                       VK_SHADER_STAGE_FRAGMENT_BIT | vk->extra_push_stages, 0, sizeof cost, &cost);
}

void work_vk_dispatch(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                      uint32_t groups, uint32_t cost)
{
    work_vk_bind_compute(vk, commands, pipeline, cost);
    vkCmdDispatch(commands, groups, 1, 1);
}

void work_vk_draw(const work_vk *vk, VkCommandBuffer commands, VkPipeline pipeline,
                  uint32_t triangles, uint32_t cost)
{
    work_vk_bind_graphics(vk, commands, pipeline, cost);
    vkCmdDraw(commands, 3 * triangles, 1, 0, 0);
}

void work_vk_barrier(VkCommandBuffer commands)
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
