#include "vulkan/profiler_layer/objects/render_pass.h"

#include "vulkan/layer_common/targets.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>

/* With no views. NULL if the device is not measured. */
static gtally_render_pass *track(gtally_measured_device *device, VkRenderPass handle,
                                 uint32_t subpass_count)
{
    if (!device->process)
        return NULL;
    free(gtally_handle_map_take(&device->render_passes, GTALLY_KEY(handle)));
    gtally_render_pass *pass = calloc(
        1, sizeof *pass + subpass_count * (sizeof *pass->view_masks + sizeof *pass->color_formats));
    if (!pass || !gtally_handle_map_put(&device->render_passes, GTALLY_KEY(handle), pass)) {
        free(pass);
        gtally_device_note_memory(device);
        return NULL;
    }
    pass->subpass_count = subpass_count;
    pass->color_formats = (void *)(pass->view_masks + subpass_count);
    return pass;
}

/* For both forms of the description. `pass` may be NULL. */
#define KEEP_COLOR_FORMATS(pass, info) \
    for (uint32_t i = 0; (pass) && i < (info)->subpassCount * GTALLY_KEPT_COLOR_FORMATS; i++) { \
        const uint32_t subpass = i / GTALLY_KEPT_COLOR_FORMATS; \
        const uint32_t color = i % GTALLY_KEPT_COLOR_FORMATS; \
        const uint32_t used = \
            color < (info)->pSubpasses[subpass].colorAttachmentCount \
                ? (info)->pSubpasses[subpass].pColorAttachments[color].attachment \
                : VK_ATTACHMENT_UNUSED; \
        if (used < (info)->attachmentCount) \
            (pass)->color_formats[subpass][color] = (info)->pAttachments[used].format; \
    }

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass(VkDevice device_handle,
                                                            const VkRenderPassCreateInfo *info,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkRenderPass *handle)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = gtally_create_render_pass(&device->base, info, allocator, handle);
    gtally_render_pass *pass =
        result == VK_SUCCESS ? track(device, *handle, info->subpassCount) : NULL;
    const VkRenderPassMultiviewCreateInfo *views =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; pass && views && i < views->subpassCount && i < info->subpassCount; i++)
        pass->view_masks[i] = views->pViewMasks[i];
    KEEP_COLOR_FORMATS(pass, info)
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass2(VkDevice device_handle,
                                                             const VkRenderPassCreateInfo2 *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkRenderPass *handle)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = gtally_create_render_pass2(&device->base, info, allocator, handle);
    gtally_render_pass *pass =
        result == VK_SUCCESS ? track(device, *handle, info->subpassCount) : NULL;
    for (uint32_t i = 0; pass && i < info->subpassCount; i++)
        pass->view_masks[i] = info->pSubpasses[i].viewMask;
    KEEP_COLOR_FORMATS(pass, info)
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyRenderPass(VkDevice device_handle,
                                                         VkRenderPass handle,
                                                         const VkAllocationCallbacks *allocator)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    free(gtally_handle_map_take(&device->render_passes, GTALLY_KEY(handle)));
    gtally_destroy_render_pass(&device->base, handle, allocator);
}

const gtally_hook gtally_render_pass_hooks[] = {
    GTALLY_HOOK(CreateRenderPass),
    GTALLY_HOOK(CreateRenderPass2),
    GTALLY_HOOK(DestroyRenderPass),
    {0},
};
