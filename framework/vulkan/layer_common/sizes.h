/* The sizes of a program's buffers and images, without which some commands' arguments give no
 * bytes. They are known only to a layer that lists gtally_size_hooks among its own. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_SIZES_H
#define GTALLY_VULKAN_LAYER_COMMON_SIZES_H

#include "vulkan/layer_common/device.h"

typedef struct gtally_image_size {
    VkFormat format;
    VkExtent3D extent;
    uint32_t levels, layers, samples;
    bool is_3d;
} gtally_image_size;

/* Each gives zeros for an object that is not known. */
uint64_t gtally_size_of_buffer(gtally_device *device, VkBuffer buffer);
gtally_image_size gtally_size_of_image(gtally_device *device, VkImage image);
/* Its image's, with its own format. */
gtally_image_size gtally_size_of_view(gtally_device *device, VkImageView view);

/* What those aspects take of a box of texels, in whole blocks. 0 for a format that is not known. */
uint64_t gtally_texel_bytes(VkFormat format, VkImageAspectFlags aspects, VkExtent3D extent);

#endif
