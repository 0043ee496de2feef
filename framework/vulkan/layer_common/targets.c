#include "vulkan/layer_common/targets.h"

#include "util/array.h"
#include "vulkan/layer_common/hook.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/layer_common/sizes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct pass_formats {
    uint32_t subpass_count;
    gtally_attachments subpasses[];
} pass_formats;

static void add_text(gtally_target_text *target, const char *text, size_t length)
{
    const size_t end = strlen(target->text);
    snprintf(target->text + end, sizeof target->text - end, "%.*s", (int)length, text);
}

/* "R16G16" gives "RG16". False if the channels differ in size. */
static bool add_channels(gtally_target_text *target, const char *text, size_t length)
{
    const size_t digits = strspn(text + 1, "0123456789");
    if (!digits || length % (digits + 1))
        return false;
    for (size_t i = 0; i < length; i += digits + 1) {
        if (memcmp(text + i + 1, text + 1, digits) != 0)
            return false;
    }
    for (size_t i = 0; i < length; i += digits + 1)
        add_text(target, text + i, 1);
    add_text(target, text + 1, digits);
    return true;
}

/* In the short form that OpenGL made usual: R16G16B16A16_SFLOAT is RGBA16F. */
static void add_format(gtally_target_text *target, VkFormat format)
{
    static const struct {
        uint32_t format;
        const char *name;
    } formats[] = {
#define FORMAT(name, number, ...) {number, #name},
#include "vulkan/registry/generated/formats.def"
    };
    static const char *const endings[][2] = {
        {"S8_UINT", "S8"}, {"UNORM", ""}, {"PACK", ""},      {"SFLOAT", "F"},    {"UFLOAT", "F"},
        {"UINT", "UI"},    {"SINT", "I"}, {"SRGB", "_SRGB"}, {"SNORM", "_SNORM"}};
    const char *name = "unknown";
    for (size_t i = 0; i < GTALLY_COUNT_OF(formats); i++) {
        if (formats[i].format == (uint32_t)format)
            name = formats[i].name;
    }
    while (*name) {
        size_t length = strcspn(name, "_"), i = 0;
        while (i < GTALLY_COUNT_OF(endings) &&
               strncmp(name, endings[i][0], strlen(endings[i][0])) != 0)
            i++;
        if (i < GTALLY_COUNT_OF(endings)) {
            add_text(target, endings[i][1], strlen(endings[i][1]));
            length = strlen(endings[i][0]);
            length += strcspn(name + length, "_");
        } else if (!add_channels(target, name, length)) {
            add_text(target, name, length);
        }
        name += length + (name[length] == '_');
    }
}

static const gtally_attachments *find_subpass(gtally_device *device, VkRenderPass handle,
                                              uint32_t subpass)
{
    const pass_formats *pass = gtally_handle_map_find(&device->pass_formats, GTALLY_KEY(handle));
    return pass && subpass < pass->subpass_count ? &pass->subpasses[subpass] : NULL;
}

gtally_attachments gtally_attachments_of_subpass(gtally_device *device, VkRenderPass pass,
                                                 uint32_t subpass)
{
    const gtally_attachments *found = find_subpass(device, pass, subpass);
    return found ? *found : (gtally_attachments){0};
}

static VkFormat add_view(gtally_device *device, const VkRenderingAttachmentInfo *attachment,
                         gtally_attachments *attachments)
{
    if (!attachment)
        return VK_FORMAT_UNDEFINED;
    const gtally_image_size size = gtally_size_of_view(device, attachment->imageView);
    attachments->samples = MAX(attachments->samples, size.samples);
    return size.format;
}

gtally_attachments gtally_attachments_of_rendering(gtally_device *device,
                                                   const VkRenderingInfo *info)
{
    gtally_attachments found = {.view_mask = info->viewMask};
    for (uint32_t i = 0; i < MIN(info->colorAttachmentCount, GTALLY_MOST_COLORS); i++)
        found.colors[i] = add_view(device, &info->pColorAttachments[i], &found);
    found.depth = add_view(device, info->pDepthAttachment, &found);
    if (!found.depth)
        found.depth = add_view(device, info->pStencilAttachment, &found);
    return found;
}

/* For each of the structs that list the formats of a dynamic rendering. */
#define COPY_FORMATS(attachments, rendering) \
    for (uint32_t i = 0; i < MIN((rendering)->colorAttachmentCount, GTALLY_MOST_COLORS); i++) \
        (attachments)->colors[i] = (rendering)->pColorAttachmentFormats[i]; \
    (attachments)->depth = (rendering)->depthAttachmentFormat \
                               ? (rendering)->depthAttachmentFormat \
                               : (rendering)->stencilAttachmentFormat

gtally_attachments gtally_attachments_inherited(gtally_device *device,
                                                const VkCommandBufferInheritanceInfo *info)
{
    const VkCommandBufferInheritanceRenderingInfo *rendering =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    if (info->renderPass || !rendering)
        return gtally_attachments_of_subpass(device, info->renderPass, info->subpass);
    gtally_attachments found = {.samples = rendering->rasterizationSamples,
                                .view_mask = rendering->viewMask};
    COPY_FORMATS(&found, rendering);
    return found;
}

static bool find_formats(gtally_device *device, const VkGraphicsPipelineCreateInfo *info,
                         gtally_attachments *formats)
{
    if (info->renderPass) {
        const gtally_attachments *found = find_subpass(device, info->renderPass, info->subpass);
        if (found)
            *formats = *found;
        return found;
    }
    const VkPipelineRenderingCreateInfo *rendering =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (!rendering)
        return true;
    COPY_FORMATS(formats, rendering);
    return true;
}

gtally_target_text gtally_target_of(gtally_device *device, const VkGraphicsPipelineCreateInfo *info)
{
    gtally_target_text target = {""};
    gtally_attachments formats = {0};
    if (gtally_discards_primitives(info))
        return (gtally_target_text){"no-raster"};
    if (!(gtally_parts_of(info) & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) ||
        !find_formats(device, info, &formats))
        return target;
    for (int i = 0; i < GTALLY_MOST_COLORS; i++) {
        if (formats.colors[i]) {
            add_text(&target, "+", *target.text != '\0');
            add_format(&target, formats.colors[i]);
        }
    }
    if (!*target.text)
        snprintf(target.text, sizeof target.text, formats.depth ? "depth-only" : "no-target");
    if (formats.depth) {
        add_text(&target, " ", 1);
        add_format(&target, formats.depth);
    }
    const VkPipelineMultisampleStateCreateInfo *samples = info->pMultisampleState;
    const size_t end = strlen(target.text);
    if (!gtally_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT) && samples &&
        samples->rasterizationSamples > VK_SAMPLE_COUNT_1_BIT)
        snprintf(target.text + end, sizeof target.text - end, " %uxMSAA",
                 (unsigned)samples->rasterizationSamples);
    return target;
}

static uint32_t first_view_mask(const VkRenderPassCreateInfo *info, uint32_t subpass)
{
    const VkRenderPassMultiviewCreateInfo *views =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    return views && subpass < views->subpassCount ? views->pViewMasks[subpass] : 0;
}

/* For both forms of the description. Without memory its pipelines only lack a fact. */
#define ADD_ATTACHMENT(subpass, member, info, reference) \
    if ((reference) && (reference)->attachment < (info)->attachmentCount) { \
        (subpass).member = (info)->pAttachments[(reference)->attachment].format; \
        (subpass).samples = \
            MAX((subpass).samples, (info)->pAttachments[(reference)->attachment].samples); \
    }
#define CREATE_PASS(function, name, info_type, mask_of_subpass) \
    VkResult function(gtally_device *device, const info_type *info, \
                      const VkAllocationCallbacks *allocator, VkRenderPass *handle) \
    { \
        const VkResult result = device->beneath.name(device->handle, info, allocator, handle); \
        pass_formats *pass = \
            result == VK_SUCCESS \
                ? calloc(1, sizeof *pass + info->subpassCount * sizeof *pass->subpasses) \
                : NULL; \
        if (!pass) \
            return result; \
        for (uint32_t i = 0; i < info->subpassCount; i++) { \
            for (uint32_t c = 0; \
                 c < info->pSubpasses[i].colorAttachmentCount && c < GTALLY_MOST_COLORS; c++) \
                ADD_ATTACHMENT(pass->subpasses[i], colors[c], info, \
                               info->pSubpasses[i].pColorAttachments + c) \
            ADD_ATTACHMENT(pass->subpasses[i], depth, info, \
                           info->pSubpasses[i].pDepthStencilAttachment) \
            pass->subpasses[i].view_mask = (mask_of_subpass); \
        } \
        pass->subpass_count = info->subpassCount; \
        gtally_device_keep(&device->pass_formats, GTALLY_KEY(*handle), pass); \
        return result; \
    } \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_##name(VkDevice device, const info_type *info, \
                                                      const VkAllocationCallbacks *allocator, \
                                                      VkRenderPass *handle) \
    { \
        return function(gtally_device_of(device), info, allocator, handle); \
    }
CREATE_PASS(gtally_create_render_pass, CreateRenderPass, VkRenderPassCreateInfo,
            first_view_mask(info, i))
CREATE_PASS(gtally_create_render_pass2, CreateRenderPass2, VkRenderPassCreateInfo2,
            info->pSubpasses[i].viewMask)

void gtally_destroy_render_pass(gtally_device *device, VkRenderPass handle,
                                const VkAllocationCallbacks *allocator)
{
    free(gtally_handle_map_take(&device->pass_formats, GTALLY_KEY(handle)));
    device->beneath.DestroyRenderPass(device->handle, handle, allocator);
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyRenderPass(VkDevice device, VkRenderPass handle,
                                                         const VkAllocationCallbacks *allocator)
{
    gtally_destroy_render_pass(gtally_device_of(device), handle, allocator);
}

const gtally_hook gtally_target_hooks[] = {
    GTALLY_HOOK(CreateRenderPass),
    GTALLY_HOOK(CreateRenderPass2),
    GTALLY_HOOK(DestroyRenderPass),
    {0},
};
