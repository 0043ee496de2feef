/* What is made differently for a dump: resources can be copied from, and a render pass stores all
 * and has a twin that resumes it. */
#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>

static const gtally_dispatch *driver_of(VkDevice handle)
{
    return &gtally_inspected_device_of(handle)->driver;
}

static VkResult release(gtally_arena *arena, VkResult result)
{
    gtally_log_memory(!arena->failed);
    gtally_arena_release(arena);
    return result;
}

static VkBufferCreateInfo copyable_buffer(gtally_arena *arena, VkBufferCreateInfo info)
{
    VkBufferUsageFlags2CreateInfo *wide =
        gtally_chain_own(arena, &info.pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO);
    info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    if (wide)
        wide->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return info;
}

/* Drivers may refuse any other use of a video coder's reference pictures. */
static uint64_t copyable(uint64_t usage)
{
    return gtally_is_reference(usage)
               ? usage
               : (usage & ~(uint64_t)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) |
                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

/* Wider flags in the chain take the place of the others. */
static void make_copyable(gtally_arena *arena, const void **chain, VkImageUsageFlags *usage)
{
    VkImageUsageFlags2CreateInfoKHR *wide =
        gtally_chain_own(arena, chain, VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR);
    if (wide)
        wide->usage = copyable(wide->usage);
    else
        *usage = (VkImageUsageFlags)copyable(*usage);
}

static VkImageCreateInfo copyable_image(gtally_arena *arena, VkImageCreateInfo info)
{
    make_copyable(arena, &info.pNext, &info.usage);
    VkImageStencilUsageCreateInfo *stencil =
        gtally_chain_own(arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (stencil)
        stencil->stencilUsage = (VkImageUsageFlags)copyable(stencil->stencilUsage);
    VkImageStencilUsage2CreateInfoKHR *wide = gtally_chain_own(
        arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_2_CREATE_INFO_KHR);
    if (wide)
        wide->stencilUsage = copyable(wide->stencilUsage);
    return info;
}

/* A program may ask what memory a resource needs before it makes it. */
#define RESOURCE_UNDERLAYS(type, amend, create, ask) \
    static VKAPI_ATTR VkResult VKAPI_CALL under_##create( \
        VkDevice handle, const Vk##type##CreateInfo *given, \
        const VkAllocationCallbacks *allocator, Vk##type *made) \
    { \
        gtally_arena arena = {0}; \
        const Vk##type##CreateInfo info = amend(&arena, *given); \
        return release(&arena, driver_of(handle)->create(handle, &info, allocator, made)); \
    } \
\
    static VKAPI_ATTR void VKAPI_CALL under_##ask(VkDevice handle, \
                                                  const VkDevice##type##MemoryRequirements *given, \
                                                  VkMemoryRequirements2 *needs) \
    { \
        gtally_arena arena = {0}; \
        const Vk##type##CreateInfo info = amend(&arena, *given->pCreateInfo); \
        VkDevice##type##MemoryRequirements question = *given; \
        question.pCreateInfo = &info; \
        driver_of(handle)->ask(handle, &question, needs); \
        release(&arena, VK_SUCCESS); \
    }
RESOURCE_UNDERLAYS(Buffer, copyable_buffer, CreateBuffer, GetDeviceBufferMemoryRequirements)
RESOURCE_UNDERLAYS(Image, copyable_image, CreateImage, GetDeviceImageMemoryRequirements)

static VKAPI_ATTR VkResult VKAPI_CALL
under_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *given,
                         const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain)
{
    gtally_arena arena = {0};
    VkSwapchainCreateInfoKHR info = *given;
    make_copyable(&arena, &info.pNext, &info.imageUsage);
    return release(&arena,
                   driver_of(handle)->CreateSwapchainKHR(handle, &info, allocator, swapchain));
}

/* One with no images states their usage. */
static VKAPI_ATTR VkResult VKAPI_CALL
under_CreateFramebuffer(VkDevice handle, const VkFramebufferCreateInfo *given,
                        const VkAllocationCallbacks *allocator, VkFramebuffer *framebuffer)
{
    gtally_arena arena = {0};
    VkFramebufferCreateInfo info = *given;
    VkFramebufferAttachmentsCreateInfo *stated = gtally_chain_own(
        &arena, &info.pNext, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO);
    VkFramebufferAttachmentImageInfo *images =
        stated ? gtally_arena_copy(&arena, stated->pAttachmentImageInfos,
                                   stated->attachmentImageInfoCount, sizeof *images)
               : NULL;
    for (uint32_t i = 0; images && i < stated->attachmentImageInfoCount; i++)
        make_copyable(&arena, &images[i].pNext, &images[i].usage);
    if (images)
        stated->pAttachmentImageInfos = images;
    return release(&arena,
                   driver_of(handle)->CreateFramebuffer(handle, &info, allocator, framebuffer));
}

static bool has_views(const VkRenderPassCreateInfo *info)
{
    const VkRenderPassMultiviewCreateInfo *views =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    return views && views->subpassCount && views->pViewMasks[0];
}

static bool has_views2(const VkRenderPassCreateInfo2 *info)
{
    return info->pSubpasses[0].viewMask;
}

static void resume_stencil(gtally_arena *arena, VkAttachmentDescription *attachment)
{
    (void)arena, (void)attachment;
}

static void resume_stencil2(gtally_arena *arena, VkAttachmentDescription2 *attachment)
{
    VkAttachmentDescriptionStencilLayout *stencil = gtally_chain_own(
        arena, &attachment->pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    if (stencil)
        stencil->stencilInitialLayout = stencil->stencilFinalLayout;
}

static void keep_resumer(VkDevice handle, VkRenderPass pass, gtally_resumer resumer)
{
    gtally_dumping *dumping = gtally_dumping_of(gtally_inspected_device_of(handle));
    gtally_resumer *kept = malloc(sizeof *kept);
    if (kept && gtally_handle_map_put(&dumping->resumers, GTALLY_KEY(pass), kept)) {
        *kept = resumer;
        return;
    }
    free(kept);
    driver_of(handle)->DestroyRenderPass(handle, resumer.handle, NULL);
}

#define RENDER_PASS_UNDERLAY(form) \
    static VKAPI_ATTR VkResult VKAPI_CALL under_CreateRenderPass##form( \
        VkDevice handle, const VkRenderPassCreateInfo##form *given, \
        const VkAllocationCallbacks *allocator, VkRenderPass *pass) \
    { \
        gtally_arena arena = {0}; \
        VkRenderPassCreateInfo##form info = *given; \
        VkAttachmentDescription##form *all = \
            gtally_arena_copy(&arena, info.pAttachments, info.attachmentCount, sizeof *all); \
        if (!all) \
            return VK_ERROR_OUT_OF_HOST_MEMORY; \
        info.pAttachments = all; \
        for (uint32_t i = 0; i < info.attachmentCount; i++) { \
            all[i].storeOp = gtally_storing(all[i].storeOp); \
            all[i].stencilStoreOp = gtally_storing(all[i].stencilStoreOp); \
        } \
        const VkResult result = \
            driver_of(handle)->CreateRenderPass##form(handle, &info, allocator, pass); \
        for (uint32_t i = 0; i < info.attachmentCount; i++) { \
            all[i].loadOp = all[i].stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD; \
            all[i].initialLayout = all[i].finalLayout; \
            resume_stencil##form(&arena, &all[i]); \
        } \
        gtally_resumer resumer = {.subpass_count = info.subpassCount, \
                                  .is_multiview = has_views##form(&info)}; \
        if (result == VK_SUCCESS && driver_of(handle)->CreateRenderPass##form( \
                                        handle, &info, NULL, &resumer.handle) == VK_SUCCESS) \
            keep_resumer(handle, *pass, resumer); \
        return release(&arena, result); \
    }
RENDER_PASS_UNDERLAY()
RENDER_PASS_UNDERLAY(2)

static VKAPI_ATTR void VKAPI_CALL under_DestroyRenderPass(VkDevice handle, VkRenderPass pass,
                                                          const VkAllocationCallbacks *allocator)
{
    gtally_dumping *dumping = gtally_dumping_of(gtally_inspected_device_of(handle));
    gtally_resumer *resumer = gtally_handle_map_take(&dumping->resumers, GTALLY_KEY(pass));
    if (resumer)
        driver_of(handle)->DestroyRenderPass(handle, resumer->handle, NULL);
    free(resumer);
    driver_of(handle)->DestroyRenderPass(handle, pass, allocator);
}

void gtally_underlay_creation(gtally_inspected_device *device)
{
    GTALLY_UNDERLAY(device, CreateBuffer);
    GTALLY_UNDERLAY(device, CreateImage);
    GTALLY_UNDERLAY(device, GetDeviceBufferMemoryRequirements);
    GTALLY_UNDERLAY(device, GetDeviceImageMemoryRequirements);
    GTALLY_UNDERLAY(device, CreateSwapchainKHR);
    GTALLY_UNDERLAY(device, CreateFramebuffer);
    GTALLY_UNDERLAY(device, CreateRenderPass);
    GTALLY_UNDERLAY(device, CreateRenderPass2);
    GTALLY_UNDERLAY(device, DestroyRenderPass);
}
