/* Images of 4 by 4, named after their formats, and an event for each. The driver clears each to red
 * 0.25, green 0.5, blue 1 and alpha 0.75. The last is compressed, and filled with the bytes 1 to 8.
 */
#include "inspection/workload/scenes.h"

#define NAMED(format) \
    { \
        VK_FORMAT_##format, #format \
    }

static const struct {
    VkFormat format;
    const char *name;
} formats[] = {
    NAMED(B8G8R8A8_UNORM),
    NAMED(R8_UNORM),
    NAMED(R16G16_UNORM),
    NAMED(R5G6B5_UNORM_PACK16),
    NAMED(A2B10G10R10_UNORM_PACK32),
    NAMED(R8G8B8A8_SNORM),
    NAMED(R16G16B16A16_SFLOAT),
    NAMED(R32G32B32A32_SFLOAT),
    NAMED(B10G11R11_UFLOAT_PACK32),
    NAMED(BC1_RGB_UNORM_BLOCK),
};

void run_formats(work_vk *vk, const char *words)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const work_vk_buffer block = create_buffer(vk, "block", 8, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    memcpy(block.data, (const char[]){1, 2, 3, 4, 5, 6, 7, 8}, block.bytes);
    (void)words;
    VkCommandBuffer commands = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        VkImage image = create_image(vk, formats[i].name,
                                     (VkImageCreateInfo){.format = formats[i].format,
                                                         .extent = {4, 4, 1},
                                                         .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        change_layout(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, 0, layout);
        if (i + 1 < COUNT_OF(formats))
            vkCmdClearColorImage(commands, image, layout,
                                 &(VkClearColorValue){{0.25F, 0.5F, 1, 0.75F}}, 1,
                                 &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
        else
            vkCmdCopyBufferToImage(
                commands, block.handle, image, layout, 1,
                &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {4, 4, 1}});
    }
    work_vk_run(vk, commands);
}
