/* Colour targets, and the passes that render to them. */
#include "workloads/vulkan/internals.h"

enum { DEFAULT_SIZE = 64 };

static VkImageSubresourceRange whole_image(const work_vk_target *target)
{
    return (VkImageSubresourceRange){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                     .levelCount = 1,
                                     .layerCount = target->options.views};
}

void work_vk_create_image(work_vk *vk, const VkImageCreateInfo *info, VkImageViewType view_type,
                          work_vk_target *target)
{
    WORK_VK_OK(vkCreateImage(vk->device, info, NULL, &target->image));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE, target->image);

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk->device, target->image, &needs);
    VkDeviceMemory memory =
        work_vk_allocate_memory(vk, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    WORK_VK_OK(vkBindImageMemory(vk->device, target->image, memory, 0));

    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = target->image,
                                        .viewType = view_type,
                                        .format = info->format,
                                        .subresourceRange = whole_image(target)};
    WORK_VK_OK(vkCreateImageView(vk->device, &view, NULL, &target->view));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE_VIEW, target->view);
}

static void create_image(work_vk *vk, work_vk_target *target)
{
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = WORK_VK_FORMAT,
                                    .extent = {target->options.size, target->options.size, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = target->options.views,
                                    .samples = target->samples,
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    work_vk_create_image(vk, &info, VK_IMAGE_VIEW_TYPE_2D_ARRAY, target);
}

static void create_render_pass(work_vk *vk, work_vk_target *target)
{
    const uint32_t count = target->options.subpasses;
    work_vk_require(count <= WORK_VK_MAX_SUBPASSES ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS,
                    "counting subpasses");
    const VkAttachmentDescription attachment = {.format = WORK_VK_FORMAT,
                                                .samples = target->samples,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference colour = {.layout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpasses[WORK_VK_MAX_SUBPASSES];
    VkSubpassDependency dependencies[WORK_VK_MAX_SUBPASSES];
    uint32_t view_masks[WORK_VK_MAX_SUBPASSES];
    for (uint32_t i = 0; i < count; i++) {
        subpasses[i] =
            (VkSubpassDescription){.colorAttachmentCount = 1, .pColorAttachments = &colour};
        dependencies[i] =
            (VkSubpassDependency){.srcSubpass = i,
                                  .dstSubpass = i + 1,
                                  .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                  .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                  .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                                   VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
        view_masks[i] = target->view_mask;
    }
    const VkRenderPassMultiviewCreateInfo multiview = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = count,
        .pViewMasks = view_masks};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .pNext = target->view_mask ? &multiview : NULL,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = count,
                                         .pSubpasses = subpasses,
                                         .dependencyCount = count - 1,
                                         .pDependencies = dependencies};
    WORK_VK_OK(vkCreateRenderPass(vk->device, &info, NULL, &target->pass));
    work_vk_own(vk, VK_OBJECT_TYPE_RENDER_PASS, target->pass);
}

static void create_framebuffer(work_vk *vk, work_vk_target *target)
{
    const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = target->pass,
                                          .attachmentCount = 1,
                                          .pAttachments = &target->view,
                                          .width = target->options.size,
                                          .height = target->options.size,
                                          .layers = 1};
    WORK_VK_OK(vkCreateFramebuffer(vk->device, &info, NULL, &target->framebuffer));
    work_vk_own(vk, VK_OBJECT_TYPE_FRAMEBUFFER, target->framebuffer);
}

work_vk_target *work_vk_create_target(work_vk *vk, const work_vk_target_options *options)
{
    work_vk_target *target = work_vk_allocate(sizeof *target);
    work_vk_own(vk, VK_OBJECT_TYPE_UNKNOWN, target);
    work_vk_target_options *chosen = &target->options;
    if (options)
        *chosen = *options;
    chosen->size = chosen->size ? chosen->size : DEFAULT_SIZE;
    chosen->views = chosen->views ? chosen->views : 1;
    chosen->subpasses = chosen->subpasses ? chosen->subpasses : 1;
    target->view_mask = chosen->views > 1 ? (1U << chosen->views) - 1 : 0;
    target->samples = chosen->multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT;
    target->saved =
        work_vk_create_buffer(vk, sizeof(float) * chosen->size * chosen->size * chosen->views);

    create_image(vk, target);
    if (!chosen->dynamic) {
        create_render_pass(vk, target);
        create_framebuffer(vk, target);
    }
    return target;
}

void work_vk_discard_target(VkCommandBuffer commands, const work_vk_target *target)
{
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                           VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = target->image,
                                          .subresourceRange = whole_image(target)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void begin_rendering(VkCommandBuffer commands, const work_vk_target *target,
                            VkRenderingFlags flags)
{
    const VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                              .imageView = target->view,
                                              .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .flags = flags,
                                  .renderArea.extent = {target->options.size, target->options.size},
                                  .layerCount = 1,
                                  .viewMask = target->view_mask,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &colour};
    vkCmdBeginRendering(commands, &info);
}

void work_vk_begin_pass(VkCommandBuffer commands, const work_vk_target *target,
                        VkRenderingFlags flags)
{
    if (!(flags & VK_RENDERING_RESUMING_BIT))
        work_vk_discard_target(commands, target);
    if (target->options.dynamic) {
        begin_rendering(commands, target, flags);
        return;
    }
    const VkClearValue zero = {0};
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target->pass,
        .framebuffer = target->framebuffer,
        .renderArea.extent = {target->options.size, target->options.size},
        .clearValueCount = 1,
        .pClearValues = &zero};
    vkCmdBeginRenderPass(commands, &info,
                         flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT
                             ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                             : VK_SUBPASS_CONTENTS_INLINE);
}

void work_vk_end_pass(VkCommandBuffer commands, const work_vk_target *target)
{
    if (target->options.dynamic)
        vkCmdEndRendering(commands);
    else
        vkCmdEndRenderPass(commands);
}

void work_vk_save_target(VkCommandBuffer commands, const work_vk_target *target)
{
    const VkBufferImageCopy region = {
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                             .layerCount = target->options.views},
        .imageExtent = {target->options.size, target->options.size, 1}};
    work_vk_barrier(commands);
    vkCmdCopyImageToBuffer(commands, target->image, VK_IMAGE_LAYOUT_GENERAL, target->saved->handle,
                           1, &region);
    work_vk_barrier(commands);
}
