/* Image formats: their names, and how their texels lie in a buffer that they are copied to. */
#ifndef GTALLY_INSPECT_FORMATS_H
#define GTALLY_INSPECT_FORMATS_H

#include <gputally/resources.h>
#include <vulkan/vulkan_core.h>

typedef struct gtally_format_info {
    VkFormat format;
    const char *name; /* "R8G8B8A8_UNORM" */
    uint32_t block_bytes, block_width, block_height;
} gtally_format_info;

/* NULL for one that is newer than the Vulkan headers of this build. */
const gtally_format_info *gtally_format_find(uint32_t format);

/* Colour; depth, stencil or both; or each of its planes. */
VkImageAspectFlags gtally_format_aspects(const gtally_format_info *format);

/* "color", "depth", "stencil", "plane0", ...; NULL for any other. */
const char *gtally_aspect_name(VkImageAspectFlags aspect);

/* One aspect of one mip of one layer, tightly packed. */
typedef struct gtally_surface {
    const gtally_format_info *format; /* of the aspect alone */
    VkExtent3D size;
    uint64_t bytes;
} gtally_surface;

/* The image's format must be known. */
gtally_surface gtally_surface_of(const gtally_resource_info *image, VkImageAspectFlags aspect,
                                 uint32_t mip);

/* As gtally_resource_info has it. */
uint64_t gtally_image_bytes(const gtally_resource_info *image);

#endif
