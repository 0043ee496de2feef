/* By address: a fill of "first" with 7, a copy of its second half to the start of "second", and a
 * copy of that to the 2 by 2 "image". With "wide", the image's usage is in the second form. */
#include "inspection/current_workload/scenes.h"

void run_transfers(work_vk *vk, const char *words)
{
    const VkBufferUsageFlags both =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const addressed_buffer first = create_addressed(vk, "first", 32, both);
    const addressed_buffer second = create_addressed(vk, "second", 32, both);
    const VkImageUsageFlags2CreateInfoKHR wide = {TYPE(IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR),
                                                  .usage = VK_IMAGE_USAGE_2_TRANSFER_DST_BIT_KHR};
    VkImage image = create_image(vk, "image",
                                 (VkImageCreateInfo){.pNext = strstr(words, "wide") ? &wide : NULL,
                                                     .format = VK_FORMAT_R32_UINT,
                                                     .extent = {2, 2, 1},
                                                     .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const VkDeviceAddressRangeKHR filled = range_of(first, 0, first.bytes);
    const VkDeviceMemoryCopyKHR half = {TYPE(DEVICE_MEMORY_COPY_KHR),
                                        .srcRange = range_of(first, 16, 16),
                                        .dstRange = range_of(second, 0, 16)};
    const VkCopyDeviceMemoryInfoKHR copy = {TYPE(COPY_DEVICE_MEMORY_INFO_KHR), .regionCount = 1,
                                            .pRegions = &half};
    const VkDeviceMemoryImageCopyKHR texels = {
        TYPE(DEVICE_MEMORY_IMAGE_COPY_KHR), .addressRange = half.dstRange,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .imageExtent = {2, 2, 1}};
    const VkCopyDeviceMemoryImageInfoKHR upload = {TYPE(COPY_DEVICE_MEMORY_IMAGE_INFO_KHR),
                                                   .image = image, .regionCount = 1,
                                                   .pRegions = &texels};
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    change_layout(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, 0, texels.imageLayout);
    CALL(vkCmdFillMemoryKHR)(commands, &filled, 0, 7);
    work_vk_barrier(commands);
    CALL(vkCmdCopyMemoryKHR)(commands, &copy);
    work_vk_barrier(commands);
    CALL(vkCmdCopyMemoryToImageKHR)(commands, &upload);
    work_vk_run(vk, commands);
    work_vk_destroy(vk);
}
