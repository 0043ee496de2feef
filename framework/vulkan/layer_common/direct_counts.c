#include "vulkan/layer_common/direct_counts.h"

#include <stdlib.h>
#include <sys/param.h>

static const void *member_of(const void *items, size_t index, size_t stride, size_t offset)
{
    return (const char *)items + index * stride + offset;
}

uint64_t gtally_sum_members(const void *items, uint32_t count, size_t stride, size_t offset,
                            size_t member_bytes)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const void *member = member_of(items, i, stride, offset);
        sum += member_bytes == sizeof sum ? *(const uint64_t *)member : *(const uint32_t *)member;
    }
    return sum;
}

/* For layers and for levels, whose "remaining" is one number. */
static uint32_t count_from(uint32_t first, uint32_t count, uint32_t all)
{
    return count == VK_REMAINING_ARRAY_LAYERS ? all - MIN(first, all) : count;
}

/* A copy from layers to a 3D image gives their number twice, once as its depth. */
static uint64_t box_bytes(gtally_image_size image, const VkImageSubresourceLayers *part,
                          VkExtent3D extent)
{
    if (!image.is_3d)
        extent.depth = count_from(part->baseArrayLayer, part->layerCount, image.layers);
    return gtally_texel_bytes(image.format, part->aspectMask, extent) * image.samples;
}

uint64_t gtally_region_bytes(gtally_image_size image, const void *regions, uint32_t count,
                             size_t stride, size_t subresource_offset, size_t extent_offset)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes += box_bytes(image, member_of(regions, i, stride, subresource_offset),
                           *(const VkExtent3D *)member_of(regions, i, stride, extent_offset));
    return bytes;
}

uint64_t gtally_blitted_bytes(gtally_image_size image, const void *regions, uint32_t count,
                              size_t stride, size_t subresource_offset, size_t corners_offset)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const VkOffset3D *corners = member_of(regions, i, stride, corners_offset);
        bytes += box_bytes(image, member_of(regions, i, stride, subresource_offset),
                           (VkExtent3D){(uint32_t)abs(corners[1].x - corners[0].x),
                                        (uint32_t)abs(corners[1].y - corners[0].y),
                                        (uint32_t)abs(corners[1].z - corners[0].z)});
    }
    return bytes;
}

uint64_t gtally_filled_bytes(gtally_device *device, VkBuffer buffer, VkDeviceSize offset,
                             VkDeviceSize size)
{
    if (size != VK_WHOLE_SIZE)
        return size;
    const uint64_t whole = gtally_size_of_buffer(device, buffer);
    return (whole - MIN(offset, whole)) / sizeof(uint32_t) * sizeof(uint32_t);
}

static uint32_t side_at(uint32_t side, uint32_t level)
{
    return level < sizeof side * CHAR_BIT ? MAX(side >> level, 1) : 1;
}

uint64_t gtally_range_bytes(gtally_image_size image, const VkImageSubresourceRange *ranges,
                            uint32_t count)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const VkImageSubresourceRange *range = &ranges[i];
        const VkImageSubresourceLayers part = {range->aspectMask, 0, range->baseArrayLayer,
                                               range->layerCount};
        const uint32_t first = range->baseMipLevel;
        const uint32_t end = first + count_from(first, range->levelCount, image.levels);
        for (uint32_t level = first; level < MIN(end, image.levels); level++)
            bytes += box_bytes(image, &part,
                               (VkExtent3D){side_at(image.extent.width, level),
                                            side_at(image.extent.height, level),
                                            side_at(image.extent.depth, level)});
    }
    return bytes;
}

/* Clearing an attachment that the subpass does not use does nothing. */
static uint64_t pixel_bytes(const gtally_attachments *bound, const VkClearAttachment *cleared)
{
    VkFormat format = bound->depth;
    if (cleared->aspectMask & VK_IMAGE_ASPECT_COLOR_BIT)
        format = cleared->colorAttachment < GTALLY_MOST_COLORS
                     ? bound->colors[cleared->colorAttachment]
                     : VK_FORMAT_UNDEFINED;
    return gtally_texel_bytes(format, cleared->aspectMask, (VkExtent3D){1, 1, 1}) * bound->samples;
}

uint64_t gtally_attachment_bytes(const gtally_attachments *bound, const VkClearAttachment *cleared,
                                 uint32_t count, const VkClearRect *rects, uint32_t rect_count)
{
    uint64_t pixels = 0, bytes = 0;
    for (uint32_t i = 0; i < rect_count; i++)
        pixels += GTALLY_VOLUME(rects[i].rect.extent.width, rects[i].rect.extent.height,
                                bound->view_mask ? (uint32_t)__builtin_popcount(bound->view_mask)
                                                 : rects[i].layerCount);
    for (uint32_t i = 0; i < count; i++)
        bytes += pixels * pixel_bytes(bound, &cleared[i]);
    return bytes;
}
