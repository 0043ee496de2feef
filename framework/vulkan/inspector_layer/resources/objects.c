/* Buffers and images, their views and their names. */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <sys/param.h>

/* Both under the lock. */
static uint32_t resource_count;
static gtally_handle_map by_number;

gtally_tracked *gtally_tracked_numbered(uint32_t number)
{
    return gtally_handle_map_find(&by_number, number);
}

static void log_text(uint32_t type, const gtally_tracked *tracked, const char *text)
{
    gtally_lock();
    gtally_resource_name_record *record =
        tracked && gtally_log_writer()
            ? gtally_record_writer_add_text(gtally_log_writer(), type,
                                            offsetof(gtally_resource_name_record, text),
                                            text ? text : "", GTALLY_MAX_NAME_BYTES)
            : NULL;
    if (record)
        record->resource = tracked->facts.number;
    gtally_unlock();
}

static void retire(void *address)
{
    gtally_tracked *tracked = address;
    if (!tracked)
        return;
    gtally_lock();
    log_text(GTALLY_RECORD_RESOURCE_END, tracked, "");
    gtally_handle_map_take(&by_number, tracked->facts.number);
    gtally_unlock();
    free(tracked);
}

static void forget(const gtally_inspected_device *device, gtally_object_kind kind, uint64_t handle)
{
    gtally_tracked *tracked =
        gtally_handle_map_take(&gtally_tracking_of(device)->objects[kind], handle);
    if (tracked)
        gtally_address_forget(device, tracked);
    retire(tracked);
}

void gtally_objects_forget(const gtally_inspected_device *device)
{
    gtally_handle_map_clear(&gtally_tracking_of(device)->objects[GTALLY_BUFFERS], retire);
    gtally_handle_map_clear(&gtally_tracking_of(device)->objects[GTALLY_IMAGES], retire);
}

static void define(const gtally_inspected_device *device, gtally_tracked made)
{
    const gtally_object_kind kind = made.facts.is_image ? GTALLY_IMAGES : GTALLY_BUFFERS;
    forget(device, kind, made.handle);
    gtally_tracked *tracked = gtally_track(device, kind, made.handle, sizeof made);
    if (!tracked)
        return;
    gtally_lock();
    made.facts.number = ++resource_count;
    *tracked = made;
    gtally_log_memory(gtally_handle_map_put(&by_number, made.facts.number, tracked));
    gtally_resource_record *record = gtally_log_add(GTALLY_RECORD_RESOURCE, sizeof *record);
    if (record)
        *record = (gtally_resource_record){record->head, device->number, made.facts};
    gtally_unlock();
}

gtally_subresource gtally_buffer_part(const gtally_inspected_device *device, VkBuffer buffer,
                                      VkDeviceSize offset, VkDeviceSize bytes)
{
    const gtally_tracked *tracked = GTALLY_FIND(device, GTALLY_BUFFERS, buffer);
    if (!tracked || offset > tracked->facts.bytes)
        return (gtally_subresource){0};
    return (gtally_subresource){
        .resource = tracked->facts.number,
        .view = {.offset = offset, .bytes = MIN(bytes, tracked->facts.bytes - offset)}};
}

gtally_subresource gtally_image_part(const gtally_inspected_device *device, VkImage image,
                                     VkImageSubresourceRange range)
{
    const gtally_tracked *tracked = GTALLY_FIND(device, GTALLY_IMAGES, image);
    if (!tracked)
        return (gtally_subresource){0};
    const gtally_resource_info *facts = &tracked->facts;
    /* The layers of a view of a volume are its slices, which have no layout of their own. */
    const uint32_t first_layer = tracked->is_volume ? 0 : range.baseArrayLayer;
    return (gtally_subresource){
        .resource = facts->number,
        .view = {.format = facts->format,
                 .aspects = range.aspectMask,
                 .first_mip = range.baseMipLevel,
                 .mips = MIN(range.levelCount, facts->mips - range.baseMipLevel),
                 .first_layer = first_layer,
                 .layers = MIN(range.layerCount, facts->layers - first_layer)}};
}

gtally_subresource gtally_view_part(const gtally_inspected_device *device, gtally_object_kind kind,
                                    uint64_t view)
{
    const gtally_subresource *part = GTALLY_FIND(device, kind, view);
    return part ? *part : (gtally_subresource){0};
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateBuffer(VkDevice handle,
                                                        const VkBufferCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkBuffer *buffer)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateBuffer(handle, info, allocator, buffer);
    if (result == VK_SUCCESS)
        define(device, (gtally_tracked){.facts.bytes = info->size, .handle = GTALLY_KEY(*buffer)});
    return result;
}

static gtally_resource_info image_facts(VkFormat format, VkExtent3D size, uint32_t mips,
                                        uint32_t layers, uint32_t samples)
{
    return (gtally_resource_info){.is_image = true,
                                  .format = format,
                                  .width = size.width,
                                  .height = size.height,
                                  .depth = size.depth,
                                  .mips = mips,
                                  .layers = layers,
                                  .samples = samples};
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateImage(VkDevice handle,
                                                       const VkImageCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkImage *image)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateImage(handle, info, allocator, image);
    const VkImageUsageFlags2CreateInfoKHR *wide =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR);
    if (result == VK_SUCCESS)
        define(device, (gtally_tracked){
                           .facts = image_facts(info->format, info->extent, info->mipLevels,
                                                info->arrayLayers, info->samples),
                           .handle = GTALLY_KEY(*image),
                           .is_volume = info->imageType == VK_IMAGE_TYPE_3D,
                           .is_reference = gtally_is_reference(wide ? wide->usage : info->usage)});
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyBuffer(VkDevice handle, VkBuffer buffer,
                                                     const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    forget(device, GTALLY_BUFFERS, GTALLY_KEY(buffer));
    device->next.DestroyBuffer(handle, buffer, allocator);
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyImage(VkDevice handle, VkImage image,
                                                    const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    forget(device, GTALLY_IMAGES, GTALLY_KEY(image));
    device->next.DestroyImage(handle, image, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_TransitionImageLayout(
    VkDevice handle, uint32_t count, const VkHostImageLayoutTransitionInfo *infos)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.TransitionImageLayout(handle, count, infos);
    gtally_lock();
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        gtally_log_layout(gtally_image_part(device, infos[i].image, infos[i].subresourceRange),
                          infos[i].newLayout, false);
    gtally_unlock();
    return result;
}

enum { MAX_SWAPCHAIN_IMAGES = 64 };

typedef struct swapchain {
    uint32_t count;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
} swapchain;

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                        const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateSwapchainKHR(handle, info, allocator, made);
    swapchain *chain = result == VK_SUCCESS ? gtally_track(device, GTALLY_SWAPCHAINS,
                                                           GTALLY_KEY(*made), sizeof *chain)
                                            : NULL;
    if (!chain)
        return result;
    device->next.GetSwapchainImagesKHR(handle, *made, &chain->count, NULL);
    chain->count = MIN(chain->count, MAX_SWAPCHAIN_IMAGES);
    device->next.GetSwapchainImagesKHR(handle, *made, &chain->count, chain->images);
    const VkExtent3D size = {info->imageExtent.width, info->imageExtent.height, 1};
    for (uint32_t i = 0; i < chain->count; i++) {
        define(device, (gtally_tracked){.facts = image_facts(info->imageFormat, size, 1,
                                                             info->imageArrayLayers, 1),
                                        .handle = GTALLY_KEY(chain->images[i])});
        log_text(GTALLY_RECORD_RESOURCE_NAME, GTALLY_FIND(device, GTALLY_IMAGES, chain->images[i]),
                 "(swapchain)");
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR object,
                                                           const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const swapchain *chain = GTALLY_FIND(device, GTALLY_SWAPCHAINS, object);
    for (uint32_t i = 0; chain && i < chain->count; i++)
        forget(device, GTALLY_IMAGES, GTALLY_KEY(chain->images[i]));
    gtally_untrack(device, GTALLY_SWAPCHAINS, GTALLY_KEY(object));
    device->next.DestroySwapchainKHR(handle, object, allocator);
}

static void define_view(const gtally_inspected_device *device, gtally_object_kind kind,
                        uint64_t handle, gtally_subresource part, VkFormat format)
{
    gtally_subresource *view = gtally_track(device, kind, handle, sizeof part);
    part.view.format = format;
    if (view)
        *view = part;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateBufferView(VkDevice handle,
                                                            const VkBufferViewCreateInfo *info,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkBufferView *view)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateBufferView(handle, info, allocator, view);
    if (result == VK_SUCCESS)
        define_view(device, GTALLY_BUFFER_VIEWS, GTALLY_KEY(*view),
                    gtally_buffer_part(device, info->buffer, info->offset, info->range),
                    info->format);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateImageView(VkDevice handle,
                                                           const VkImageViewCreateInfo *info,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkImageView *view)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateImageView(handle, info, allocator, view);
    if (result == VK_SUCCESS)
        define_view(device, GTALLY_IMAGE_VIEWS, GTALLY_KEY(*view),
                    gtally_image_part(device, info->image, info->subresourceRange), info->format);
    return result;
}

GTALLY_UNTRACKING_HOOK(DestroyBufferView, VkBufferView, GTALLY_BUFFER_VIEWS)
GTALLY_UNTRACKING_HOOK(DestroyImageView, VkImageView, GTALLY_IMAGE_VIEWS)

/* VkDebugReportObjectTypeEXT has the same numbers for these. */
static void set_name(const gtally_inspected_device *device, uint32_t type, uint64_t handle,
                     const char *name)
{
    if (type == VK_OBJECT_TYPE_BUFFER || type == VK_OBJECT_TYPE_IMAGE)
        log_text(GTALLY_RECORD_RESOURCE_NAME,
                 GTALLY_FIND(device, type == VK_OBJECT_TYPE_IMAGE ? GTALLY_IMAGES : GTALLY_BUFFERS,
                             handle),
                 name);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    set_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    set_name(device, info->objectType, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(handle, info);
}

const gtally_hook gtally_object_hooks[] = {
    GTALLY_HOOK(CreateBuffer),
    GTALLY_HOOK(DestroyBuffer),
    GTALLY_HOOK(CreateImage),
    GTALLY_HOOK(DestroyImage),
    GTALLY_HOOK(TransitionImageLayout),
    GTALLY_HOOK(CreateSwapchainKHR),
    GTALLY_HOOK(DestroySwapchainKHR),
    GTALLY_HOOK(CreateBufferView),
    GTALLY_HOOK(DestroyBufferView),
    GTALLY_HOOK(CreateImageView),
    GTALLY_HOOK(DestroyImageView),
    GTALLY_HOOK(SetDebugUtilsObjectNameEXT),
    GTALLY_HOOK(DebugMarkerSetObjectNameEXT),
    {0},
};
