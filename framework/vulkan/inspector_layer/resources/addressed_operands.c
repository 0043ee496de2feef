/* The commands that name memory by its device address. */
#include "vulkan/inspector_layer/resources/tracking.h"

#define HOOK GTALLY_NOTING_HOOK

static gtally_note note_of(const gtally_inspected_commands *commands, gtally_note_type type,
                           gtally_role role, VkDeviceAddress address, VkDeviceSize bytes)
{
    const gtally_subresource part = gtally_addressed_part(commands->device, address, bytes);
    return (gtally_note){
        .type = type, .role = role, .part = part, .is_unknown = address && !part.resource};
}

static void use(gtally_inspected_commands *commands, gtally_role role, VkDeviceAddress address,
                VkDeviceSize bytes)
{
    if (address && bytes)
        gtally_add_note(commands, note_of(commands, GTALLY_NOTE_USE, role, address, bytes));
}

#define USE(role, range) use(commands, GTALLY_ROLE_##role, (range).address, (range).size)

/* The addresses of what is copied are themselves in memory. */
static void use_indirectly(gtally_inspected_commands *commands, VkDeviceAddress address,
                           VkDeviceSize bytes)
{
    use(commands, GTALLY_ROLE_INDIRECT, address, bytes);
    gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_USE, .is_unknown = true});
}

static void copy_memory(gtally_inspected_commands *commands, const VkCopyDeviceMemoryInfoKHR *info)
{
    for (const VkDeviceMemoryCopyKHR *region = info->pRegions;
         region < info->pRegions + info->regionCount; region++) {
        USE(SOURCE, region->srcRange);
        USE(DESTINATION, region->dstRange);
    }
}

static void copy_image(gtally_inspected_commands *commands,
                       const VkCopyDeviceMemoryImageInfoKHR *info, bool reads_image)
{
    for (const VkDeviceMemoryImageCopyKHR *region = info->pRegions;
         region < info->pRegions + info->regionCount; region++) {
        if (!reads_image)
            USE(SOURCE, region->addressRange);
        gtally_use_layers(commands, reads_image ? GTALLY_ROLE_SOURCE : GTALLY_ROLE_DESTINATION,
                          info->image, region->imageSubresource);
        if (reads_image)
            USE(DESTINATION, region->addressRange);
    }
}

static void copy_indirectly(gtally_inspected_commands *commands,
                            const VkCopyMemoryIndirectInfoKHR *info)
{
    use_indirectly(commands, info->copyAddressRange.address, info->copyAddressRange.size);
}

static void copy_to_image_indirectly(gtally_inspected_commands *commands,
                                     const VkCopyMemoryToImageIndirectInfoKHR *info)
{
    use_indirectly(commands, info->copyAddressRange.address, info->copyAddressRange.size);
    for (uint32_t i = 0; i < info->copyCount; i++)
        gtally_use_layers(commands, GTALLY_ROLE_DESTINATION, info->dstImage,
                          info->pImageSubresources[i]);
}

static void decompress(gtally_inspected_commands *commands, const VkDecompressMemoryInfoEXT *info)
{
    for (const VkDecompressMemoryRegionEXT *region = info->pRegions;
         region < info->pRegions + info->regionCount; region++) {
        use(commands, GTALLY_ROLE_SOURCE, region->srcAddress, region->compressedSize);
        use(commands, GTALLY_ROLE_DESTINATION, region->dstAddress, region->decompressedSize);
    }
}

HOOK(CmdCopyMemoryKHR, copy_memory(commands, pCopyMemoryInfo))
HOOK(CmdCopyMemoryToImageKHR, copy_image(commands, pCopyMemoryInfo, false))
HOOK(CmdCopyImageToMemoryKHR, copy_image(commands, pCopyMemoryInfo, true))
HOOK(CmdCopyMemoryIndirectKHR, copy_indirectly(commands, pCopyMemoryIndirectInfo))
HOOK(CmdCopyMemoryToImageIndirectKHR,
     copy_to_image_indirectly(commands, pCopyMemoryToImageIndirectInfo))
HOOK(CmdDecompressMemoryEXT, decompress(commands, pDecompressMemoryInfoEXT))
HOOK(CmdUpdateMemoryKHR, use(commands, GTALLY_ROLE_DESTINATION, pDstRange->address, dataSize))
HOOK(CmdFillMemoryKHR, USE(DESTINATION, *pDstRange))
HOOK(CmdCopyQueryPoolResultsToMemoryKHR,
     use(commands, GTALLY_ROLE_DESTINATION, pDstRange->address, pDstRange->size))

static void mark(gtally_inspected_commands *commands, const VkMemoryMarkerInfoAMD *info)
{
    USE(DESTINATION, info->dstRange);
}

HOOK(CmdWriteMarkerToMemoryAMD, mark(commands, pInfo))

static void draw(gtally_inspected_commands *commands, const VkDrawIndirect2InfoKHR *info)
{
    USE(INDIRECT, info->addressRange);
}

static void draw_counted(gtally_inspected_commands *commands,
                         const VkDrawIndirectCount2InfoKHR *info)
{
    USE(INDIRECT, info->addressRange);
    USE(INDIRECT_COUNT, info->countAddressRange);
}

static void dispatch(gtally_inspected_commands *commands, const VkDispatchIndirect2InfoKHR *info)
{
    USE(INDIRECT, info->addressRange);
}

static void generate(gtally_inspected_commands *commands, const VkGeneratedCommandsInfoEXT *info)
{
    use(commands, GTALLY_ROLE_INDIRECT, info->indirectAddress, info->indirectAddressSize);
    use(commands, GTALLY_ROLE_INDIRECT_COUNT, info->sequenceCountAddress, sizeof(uint32_t));
}

HOOK(CmdDrawIndirect2KHR, draw(commands, pInfo))
HOOK(CmdDrawIndexedIndirect2KHR, draw(commands, pInfo))
HOOK(CmdDrawMeshTasksIndirect2EXT, draw(commands, pInfo))
HOOK(CmdDrawIndirectCount2KHR, draw_counted(commands, pInfo))
HOOK(CmdDrawIndexedIndirectCount2KHR, draw_counted(commands, pInfo))
HOOK(CmdDrawMeshTasksIndirectCount2EXT, draw_counted(commands, pInfo))
HOOK(CmdDrawIndirectByteCount2EXT, USE(INDIRECT_COUNT, pCounterInfo->addressRange))
HOOK(CmdDispatchIndirect2KHR, dispatch(commands, pInfo))
HOOK(CmdTraceRaysIndirectKHR, use(commands, GTALLY_ROLE_INDIRECT, indirectDeviceAddress,
                                  sizeof(VkTraceRaysIndirectCommandKHR)))
HOOK(CmdTraceRaysIndirect2KHR, use(commands, GTALLY_ROLE_INDIRECT, indirectDeviceAddress,
                                   sizeof(VkTraceRaysIndirectCommand2KHR)))
HOOK(CmdExecuteGeneratedCommandsEXT, generate(commands, pGeneratedCommandsInfo))
HOOK(CmdPreprocessGeneratedCommandsEXT, generate(commands, pGeneratedCommandsInfo),
     use(commands, GTALLY_ROLE_DESTINATION, pGeneratedCommandsInfo->preprocessAddress,
         pGeneratedCommandsInfo->preprocessSize))

static void bind(gtally_inspected_commands *commands, gtally_role role, uint32_t index,
                 VkDeviceAddress address, VkDeviceSize bytes)
{
    gtally_note note = note_of(commands, GTALLY_NOTE_STREAM, role, address, bytes);
    note.index = index;
    if (index < GTALLY_MAX_STREAMS)
        gtally_add_note(commands, note);
}

#define BINDS(role, type, first, count, infos) \
    for (const type *info = (infos); info < (infos) + (count); info++) \
    bind(commands, GTALLY_ROLE_##role, (first) + (uint32_t)(info - (infos)), \
         info->addressRange.address, info->addressRange.size)

HOOK(CmdBindIndexBuffer3KHR, BINDS(INDEX, VkBindIndexBuffer3InfoKHR, 0, 1, pInfo))
HOOK(CmdBindVertexBuffers3KHR,
     BINDS(VERTEX, VkBindVertexBuffer3InfoKHR, firstBinding, bindingCount, pBindingInfos))
HOOK(CmdBindTransformFeedbackBuffers2EXT, BINDS(FEEDBACK, VkBindTransformFeedbackBuffer2InfoEXT,
                                                firstBinding, bindingCount, pBindingInfos))
HOOK(CmdBeginTransformFeedback2EXT,
     gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = true}))
HOOK(CmdEndTransformFeedback2EXT,
     gtally_add_note(commands, (gtally_note){.type = GTALLY_NOTE_FEEDBACK, .index = false}))

const gtally_hook gtally_addressed_operand_hooks[] = {
    GTALLY_HOOK(CmdCopyMemoryKHR),
    GTALLY_HOOK(CmdCopyMemoryToImageKHR),
    GTALLY_HOOK(CmdCopyImageToMemoryKHR),
    GTALLY_HOOK(CmdCopyMemoryIndirectKHR),
    GTALLY_HOOK(CmdCopyMemoryToImageIndirectKHR),
    GTALLY_HOOK(CmdDecompressMemoryEXT),
    GTALLY_HOOK(CmdUpdateMemoryKHR),
    GTALLY_HOOK(CmdFillMemoryKHR),
    GTALLY_HOOK(CmdCopyQueryPoolResultsToMemoryKHR),
    GTALLY_HOOK(CmdWriteMarkerToMemoryAMD),
    GTALLY_HOOK(CmdDrawIndirect2KHR),
    GTALLY_HOOK(CmdDrawIndexedIndirect2KHR),
    GTALLY_HOOK(CmdDrawMeshTasksIndirect2EXT),
    GTALLY_HOOK(CmdDrawIndirectCount2KHR),
    GTALLY_HOOK(CmdDrawIndexedIndirectCount2KHR),
    GTALLY_HOOK(CmdDrawMeshTasksIndirectCount2EXT),
    GTALLY_HOOK(CmdDrawIndirectByteCount2EXT),
    GTALLY_HOOK(CmdDispatchIndirect2KHR),
    GTALLY_HOOK(CmdTraceRaysIndirectKHR),
    GTALLY_HOOK(CmdTraceRaysIndirect2KHR),
    GTALLY_HOOK(CmdExecuteGeneratedCommandsEXT),
    GTALLY_HOOK(CmdPreprocessGeneratedCommandsEXT),
    GTALLY_HOOK(CmdBindIndexBuffer3KHR),
    GTALLY_HOOK(CmdBindVertexBuffers3KHR),
    GTALLY_HOOK(CmdBindTransformFeedbackBuffers2EXT),
    GTALLY_HOOK(CmdBeginTransformFeedback2EXT),
    GTALLY_HOOK(CmdEndTransformFeedback2EXT),
    {0},
};
