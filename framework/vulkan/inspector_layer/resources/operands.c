/* The commands that name buffers and images themselves: copies, indirect work, streams, barriers.
 */
#include "vulkan/inspector_layer/resources/tracking.h"

/* The statements after the types have `buffer`. Parameters count down, as in commands.h: p1 is the
 * last. */
#define HOOK(name, count, types, ...) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle, \
                                                  GTALLY_PARAMETERS_##count types) \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(handle); \
        __VA_ARGS__; \
        buffer->device->next.name(handle, GTALLY_ARGUMENTS_##count); \
    }

static void use(gtally_command_buffer *buffer, gtally_role role, gtally_subresource part)
{
    gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_USE, .role = role, .part = part});
}

static void use_buffer(gtally_command_buffer *buffer, gtally_role role, VkBuffer used,
                       VkDeviceSize offset, VkDeviceSize bytes)
{
    use(buffer, role, gtally_buffer_part(buffer->device, used, offset, bytes));
}

static void use_layers(gtally_command_buffer *buffer, gtally_role role, VkImage image,
                       VkImageSubresourceLayers layers)
{
    const VkImageSubresourceRange range = {layers.aspectMask, layers.mipLevel, 1,
                                           layers.baseArrayLayer, layers.layerCount};
    use(buffer, role, gtally_image_part(buffer->device, image, range));
}

static void clear_ranges(gtally_command_buffer *buffer, VkImage image, uint32_t count,
                         const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++)
        use(buffer, GTALLY_ROLE_DESTINATION, gtally_image_part(buffer->device, image, ranges[i]));
}

/* What one region of each kind of copy uses. How far a buffer is read for an image depends on the
 * format, so there it is used from the offset on. */
#define BUFFER_TO_BUFFER(from, to, region) \
    use_buffer(buffer, GTALLY_ROLE_SOURCE, from, (region).srcOffset, (region).size), \
        use_buffer(buffer, GTALLY_ROLE_DESTINATION, to, (region).dstOffset, (region).size)
#define BUFFER_TO_IMAGE(from, to, region) \
    use_buffer(buffer, GTALLY_ROLE_SOURCE, from, (region).bufferOffset, VK_WHOLE_SIZE), \
        use_layers(buffer, GTALLY_ROLE_DESTINATION, to, (region).imageSubresource)
#define IMAGE_TO_BUFFER(from, to, region) \
    use_layers(buffer, GTALLY_ROLE_SOURCE, from, (region).imageSubresource), \
        use_buffer(buffer, GTALLY_ROLE_DESTINATION, to, (region).bufferOffset, VK_WHOLE_SIZE)
#define IMAGE_TO_IMAGE(from, to, region) \
    use_layers(buffer, GTALLY_ROLE_SOURCE, from, (region).srcSubresource), \
        use_layers(buffer, GTALLY_ROLE_DESTINATION, to, (region).dstSubresource)
#define COPY(kind, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    kind(from, to, (regions)[i])
#define COPY_2_HOOK(name, kind, from, to) \
    HOOK(Cmd##name##2, 1, (const Vk##name##Info2 *), \
         COPY(kind, p1->from, p1->to, p1->regionCount, p1->pRegions))

// clang-format off
HOOK(CmdCopyBuffer, 4, (VkBuffer, VkBuffer, uint32_t, const VkBufferCopy *),
     COPY(BUFFER_TO_BUFFER, p4, p3, p2, p1))
HOOK(CmdCopyBufferToImage, 5, (VkBuffer, VkImage, VkImageLayout, uint32_t, const VkBufferImageCopy *),
     COPY(BUFFER_TO_IMAGE, p5, p4, p2, p1))
HOOK(CmdCopyImageToBuffer, 5, (VkImage, VkImageLayout, VkBuffer, uint32_t, const VkBufferImageCopy *),
     COPY(IMAGE_TO_BUFFER, p5, p3, p2, p1))
HOOK(CmdCopyImage, 6, (VkImage, VkImageLayout, VkImage, VkImageLayout, uint32_t, const VkImageCopy *),
     COPY(IMAGE_TO_IMAGE, p6, p4, p2, p1))
HOOK(CmdResolveImage, 6,
     (VkImage, VkImageLayout, VkImage, VkImageLayout, uint32_t, const VkImageResolve *),
     COPY(IMAGE_TO_IMAGE, p6, p4, p2, p1))
HOOK(CmdBlitImage, 7,
     (VkImage, VkImageLayout, VkImage, VkImageLayout, uint32_t, const VkImageBlit *, VkFilter),
     COPY(IMAGE_TO_IMAGE, p7, p5, p3, p2))
COPY_2_HOOK(CopyBuffer, BUFFER_TO_BUFFER, srcBuffer, dstBuffer)
COPY_2_HOOK(CopyBufferToImage, BUFFER_TO_IMAGE, srcBuffer, dstImage)
COPY_2_HOOK(CopyImageToBuffer, IMAGE_TO_BUFFER, srcImage, dstBuffer)
COPY_2_HOOK(CopyImage, IMAGE_TO_IMAGE, srcImage, dstImage)
COPY_2_HOOK(ResolveImage, IMAGE_TO_IMAGE, srcImage, dstImage)
COPY_2_HOOK(BlitImage, IMAGE_TO_IMAGE, srcImage, dstImage)
HOOK(CmdUpdateBuffer, 4, (VkBuffer, VkDeviceSize, VkDeviceSize, const void *),
     use_buffer(buffer, GTALLY_ROLE_DESTINATION, p4, p3, p2))
HOOK(CmdFillBuffer, 4, (VkBuffer, VkDeviceSize, VkDeviceSize, uint32_t),
     use_buffer(buffer, GTALLY_ROLE_DESTINATION, p4, p3, p2))
HOOK(CmdClearColorImage, 5,
     (VkImage, VkImageLayout, const VkClearColorValue *, uint32_t, const VkImageSubresourceRange *),
     clear_ranges(buffer, p5, p2, p1))
HOOK(CmdClearDepthStencilImage, 5,
     (VkImage, VkImageLayout, const VkClearDepthStencilValue *, uint32_t,
      const VkImageSubresourceRange *),
     clear_ranges(buffer, p5, p2, p1))
// clang-format on

static void use_arguments(gtally_command_buffer *buffer, VkBuffer arguments, VkDeviceSize offset,
                          uint32_t count, uint32_t stride, size_t bytes)
{
    if (count)
        use_buffer(buffer, GTALLY_ROLE_INDIRECT, arguments, offset,
                   (VkDeviceSize)(count - 1) * stride + bytes);
}

#define INDIRECT_HOOKS(name, suffix) \
    HOOK(Cmd##name##suffix, 4, (VkBuffer, VkDeviceSize, uint32_t, uint32_t), \
         use_arguments(buffer, p4, p3, p2, p1, sizeof(Vk##name##Command##suffix))) \
    HOOK(Cmd##name##Count##suffix, 6, \
         (VkBuffer, VkDeviceSize, VkBuffer, VkDeviceSize, uint32_t, uint32_t), \
         use_arguments(buffer, p6, p5, p2, p1, sizeof(Vk##name##Command##suffix)), \
         use_buffer(buffer, GTALLY_ROLE_INDIRECT_COUNT, p4, p3, sizeof(uint32_t)))

static void bind_streams(gtally_command_buffer *buffer, gtally_role role, uint32_t first,
                         uint32_t count, const VkBuffer *streams, const VkDeviceSize *offsets,
                         const VkDeviceSize *sizes)
{
    for (uint32_t i = 0; i < count && first + i < GTALLY_MAX_STREAMS; i++) {
        const gtally_subresource part = gtally_buffer_part(buffer->device, streams[i], offsets[i],
                                                           sizes ? sizes[i] : VK_WHOLE_SIZE);
        gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_STREAM,
                                              .role = role,
                                              .index = first + i,
                                              .part = part});
    }
}

static void change_layout(gtally_command_buffer *buffer, VkImage image,
                          VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    /* Where the two are equal they may be anything. */
    if (from != to)
        gtally_add_note(buffer,
                        (gtally_note){.type = GTALLY_NOTE_LAYOUT,
                                      .layout = to,
                                      .part = gtally_image_part(buffer->device, image, range)});
}

#define BARRIERS(count, barriers) \
    for (uint32_t i = 0; i < (count); i++) \
    change_layout(buffer, (barriers)[i].image, (barriers)[i].subresourceRange, \
                  (barriers)[i].oldLayout, (barriers)[i].newLayout)

static void pass_dependencies(gtally_command_buffer *buffer, uint32_t count,
                              const VkDependencyInfo *infos)
{
    for (uint32_t info = 0; info < count; info++)
        BARRIERS(infos[info].imageMemoryBarrierCount, infos[info].pImageMemoryBarriers);
}

// clang-format off
INDIRECT_HOOKS(DrawIndirect, )
INDIRECT_HOOKS(DrawIndexedIndirect, )
INDIRECT_HOOKS(DrawMeshTasksIndirect, EXT)
HOOK(CmdDispatchIndirect, 2, (VkBuffer, VkDeviceSize),
     use_arguments(buffer, p2, p1, 1, 0, sizeof(VkDispatchIndirectCommand)))
HOOK(CmdDrawIndirectByteCountEXT, 6, (uint32_t, uint32_t, VkBuffer, VkDeviceSize, uint32_t, uint32_t),
     use_buffer(buffer, GTALLY_ROLE_INDIRECT_COUNT, p4, p3, sizeof(uint32_t)))

HOOK(CmdBindIndexBuffer, 3, (VkBuffer, VkDeviceSize, VkIndexType),
     bind_streams(buffer, GTALLY_ROLE_INDEX, 0, 1, &p3, &p2, NULL))
HOOK(CmdBindIndexBuffer2, 4, (VkBuffer, VkDeviceSize, VkDeviceSize, VkIndexType),
     bind_streams(buffer, GTALLY_ROLE_INDEX, 0, 1, &p4, &p3, &p2))
HOOK(CmdBindVertexBuffers, 4, (uint32_t, uint32_t, const VkBuffer *, const VkDeviceSize *),
     bind_streams(buffer, GTALLY_ROLE_VERTEX, p4, p3, p2, p1, NULL))
HOOK(CmdBindVertexBuffers2, 6,
     (uint32_t, uint32_t, const VkBuffer *, const VkDeviceSize *, const VkDeviceSize *,
      const VkDeviceSize *),
     bind_streams(buffer, GTALLY_ROLE_VERTEX, p6, p5, p4, p3, p2))
HOOK(CmdBindTransformFeedbackBuffersEXT, 5,
     (uint32_t, uint32_t, const VkBuffer *, const VkDeviceSize *, const VkDeviceSize *),
     bind_streams(buffer, GTALLY_ROLE_FEEDBACK, p5, p4, p3, p2, p1))
HOOK(CmdBeginTransformFeedbackEXT, 4, (uint32_t, uint32_t, const VkBuffer *, const VkDeviceSize *),
     gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = true}))
HOOK(CmdEndTransformFeedbackEXT, 4, (uint32_t, uint32_t, const VkBuffer *, const VkDeviceSize *),
     gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = false}))

HOOK(CmdPipelineBarrier, 9,
     (VkPipelineStageFlags, VkPipelineStageFlags, VkDependencyFlags, uint32_t, const VkMemoryBarrier *,
      uint32_t, const VkBufferMemoryBarrier *, uint32_t, const VkImageMemoryBarrier *),
     BARRIERS(p2, p1))
HOOK(CmdWaitEvents, 10,
     (uint32_t, const VkEvent *, VkPipelineStageFlags, VkPipelineStageFlags, uint32_t,
      const VkMemoryBarrier *, uint32_t, const VkBufferMemoryBarrier *, uint32_t,
      const VkImageMemoryBarrier *),
     BARRIERS(p2, p1))
HOOK(CmdPipelineBarrier2, 1, (const VkDependencyInfo *), pass_dependencies(buffer, 1, p1))
HOOK(CmdWaitEvents2, 3, (uint32_t, const VkEvent *, const VkDependencyInfo *),
     pass_dependencies(buffer, p3, p1))
// clang-format on

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(handle);
    const VkResult result = buffer->device->next.BeginCommandBuffer(handle, info);
    gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_BEGIN});
    return result;
}

const gtally_hook gtally_operand_hooks[] = {
    GTALLY_HOOK(BeginCommandBuffer),
    GTALLY_HOOK(CmdCopyBuffer),
    GTALLY_HOOK(CmdCopyBuffer2),
    GTALLY_HOOK(CmdCopyBufferToImage),
    GTALLY_HOOK(CmdCopyBufferToImage2),
    GTALLY_HOOK(CmdCopyImageToBuffer),
    GTALLY_HOOK(CmdCopyImageToBuffer2),
    GTALLY_HOOK(CmdCopyImage),
    GTALLY_HOOK(CmdCopyImage2),
    GTALLY_HOOK(CmdResolveImage),
    GTALLY_HOOK(CmdResolveImage2),
    GTALLY_HOOK(CmdBlitImage),
    GTALLY_HOOK(CmdBlitImage2),
    GTALLY_HOOK(CmdUpdateBuffer),
    GTALLY_HOOK(CmdFillBuffer),
    GTALLY_HOOK(CmdClearColorImage),
    GTALLY_HOOK(CmdClearDepthStencilImage),
    GTALLY_HOOK(CmdDrawIndirect),
    GTALLY_HOOK(CmdDrawIndirectCount),
    GTALLY_HOOK(CmdDrawIndexedIndirect),
    GTALLY_HOOK(CmdDrawIndexedIndirectCount),
    GTALLY_HOOK(CmdDrawMeshTasksIndirectEXT),
    GTALLY_HOOK(CmdDrawMeshTasksIndirectCountEXT),
    GTALLY_HOOK(CmdDispatchIndirect),
    GTALLY_HOOK(CmdDrawIndirectByteCountEXT),
    GTALLY_HOOK(CmdBindIndexBuffer),
    GTALLY_HOOK(CmdBindIndexBuffer2),
    GTALLY_HOOK(CmdBindVertexBuffers),
    GTALLY_HOOK(CmdBindVertexBuffers2),
    GTALLY_HOOK(CmdBindTransformFeedbackBuffersEXT),
    GTALLY_HOOK(CmdBeginTransformFeedbackEXT),
    GTALLY_HOOK(CmdEndTransformFeedbackEXT),
    GTALLY_HOOK(CmdPipelineBarrier),
    GTALLY_HOOK(CmdPipelineBarrier2),
    GTALLY_HOOK(CmdWaitEvents),
    GTALLY_HOOK(CmdWaitEvents2),
    {0},
};
