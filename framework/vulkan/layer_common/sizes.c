#include "vulkan/layer_common/sizes.h"

#include "util/array.h"
#include "vulkan/layer_common/hook.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct texel_block {
    uint32_t format;
    uint8_t bytes, width, height;
} texel_block;

static texel_block block_of(VkFormat format)
{
    static const texel_block blocks[] = {
#define FORMAT(name, number, bytes, width, height) {number, bytes, width, height},
#include "vulkan/registry/generated/formats.def"
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(blocks); i++) {
        if (blocks[i].format == (uint32_t)format)
            return blocks[i];
    }
    return (texel_block){.width = 1, .height = 1};
}

static VkFormat format_of_plane(VkFormat format, VkImageAspectFlags aspect)
{
#define PLANE(number, index, compatible) \
    if ((uint32_t)format == (number) && aspect == VK_IMAGE_ASPECT_PLANE_##index##_BIT) \
        return (VkFormat)(compatible);
#include "vulkan/registry/generated/planes.def"
    return VK_FORMAT_UNDEFINED;
}

/* One aspect of several is laid out as a format of its own. */
static VkFormat format_of_aspects(VkFormat format, VkImageAspectFlags aspects)
{
    if (aspects &
        (VK_IMAGE_ASPECT_PLANE_0_BIT | VK_IMAGE_ASPECT_PLANE_1_BIT | VK_IMAGE_ASPECT_PLANE_2_BIT))
        return format_of_plane(format, aspects);
    if (format < VK_FORMAT_D16_UNORM_S8_UINT || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
        return format;
    if (aspects == VK_IMAGE_ASPECT_DEPTH_BIT)
        return format == VK_FORMAT_D16_UNORM_S8_UINT ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT;
    return aspects == VK_IMAGE_ASPECT_STENCIL_BIT ? VK_FORMAT_S8_UINT : format;
}

uint64_t gtally_texel_bytes(VkFormat format, VkImageAspectFlags aspects, VkExtent3D extent)
{
    const texel_block block = block_of(format_of_aspects(format, aspects));
    return howmany((uint64_t)extent.width, block.width) *
           howmany((uint64_t)extent.height, block.height) * extent.depth * block.bytes;
}

uint64_t gtally_size_of_buffer(gtally_device *device, VkBuffer buffer)
{
    const VkDeviceSize *size = gtally_handle_map_find(&device->buffer_sizes, GTALLY_KEY(buffer));
    return size ? *size : 0;
}

static gtally_image_size size_in(gtally_handle_map *map, uint64_t key)
{
    const gtally_image_size *size = gtally_handle_map_find(map, key);
    return size ? *size : (gtally_image_size){0};
}

gtally_image_size gtally_size_of_image(gtally_device *device, VkImage image)
{
    return size_in(&device->image_sizes, GTALLY_KEY(image));
}

gtally_image_size gtally_size_of_view(gtally_device *device, VkImageView view)
{
    return size_in(&device->view_sizes, GTALLY_KEY(view));
}

/* A count of bytes would be too low without it, so an object that cannot be kept is not made. */
static bool keep(gtally_handle_map *map, uint64_t key, const void *size, size_t bytes)
{
    void *copy = malloc(bytes);
    return gtally_device_keep(map, key, copy ? memcpy(copy, size, bytes) : NULL);
}

static gtally_image_size size_of_new_image(const VkImageCreateInfo *info)
{
    return (gtally_image_size){info->format,    info->extent,
                               info->mipLevels, info->arrayLayers,
                               info->samples,   info->imageType == VK_IMAGE_TYPE_3D};
}

static gtally_image_size size_of_new_view(gtally_device *device, const VkImageViewCreateInfo *info)
{
    gtally_image_size size = gtally_size_of_image(device, info->image);
    size.format = info->format;
    return size;
}

static gtally_image_size size_of_new_swapchain(const VkSwapchainCreateInfoKHR *info)
{
    return (gtally_image_size){.format = info->imageFormat,
                               .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                               .levels = 1,
                               .layers = info->imageArrayLayers,
                               .samples = 1};
}

#define OBJECT_HOOKS(name, info_type, map, size_of_new) \
    static VKAPI_ATTR void VKAPI_CALL hook_Destroy##name(VkDevice handle, Vk##name object, \
                                                         const VkAllocationCallbacks *allocator) \
    { \
        gtally_device *device = gtally_device_of(handle); \
        free(gtally_handle_map_take(&device->map, GTALLY_KEY(object))); \
        device->beneath.Destroy##name(handle, object, allocator); \
    } \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_Create##name( \
        VkDevice handle, const info_type *info, const VkAllocationCallbacks *allocator, \
        Vk##name *object) \
    { \
        gtally_device *device = gtally_device_of(handle); \
        const __typeof__(size_of_new) size = size_of_new; \
        const VkResult result = device->beneath.Create##name(handle, info, allocator, object); \
        if (result != VK_SUCCESS || keep(&device->map, GTALLY_KEY(*object), &size, sizeof size)) \
            return result; \
        device->beneath.Destroy##name(handle, *object, allocator); \
        return VK_ERROR_OUT_OF_HOST_MEMORY; \
    }
OBJECT_HOOKS(Buffer, VkBufferCreateInfo, buffer_sizes, info->size)
OBJECT_HOOKS(Image, VkImageCreateInfo, image_sizes, size_of_new_image(info))
OBJECT_HOOKS(ImageView, VkImageViewCreateInfo, view_sizes, size_of_new_view(device, info))
OBJECT_HOOKS(SwapchainKHR, VkSwapchainCreateInfoKHR, swapchain_sizes, size_of_new_swapchain(info))

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetSwapchainImagesKHR(VkDevice handle,
                                                                 VkSwapchainKHR swapchain,
                                                                 uint32_t *count, VkImage *images)
{
    gtally_device *device = gtally_device_of(handle);
    const VkResult result = device->beneath.GetSwapchainImagesKHR(handle, swapchain, count, images);
    const gtally_image_size size = size_in(&device->swapchain_sizes, GTALLY_KEY(swapchain));
    for (uint32_t i = 0; result >= VK_SUCCESS && images && i < *count; i++) {
        /* Another thread may be recording with an image that the program has asked for before. */
        const gtally_image_size known = gtally_size_of_image(device, images[i]);
        if (memcmp(&known, &size, offsetof(gtally_image_size, is_3d)) != 0 &&
            !keep(&device->image_sizes, GTALLY_KEY(images[i]), &size, sizeof size))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return result;
}

const gtally_hook gtally_size_hooks[] = {
    GTALLY_HOOK(CreateBuffer),          GTALLY_HOOK(DestroyBuffer),
    GTALLY_HOOK(CreateImage),           GTALLY_HOOK(DestroyImage),
    GTALLY_HOOK(CreateImageView),       GTALLY_HOOK(DestroyImageView),
    GTALLY_HOOK(CreateSwapchainKHR),    GTALLY_HOOK(DestroySwapchainKHR),
    GTALLY_HOOK(GetSwapchainImagesKHR), {0},
};
