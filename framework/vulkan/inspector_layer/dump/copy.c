/* The commands that copy a resource to the host's memory. */
#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/inspector_layer/request.h"

static void change_layout(const gtally_inspected_commands *buffer, VkImage image,
                          VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = range,
    };
    buffer->device->base.beneath.CmdPipelineBarrier(
        buffer->base.handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        0, 0, NULL, 0, NULL, 1, &barrier);
}

static bool create_resolved(const gtally_inspected_device *device,
                            const gtally_resource_info *facts)
{
    gtally_dumping *dumping = gtally_dumping_of(device);
    const gtally_dispatch *vk = &device->driver;
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = facts->format,
        .extent = {facts->width, facts->height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    if (vk->CreateImage(device->base.handle, &info, NULL, &dumping->resolved) != VK_SUCCESS)
        return false;
    gtally_memory_request request = {.preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    vk->GetImageMemoryRequirements(device->base.handle, dumping->resolved, &request.needs);
    return gtally_allocate_memory(&device->base.allocator, &request, &dumping->resolved_memory) ==
               VK_SUCCESS &&
           vk->BindImageMemory(device->base.handle, dumping->resolved, dumping->resolved_memory,
                               0) == VK_SUCCESS;
}

/* Samples cannot be copied, so they are averaged into an image that can be. */
static VkImage resolve(const gtally_inspected_commands *buffer, VkImage image,
                       VkBufferImageCopy *copy)
{
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImage resolved = gtally_dumping_of(buffer->device)->resolved;
    const VkImageResolve region = {.srcSubresource = copy->imageSubresource,
                                   .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .extent = copy->imageExtent};
    change_layout(buffer, resolved, whole, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    buffer->device->base.beneath.CmdResolveImage(buffer->base.handle, image,
                                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, resolved,
                                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    change_layout(buffer, resolved, whole, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    copy->imageSubresource = region.dstSubresource;
    return resolved;
}

static void copy_region(const gtally_inspected_commands *buffer, const gtally_tracked *source,
                        const gtally_dump_region *region)
{
    const gtally_dispatch *vk = &buffer->device->base.beneath;
    VkBuffer bytes = gtally_dumping_of(buffer->device)->bytes.handle;
    VkBufferImageCopy copy = region->copy;
    if (!source->facts.is_image) {
        vk->CmdCopyBuffer(buffer->base.handle, (VkBuffer)source->handle, bytes, 1,
                          &(VkBufferCopy){region->source_offset, copy.bufferOffset, region->bytes});
        return;
    }
    VkImage image = (VkImage)source->handle;
    const VkImageSubresourceRange range = {region->layout_aspects, copy.imageSubresource.mipLevel,
                                           1, copy.imageSubresource.baseArrayLayer, 1};
    change_layout(buffer, image, range, region->layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkImage plain = source->facts.samples > 1 ? resolve(buffer, image, &copy) : image;
    vk->CmdCopyImageToBuffer(buffer->base.handle, plain, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                             bytes, 1, &copy);
    change_layout(buffer, image, range, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, region->layout);
}

static bool make_room(const gtally_inspected_device *device, const gtally_resource_info *facts)
{
    gtally_dumping *dumping = gtally_dumping_of(device);
    if (dumping->bytes.handle)
        return true;
    if (gtally_own_buffer_create(device, gtally_request_get()->dump_bytes,
                                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                 VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &dumping->bytes) &&
        (facts->samples <= 1 || create_resolved(device, facts)))
        return true;
    gtally_dump_copy_release(device);
    gtally_dump_fail(device, "the device has no memory for a copy; choose one mip or layer");
    return false;
}

/* Another run may have given the number to another resource, which these regions would overrun. */
static bool is_alike(const gtally_resource_info *a, const gtally_resource_info *b)
{
    if (!a->is_image || !b->is_image)
        return a->is_image == b->is_image && a->bytes == b->bytes;
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->depth == b->depth && a->mips == b->mips && a->layers == b->layers &&
           a->samples == b->samples;
}

void gtally_dump_copy(const gtally_inspected_commands *buffer)
{
    const gtally_request *request = gtally_request_get();
    gtally_lock();
    const gtally_tracked *source = gtally_tracked_numbered(request->resource.number);
    if (!source) {
        gtally_dump_fail(buffer->device,
                         "the resource did not yet exist when the event's command was recorded");
    } else if (source->is_reference) {
        gtally_dump_fail(buffer->device, "only the video coder may use its reference pictures");
    } else if (!gtally_can_copy(buffer->device, buffer->base.pool->family)) {
        gtally_dump_fail(buffer->device,
                         "its queue cannot copy; dump at a later event on another queue");
    } else if (is_alike(&source->facts, &request->resource) &&
               make_room(buffer->device, &source->facts)) {
        gtally_full_barrier(buffer->device, buffer->base.handle);
        for (uint32_t i = 0; i < request->region_count; i++)
            copy_region(buffer, source, &request->regions[i]);
        gtally_full_barrier(buffer->device, buffer->base.handle);
    }
    gtally_unlock();
}

void gtally_dump_copy_release(const gtally_inspected_device *device)
{
    gtally_dumping *dumping = gtally_dumping_of(device);
    gtally_mapped_buffer_destroy(&device->base.allocator, &dumping->bytes);
    device->driver.DestroyImage(device->base.handle, dumping->resolved, NULL);
    device->driver.FreeMemory(device->base.handle, dumping->resolved_memory, NULL);
    dumping->resolved = VK_NULL_HANDLE;
    dumping->resolved_memory = VK_NULL_HANDLE;
}
