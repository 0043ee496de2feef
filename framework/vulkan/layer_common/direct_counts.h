/* What each work command's own arguments ask for, as members of gtally_direct_counts. The macros
 * use the registry's names for the parameters, and `commands` for the gtally_command_buffer. A
 * command that has none here counts nothing. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_DIRECT_COUNTS_H
#define GTALLY_VULKAN_LAYER_COMMON_DIRECT_COUNTS_H

#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/layer_common/sizes.h"

/* Of one member, of 32 or 64 bits, of each item of an array. */
uint64_t gtally_sum_members(const void *items, uint32_t count, size_t stride, size_t offset,
                            size_t member_bytes);

/* Of regions of an image, each with a VkImageSubresourceLayers and a VkExtent3D at those offsets.
 */
uint64_t gtally_region_bytes(gtally_image_size image, const void *regions, uint32_t count,
                             size_t stride, size_t subresource_offset, size_t extent_offset);
/* The same, with a box between two VkOffset3D. */
uint64_t gtally_blitted_bytes(gtally_image_size image, const void *regions, uint32_t count,
                              size_t stride, size_t subresource_offset, size_t corners_offset);

uint64_t gtally_filled_bytes(gtally_device *device, VkBuffer buffer, VkDeviceSize offset,
                             VkDeviceSize size);
uint64_t gtally_range_bytes(gtally_image_size image, const VkImageSubresourceRange *ranges,
                            uint32_t count);
uint64_t gtally_attachment_bytes(const gtally_attachments *bound, const VkClearAttachment *cleared,
                                 uint32_t count, const VkClearRect *rects, uint32_t rect_count);

#define GTALLY_OFFSET_IN(items, member) offsetof(__typeof__(*(items)), member)
#define GTALLY_SUM(items, count, stride, member) \
    gtally_sum_members(items, count, stride, GTALLY_OFFSET_IN(items, member), sizeof(items)->member)
#define GTALLY_VOLUME(x, y, z) ((uint64_t)(x) * (y) * (z))

/* Workgroups. */
#define GTALLY_COUNTS_CmdDispatch .groups = GTALLY_VOLUME(groupCountX, groupCountY, groupCountZ)
#define GTALLY_COUNTS_CmdDispatchBase GTALLY_COUNTS_CmdDispatch
#define GTALLY_COUNTS_CmdDrawMeshTasksEXT GTALLY_COUNTS_CmdDispatch
#define GTALLY_COUNTS_CmdDrawClusterHUAWEI GTALLY_COUNTS_CmdDispatch
#define GTALLY_COUNTS_CmdDrawMeshTasksNV .groups = taskCount
#define GTALLY_COUNTS_CmdCuLaunchKernelNVX \
    .groups = GTALLY_VOLUME(pLaunchInfo->gridDimX, pLaunchInfo->gridDimY, pLaunchInfo->gridDimZ)
#define GTALLY_COUNTS_CmdCudaLaunchKernelNV GTALLY_COUNTS_CmdCuLaunchKernelNVX

/* Vertices. */
#define GTALLY_COUNTS_CmdDraw .vertices = ((uint64_t)vertexCount * instanceCount)
#define GTALLY_COUNTS_CmdDrawIndexed .vertices = ((uint64_t)indexCount * instanceCount)
#define GTALLY_COUNTS_CmdDrawMultiEXT \
    .vertices = (GTALLY_SUM(pVertexInfo, drawCount, stride, vertexCount) * instanceCount)
#define GTALLY_COUNTS_CmdDrawMultiIndexedEXT \
    .vertices = (GTALLY_SUM(pIndexInfo, drawCount, stride, indexCount) * instanceCount)

/* Rays. */
#define GTALLY_COUNTS_CmdTraceRaysKHR .rays = GTALLY_VOLUME(width, height, depth)
#define GTALLY_COUNTS_CmdTraceRaysNV GTALLY_COUNTS_CmdTraceRaysKHR

/* Bytes of memory. `owner` is empty, or leads to the struct that has a command's arguments. */
#define GTALLY_MEMORY_REGIONS(owner, member) \
    .bytes = GTALLY_SUM(owner pRegions, owner regionCount, sizeof *owner pRegions, member)
#define GTALLY_COUNTS_CmdCopyBuffer GTALLY_MEMORY_REGIONS(, size)
#define GTALLY_COUNTS_CmdCopyBuffer2 GTALLY_MEMORY_REGIONS(pCopyBufferInfo->, size)
#define GTALLY_COUNTS_CmdCopyMemoryKHR GTALLY_MEMORY_REGIONS(pCopyMemoryInfo->, srcRange.size)
#define GTALLY_COUNTS_CmdDecompressMemoryEXT \
    GTALLY_MEMORY_REGIONS(pDecompressMemoryInfoEXT->, decompressedSize)
#define GTALLY_COUNTS_CmdDecompressMemoryNV \
    .bytes = GTALLY_SUM(pDecompressMemoryRegions, decompressRegionCount, \
                        sizeof(VkDecompressMemoryRegionNV), decompressedSize)
#define GTALLY_COUNTS_CmdFillBuffer \
    .bytes = gtally_filled_bytes(commands->device, dstBuffer, dstOffset, size)
#define GTALLY_COUNTS_CmdFillMemoryKHR .bytes = pDstRange->size
#define GTALLY_COUNTS_CmdUpdateBuffer .bytes = dataSize
#define GTALLY_COUNTS_CmdUpdateMemoryKHR .bytes = dataSize

/* Bytes of images. */
#define GTALLY_IMAGE_REGIONS(function, owner, image, subresource, box) \
    .bytes = function(gtally_size_of_image(commands->device, owner image), owner pRegions, \
                      owner regionCount, sizeof *owner pRegions, \
                      GTALLY_OFFSET_IN(owner pRegions, subresource), \
                      GTALLY_OFFSET_IN(owner pRegions, box))
#define GTALLY_TRANSFER(owner, image) \
    GTALLY_IMAGE_REGIONS(gtally_region_bytes, owner, image, imageSubresource, imageExtent)
#define GTALLY_COUNTS_CmdCopyBufferToImage GTALLY_TRANSFER(, dstImage)
#define GTALLY_COUNTS_CmdCopyBufferToImage2 GTALLY_TRANSFER(pCopyBufferToImageInfo->, dstImage)
#define GTALLY_COUNTS_CmdCopyImageToBuffer GTALLY_TRANSFER(, srcImage)
#define GTALLY_COUNTS_CmdCopyImageToBuffer2 GTALLY_TRANSFER(pCopyImageToBufferInfo->, srcImage)
#define GTALLY_COUNTS_CmdCopyMemoryToImageKHR GTALLY_TRANSFER(pCopyMemoryInfo->, image)
#define GTALLY_COUNTS_CmdCopyImageToMemoryKHR GTALLY_TRANSFER(pCopyMemoryInfo->, image)

/* A copy's extent is in the source's texels, which need not be the size of the destination's. */
#define GTALLY_COPY(owner) \
    GTALLY_IMAGE_REGIONS(gtally_region_bytes, owner, srcImage, srcSubresource, extent)
#define GTALLY_COUNTS_CmdCopyImage GTALLY_COPY()
#define GTALLY_COUNTS_CmdCopyImage2 GTALLY_COPY(pCopyImageInfo->)

#define GTALLY_RESOLVE(owner) \
    GTALLY_IMAGE_REGIONS(gtally_region_bytes, owner, dstImage, dstSubresource, extent)
#define GTALLY_COUNTS_CmdResolveImage GTALLY_RESOLVE()
#define GTALLY_COUNTS_CmdResolveImage2 GTALLY_RESOLVE(pResolveImageInfo->)

#define GTALLY_BLIT(owner) \
    GTALLY_IMAGE_REGIONS(gtally_blitted_bytes, owner, dstImage, dstSubresource, dstOffsets)
#define GTALLY_COUNTS_CmdBlitImage GTALLY_BLIT()
#define GTALLY_COUNTS_CmdBlitImage2 GTALLY_BLIT(pBlitImageInfo->)

#define GTALLY_COUNTS_CmdClearColorImage \
    .bytes = gtally_range_bytes(gtally_size_of_image(commands->device, image), pRanges, rangeCount)
#define GTALLY_COUNTS_CmdClearDepthStencilImage GTALLY_COUNTS_CmdClearColorImage
#define GTALLY_COUNTS_CmdClearAttachments \
    .bytes = gtally_attachment_bytes(&commands->attachments, pAttachments, attachmentCount, \
                                     pRects, rectCount)

#endif
