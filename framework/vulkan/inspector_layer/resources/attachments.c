/* Render passes, framebuffers and dynamic rendering: which images a pass draws to. */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <string.h>

/* Until a pass begins, a part's `resource` is its place in the framebuffer. */
typedef struct render_pass {
    uint32_t count;
    gtally_attachment attachments[];
} render_pass;

typedef GTALLY_ARRAY(gtally_attachment) attachment_list;

static uint32_t loading_of(VkAttachmentLoadOp operation)
{
    return operation == VK_ATTACHMENT_LOAD_OP_LOAD ? GTALLY_READS : GTALLY_WRITES;
}

static void keep_pass(const gtally_inspected_device *device, VkRenderPass handle,
                      attachment_list *list)
{
    const size_t bytes = list->count * sizeof *list->items;
    render_pass *pass =
        gtally_track(device, GTALLY_RENDER_PASSES, GTALLY_KEY(handle), sizeof *pass + bytes);
    if (pass && bytes) {
        pass->count = (uint32_t)list->count;
        memcpy(pass->attachments, list->items, bytes);
    }
    free(list->items);
}

static VkImageLayout stencil_layout(const void *chain, VkImageLayout otherwise)
{
    const VkAttachmentDescriptionStencilLayout *own =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    return own ? own->stencilFinalLayout : otherwise;
}

static const void *depth_resolve_of(const void *chain)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    return resolve ? resolve->pDepthStencilResolveAttachment : NULL;
}

/* The two forms have the same members, but that only the second has chains. */
#define CHAIN_OF_FORM(structure) NULL
#define CHAIN_OF_FORM2(structure) (structure)->pNext

#define RENDER_PASS_HOOK(form) \
    static void refer##form(attachment_list *list, const VkRenderPassCreateInfo##form *info, \
                            gtally_attachment use, const VkAttachmentReference##form *references, \
                            uint32_t count) \
    { \
        for (uint32_t i = 0; references && i < count; i++, use.index++) { \
            use.part.resource = references[i].attachment; \
            if (use.part.resource == VK_ATTACHMENT_UNUSED) \
                continue; \
            const VkAttachmentDescription##form *described = \
                &info->pAttachments[use.part.resource]; \
            use.loading = loading_of(described->loadOp); \
            use.final_layouts[0] = described->finalLayout; \
            use.final_layouts[1] = \
                stencil_layout(CHAIN_OF_FORM##form(described), described->finalLayout); \
            gtally_log_memory(GTALLY_APPEND(list, use)); \
        } \
    } \
\
    static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass##form( \
        VkDevice handle, const VkRenderPassCreateInfo##form *info, \
        const VkAllocationCallbacks *allocator, VkRenderPass *made) \
    { \
        const gtally_inspected_device *device = gtally_inspected_device_of(handle); \
        const VkResult result = \
            device->next.CreateRenderPass##form(handle, info, allocator, made); \
        attachment_list list = {0}; \
        for (uint32_t i = 0; result == VK_SUCCESS && i < info->subpassCount; i++) { \
            const VkSubpassDescription##form *sub = &info->pSubpasses[i]; \
            const uint32_t colors = sub->colorAttachmentCount; \
            refer##form(&list, info, USE(COLOR, 0), sub->pColorAttachments, colors); \
            refer##form(&list, info, USE(DEPTH, 0), sub->pDepthStencilAttachment, 1); \
            refer##form(&list, info, USE(INPUT, 0), sub->pInputAttachments, \
                        sub->inputAttachmentCount); \
            refer##form(&list, info, USE(RESOLVE, 0), sub->pResolveAttachments, colors); \
            refer##form(&list, info, USE(RESOLVE, colors), \
                        depth_resolve_of(CHAIN_OF_FORM##form(sub)), 1); \
        } \
        if (result == VK_SUCCESS) \
            keep_pass(device, *made, &list); \
        return result; \
    }
#define USE(name, first) \
    ((gtally_attachment){.subpass = i, .role = GTALLY_ROLE_##name, .index = (first)})
RENDER_PASS_HOOK()
RENDER_PASS_HOOK(2)

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateFramebuffer(VkDevice handle,
                                                             const VkFramebufferCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkFramebuffer *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateFramebuffer(handle, info, allocator, made);
    const size_t bytes = info->attachmentCount * sizeof(VkImageView);
    if (result != VK_SUCCESS || !bytes || (info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT))
        return result;
    VkImageView *views = gtally_track(device, GTALLY_FRAMEBUFFERS, GTALLY_KEY(*made), bytes);
    if (views)
        memcpy(views, info->pAttachments, bytes);
    return result;
}

GTALLY_UNTRACKING_HOOK(DestroyRenderPass, VkRenderPass, GTALLY_RENDER_PASSES)
GTALLY_UNTRACKING_HOOK(DestroyFramebuffer, VkFramebuffer, GTALLY_FRAMEBUFFERS)

static const gtally_dispatch *note_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const gtally_inspected_device *device = buffer->device;
    const render_pass *pass = GTALLY_FIND(device, GTALLY_RENDER_PASSES, info->renderPass);
    const VkRenderPassAttachmentBeginInfo *given =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = given && given->attachmentCount
                                   ? given->pAttachments
                                   : GTALLY_FIND(device, GTALLY_FRAMEBUFFERS, info->framebuffer);
    const uint32_t count = pass && views ? pass->count : 0;
    gtally_attachment *attachments = gtally_commands_allocate(buffer, count * sizeof *attachments);
    for (uint32_t i = 0; attachments && i < count; i++) {
        attachments[i] = pass->attachments[i];
        attachments[i].part = gtally_view_part(device, GTALLY_IMAGE_VIEWS,
                                               GTALLY_KEY(views[attachments[i].part.resource]));
    }
    gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_PASS,
                                          .attachments = attachments,
                                          .index = attachments ? count : 0});
    return &device->next;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRenderPass(VkCommandBuffer handle,
                                                          const VkRenderPassBeginInfo *info,
                                                          VkSubpassContents contents)
{
    note_pass(handle, info)->CmdBeginRenderPass(handle, info, contents);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRenderPass2(VkCommandBuffer handle,
                                                           const VkRenderPassBeginInfo *info,
                                                           const VkSubpassBeginInfo *begin)
{
    note_pass(handle, info)->CmdBeginRenderPass2(handle, info, begin);
}

/* Gives the place after those that it adds: the image, and the one that it is resolved to. */
static gtally_attachment *add_rendered(const gtally_inspected_device *device,
                                       gtally_attachment *end,
                                       const VkRenderingAttachmentInfo *info, gtally_role role,
                                       uint32_t index, uint32_t resolve_index)
{
    if (!info || !info->imageView)
        return end;
    *end++ = (gtally_attachment){
        .part = gtally_view_part(device, GTALLY_IMAGE_VIEWS, GTALLY_KEY(info->imageView)),
        .role = role,
        .index = index,
        .loading = loading_of(info->loadOp)};
    if (info->resolveMode != VK_RESOLVE_MODE_NONE)
        *end++ = (gtally_attachment){.part = gtally_view_part(device, GTALLY_IMAGE_VIEWS,
                                                              GTALLY_KEY(info->resolveImageView)),
                                     .role = GTALLY_ROLE_RESOLVE,
                                     .index = resolve_index};
    return end;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRendering(VkCommandBuffer handle,
                                                         const VkRenderingInfo *info)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const uint32_t colors = info->colorAttachmentCount;
    gtally_attachment *all = gtally_commands_allocate(buffer, 2 * (colors + 1) * sizeof *all);
    if (all) {
        /* Where there are both, they are one image. */
        const VkRenderingAttachmentInfo *depth =
            info->pDepthAttachment && info->pDepthAttachment->imageView ? info->pDepthAttachment
                                                                        : info->pStencilAttachment;
        gtally_attachment *end = all;
        for (uint32_t i = 0; i < colors; i++)
            end = add_rendered(buffer->device, end, &info->pColorAttachments[i], GTALLY_ROLE_COLOR,
                               i, i);
        end = add_rendered(buffer->device, end, depth, GTALLY_ROLE_DEPTH, 0, colors);
        gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_PASS,
                                              .attachments = all,
                                              .index = (uint32_t)(end - all)});
    }
    buffer->device->next.CmdBeginRendering(handle, info);
}

const gtally_hook gtally_attachment_hooks[] = {
    GTALLY_HOOK(CreateRenderPass),
    GTALLY_HOOK(CreateRenderPass2),
    GTALLY_HOOK(DestroyRenderPass),
    GTALLY_HOOK(CreateFramebuffer),
    GTALLY_HOOK(DestroyFramebuffer),
    GTALLY_HOOK(CmdBeginRenderPass),
    GTALLY_HOOK(CmdBeginRenderPass2),
    GTALLY_HOOK(CmdBeginRendering),
    {0},
};
