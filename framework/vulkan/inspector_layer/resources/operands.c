/* The commands that name buffers and images themselves: copies, indirect work, streams, barriers.
 */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/queries/chain.h"

#define HOOK GTALLY_NOTING_HOOK

static void use(gtally_inspected_commands *commands, gtally_role role, gtally_subresource part)
{
    gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_USE, .role = role, .part = part});
}

static void use_buffer(gtally_inspected_commands *commands, gtally_role role, VkBuffer used,
                       VkDeviceSize offset, VkDeviceSize bytes)
{
    use(commands, role, gtally_buffer_part(commands->device, used, offset, bytes));
}

void gtally_use_layers(gtally_inspected_commands *commands, gtally_role role, VkImage image,
                       VkImageSubresourceLayers layers)
{
    const VkImageSubresourceRange range = {layers.aspectMask, layers.mipLevel, 1,
                                           layers.baseArrayLayer, layers.layerCount};
    use(commands, role, gtally_image_part(commands->device, image, range));
}

static void clear_ranges(gtally_inspected_commands *commands, VkImage image, uint32_t count,
                         const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++)
        use(commands, GTALLY_ROLE_DESTINATION,
            gtally_image_part(commands->device, image, ranges[i]));
}

/* What one region of each kind of copy uses. How far a buffer is read for an image depends on the
 * format, so there it is used from the offset on. */
#define BUFFER_TO_BUFFER(from, to, region) \
    use_buffer(commands, GTALLY_ROLE_SOURCE, from, (region).srcOffset, (region).size), \
        use_buffer(commands, GTALLY_ROLE_DESTINATION, to, (region).dstOffset, (region).size)
#define BUFFER_TO_IMAGE(from, to, region) \
    use_buffer(commands, GTALLY_ROLE_SOURCE, from, (region).bufferOffset, VK_WHOLE_SIZE), \
        gtally_use_layers(commands, GTALLY_ROLE_DESTINATION, to, (region).imageSubresource)
#define IMAGE_TO_BUFFER(from, to, region) \
    gtally_use_layers(commands, GTALLY_ROLE_SOURCE, from, (region).imageSubresource), \
        use_buffer(commands, GTALLY_ROLE_DESTINATION, to, (region).bufferOffset, VK_WHOLE_SIZE)
#define IMAGE_TO_IMAGE(from, to, region) \
    gtally_use_layers(commands, GTALLY_ROLE_SOURCE, from, (region).srcSubresource), \
        gtally_use_layers(commands, GTALLY_ROLE_DESTINATION, to, (region).dstSubresource)
#define COPY(kind, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    kind(from, to, (regions)[i])
#define COPY_HOOKS(name, kind, from, to) \
    HOOK(Cmd##name, COPY(kind, from, to, regionCount, pRegions)) \
    HOOK(Cmd##name##2, const Vk##name##Info2 *info = p##name##Info; \
         COPY(kind, info->from, info->to, info->regionCount, info->pRegions))

COPY_HOOKS(CopyBuffer, BUFFER_TO_BUFFER, srcBuffer, dstBuffer)
COPY_HOOKS(CopyBufferToImage, BUFFER_TO_IMAGE, srcBuffer, dstImage)
COPY_HOOKS(CopyImageToBuffer, IMAGE_TO_BUFFER, srcImage, dstBuffer)
COPY_HOOKS(CopyImage, IMAGE_TO_IMAGE, srcImage, dstImage)
COPY_HOOKS(ResolveImage, IMAGE_TO_IMAGE, srcImage, dstImage)
COPY_HOOKS(BlitImage, IMAGE_TO_IMAGE, srcImage, dstImage)

static VkDeviceSize result_bytes(uint32_t queries, VkDeviceSize stride)
{
    return stride ? queries * stride : VK_WHOLE_SIZE;
}

#define WRITES(bytes) use_buffer(commands, GTALLY_ROLE_DESTINATION, dstBuffer, dstOffset, bytes)
HOOK(CmdUpdateBuffer, WRITES(dataSize))
HOOK(CmdFillBuffer, WRITES(size))
HOOK(CmdCopyQueryPoolResults, WRITES(result_bytes(queryCount, stride)))
HOOK(CmdWriteBufferMarkerAMD, WRITES(sizeof marker))
HOOK(CmdWriteBufferMarker2AMD, WRITES(sizeof marker))
HOOK(CmdClearColorImage, clear_ranges(commands, image, rangeCount, pRanges))
HOOK(CmdClearDepthStencilImage, clear_ranges(commands, image, rangeCount, pRanges))

static void use_arguments(gtally_inspected_commands *commands, VkBuffer arguments,
                          VkDeviceSize offset, uint32_t count, uint32_t stride, size_t bytes)
{
    if (count)
        use_buffer(commands, GTALLY_ROLE_INDIRECT, arguments, offset,
                   (VkDeviceSize)(count - 1) * stride + bytes);
}

#define INDIRECT_HOOKS(name, suffix) \
    HOOK(Cmd##name##suffix, use_arguments(commands, buffer, offset, drawCount, stride, \
                                          sizeof(Vk##name##Command##suffix))) \
    HOOK(Cmd##name##Count##suffix, \
         use_arguments(commands, buffer, offset, maxDrawCount, stride, \
                       sizeof(Vk##name##Command##suffix)), \
         use_buffer(commands, GTALLY_ROLE_INDIRECT_COUNT, countBuffer, countBufferOffset, \
                    sizeof(uint32_t)))

static void bind_streams(gtally_inspected_commands *commands, gtally_role role, uint32_t first,
                         uint32_t count, const VkBuffer *streams, const VkDeviceSize *offsets,
                         const VkDeviceSize *sizes)
{
    for (uint32_t i = 0; i < count && first + i < GTALLY_MAX_STREAMS; i++) {
        const gtally_subresource part = gtally_buffer_part(commands->device, streams[i], offsets[i],
                                                           sizes ? sizes[i] : VK_WHOLE_SIZE);
        gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_STREAM,
                                                .role = role,
                                                .index = first + i,
                                                .part = part});
    }
}

static void change_layout(gtally_inspected_commands *commands, VkImage image,
                          VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    /* Where the two are equal they may be anything. */
    if (from != to)
        gtally_add_note(commands,
                        (gtally_note){.type = GTALLY_NOTE_LAYOUT,
                                      .layout = to,
                                      .part = gtally_image_part(commands->device, image, range)});
}

#define BARRIERS(count, barriers) \
    for (uint32_t i = 0; i < (count); i++) \
    change_layout(commands, (barriers)[i].image, (barriers)[i].subresourceRange, \
                  (barriers)[i].oldLayout, (barriers)[i].newLayout)

static void pass_dependencies(gtally_inspected_commands *commands, uint32_t count,
                              const VkDependencyInfo *infos)
{
    for (uint32_t info = 0; info < count; info++)
        BARRIERS(infos[info].imageMemoryBarrierCount, infos[info].pImageMemoryBarriers);
}

INDIRECT_HOOKS(DrawIndirect, )
INDIRECT_HOOKS(DrawIndexedIndirect, )
INDIRECT_HOOKS(DrawMeshTasksIndirect, EXT)
HOOK(CmdDispatchIndirect,
     use_arguments(commands, buffer, offset, 1, 0, sizeof(VkDispatchIndirectCommand)))
HOOK(CmdDrawIndirectByteCountEXT, use_buffer(commands, GTALLY_ROLE_INDIRECT_COUNT, counterBuffer,
                                             counterBufferOffset, sizeof(uint32_t)))

#define BINDS(role, sizes) \
    bind_streams(commands, role, firstBinding, bindingCount, pBuffers, pOffsets, sizes)
HOOK(CmdBindIndexBuffer, bind_streams(commands, GTALLY_ROLE_INDEX, 0, 1, &buffer, &offset, NULL))
HOOK(CmdBindIndexBuffer2, bind_streams(commands, GTALLY_ROLE_INDEX, 0, 1, &buffer, &offset, &size))
HOOK(CmdBindVertexBuffers, BINDS(GTALLY_ROLE_VERTEX, NULL))
HOOK(CmdBindVertexBuffers2, BINDS(GTALLY_ROLE_VERTEX, pSizes))
HOOK(CmdBindTransformFeedbackBuffersEXT, BINDS(GTALLY_ROLE_FEEDBACK, pSizes))
HOOK(CmdBeginTransformFeedbackEXT,
     gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = true}))
HOOK(CmdEndTransformFeedbackEXT,
     gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = false}))

static void use_picture(gtally_inspected_commands *commands, gtally_role role,
                        const VkVideoPictureResourceInfoKHR *picture)
{
    gtally_subresource part = gtally_view_part(commands->device, GTALLY_IMAGE_VIEWS,
                                               GTALLY_KEY(picture->imageViewBinding));
    part.view.first_layer += picture->baseArrayLayer;
    part.view.layers = 1;
    use(commands, role, part);
}

/* The pictures that a frame refers to, and the one that later frames will. */
static void use_references(gtally_inspected_commands *commands, uint32_t count,
                           const VkVideoReferenceSlotInfoKHR *read,
                           const VkVideoReferenceSlotInfoKHR *written)
{
    for (uint32_t i = 0; i < count; i++)
        use_picture(commands, GTALLY_ROLE_SOURCE, read[i].pPictureResource);
    if (written && written->pPictureResource)
        use_picture(commands, GTALLY_ROLE_DESTINATION, written->pPictureResource);
}

#define REFERENCES \
    use_references(commands, info->referenceSlotCount, info->pReferenceSlots, \
                   info->pSetupReferenceSlot)
HOOK(CmdDecodeVideoKHR, const VkVideoDecodeInfoKHR *info = pDecodeInfo;
     use_buffer(commands, GTALLY_ROLE_SOURCE, info->srcBuffer, info->srcBufferOffset,
                info->srcBufferRange),
     use_picture(commands, GTALLY_ROLE_DESTINATION, &info->dstPictureResource), REFERENCES)
HOOK(CmdEncodeVideoKHR, const VkVideoEncodeInfoKHR *info = pEncodeInfo;
     use_picture(commands, GTALLY_ROLE_SOURCE, &info->srcPictureResource),
     use_buffer(commands, GTALLY_ROLE_DESTINATION, info->dstBuffer, info->dstBufferOffset,
                info->dstBufferRange),
     REFERENCES)

HOOK(CmdPipelineBarrier, BARRIERS(imageMemoryBarrierCount, pImageMemoryBarriers))
HOOK(CmdWaitEvents, BARRIERS(imageMemoryBarrierCount, pImageMemoryBarriers))
HOOK(CmdPipelineBarrier2, pass_dependencies(commands, 1, pDependencyInfo))
HOOK(CmdWaitEvents2, pass_dependencies(commands, eventCount, pDependencyInfos))

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    gtally_inspected_commands *commands = gtally_inspected_commands_of(handle);
    const VkResult result = commands->device->next.BeginCommandBuffer(handle, info);
    gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_BEGIN});
    const VkCommandBufferInheritanceDescriptorHeapInfoEXT *heaps =
        commands->base.is_secondary
            ? gtally_chain_find(
                  info->pInheritanceInfo->pNext,
                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT)
            : NULL;
    if (heaps && heaps->pResourceHeapBindInfo)
        gtally_note_heap(commands, heaps->pResourceHeapBindInfo);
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
    GTALLY_HOOK(CmdCopyQueryPoolResults),
    GTALLY_HOOK(CmdWriteBufferMarkerAMD),
    GTALLY_HOOK(CmdWriteBufferMarker2AMD),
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
    GTALLY_HOOK(CmdDecodeVideoKHR),
    GTALLY_HOOK(CmdEncodeVideoKHR),
    GTALLY_HOOK(CmdPipelineBarrier),
    GTALLY_HOOK(CmdPipelineBarrier2),
    GTALLY_HOOK(CmdWaitEvents),
    GTALLY_HOOK(CmdWaitEvents2),
    {0},
};
