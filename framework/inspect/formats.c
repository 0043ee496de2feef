#include "inspect/formats.h"

#include "util/array.h"

#include <string.h>
#include <sys/param.h>

static const gtally_format_info formats[] = {
#define FORMAT(name, value, bytes, width, height) {(VkFormat)(value), #name, bytes, width, height},
#include "vulkan/registry/generated/formats.def"
#undef FORMAT
};

const gtally_format_info *gtally_format_find(uint32_t format)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(formats); i++) {
        if ((uint32_t)formats[i].format == format)
            return &formats[i];
    }
    return NULL;
}

VkImageAspectFlags gtally_format_aspects(const gtally_format_info *format)
{
    const char *name = format->name;
    if (strstr(name, "PLANE"))
        return VK_IMAGE_ASPECT_PLANE_0_BIT | VK_IMAGE_ASPECT_PLANE_1_BIT |
               (strstr(name, "3PLANE") ? VK_IMAGE_ASPECT_PLANE_2_BIT : 0);
    const VkImageAspectFlags aspects =
        (name[0] == 'D' || strstr(name, "_D24") ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
        (strstr(name, "S8_UINT") ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    return aspects ? aspects : VK_IMAGE_ASPECT_COLOR_BIT;
}

const char *gtally_aspect_name(VkImageAspectFlags aspect)
{
    static const char *const names[] = {"color",  "depth",  "stencil", NULL,
                                        "plane0", "plane1", "plane2"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names); i++) {
        if (aspect == 1U << i)
            return names[i];
    }
    return NULL;
}

static VkFormat aspect_format(const gtally_format_info *whole, VkImageAspectFlags aspect)
{
    if (aspect == VK_IMAGE_ASPECT_COLOR_BIT)
        return whole->format;
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return VK_FORMAT_S8_UINT;
    if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
        return strstr(whole->name, "D16")   ? VK_FORMAT_D16_UNORM
               : strstr(whole->name, "D24") ? VK_FORMAT_X8_D24_UNORM_PACK32
                                            : VK_FORMAT_D32_SFLOAT;
    const bool has_two = aspect == VK_IMAGE_ASPECT_PLANE_1_BIT && strstr(whole->name, "2PLANE");
    if (whole->name[1] == '8')
        return has_two ? VK_FORMAT_R8G8_UNORM : VK_FORMAT_R8_UNORM;
    return has_two ? VK_FORMAT_R16G16_UNORM : VK_FORMAT_R16_UNORM;
}

gtally_surface gtally_surface_of(const gtally_resource_info *image, VkImageAspectFlags aspect,
                                 uint32_t mip)
{
    const gtally_format_info *whole = gtally_format_find(image->format);
    const gtally_format_info *format = gtally_format_find(aspect_format(whole, aspect));
    VkExtent3D size = {MAX(image->width >> mip, 1), MAX(image->height >> mip, 1),
                       MAX(image->depth >> mip, 1)};
    if (aspect > VK_IMAGE_ASPECT_PLANE_0_BIT) {
        size.width /= strstr(whole->name, "_444") ? 1 : 2;
        size.height /= strstr(whole->name, "_420") ? 2 : 1;
    }
    return (gtally_surface){format, size,
                            (uint64_t)howmany(size.width, format->block_width) *
                                howmany(size.height, format->block_height) * size.depth *
                                format->block_bytes};
}

uint64_t gtally_image_bytes(const gtally_resource_info *image)
{
    const gtally_format_info *format = gtally_format_find(image->format);
    uint64_t bytes = 0;
    for (VkImageAspectFlags rest = format ? gtally_format_aspects(format) : 0; rest;
         rest &= rest - 1) {
        for (uint32_t mip = 0; mip < image->mips; mip++)
            bytes += gtally_surface_of(image, rest & -rest, mip).bytes;
    }
    return bytes * image->layers * image->samples;
}
