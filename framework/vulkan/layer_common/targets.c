#include "vulkan/layer_common/targets.h"

#include "util/array.h"
#include "vulkan/layer_common/hook.h"
#include "vulkan/layer_common/pipeline_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLORS = 8 };

typedef struct attachment_formats {
    VkFormat colors[MOST_COLORS];
    VkFormat depth;
} attachment_formats;

typedef struct pass_formats {
    uint32_t subpass_count;
    attachment_formats subpasses[];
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

static bool find_formats(gtally_device *device, const VkGraphicsPipelineCreateInfo *info,
                         attachment_formats *formats)
{
    if (info->renderPass) {
        const pass_formats *pass =
            gtally_handle_map_find(&device->pass_formats, GTALLY_KEY(info->renderPass));
        if (pass && info->subpass < pass->subpass_count)
            *formats = pass->subpasses[info->subpass];
        return pass && info->subpass < pass->subpass_count;
    }
    const VkPipelineRenderingCreateInfo *rendering =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (!rendering)
        return true;
    for (uint32_t i = 0; i < rendering->colorAttachmentCount && i < MOST_COLORS; i++)
        formats->colors[i] = rendering->pColorAttachmentFormats[i];
    formats->depth = rendering->depthAttachmentFormat ? rendering->depthAttachmentFormat
                                                      : rendering->stencilAttachmentFormat;
    return true;
}

gtally_target_text gtally_target_of(gtally_device *device, const VkGraphicsPipelineCreateInfo *info)
{
    gtally_target_text target = {""};
    attachment_formats formats = {0};
    if (gtally_discards_primitives(info))
        return (gtally_target_text){"no-raster"};
    if (!(gtally_parts_of(info) & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) ||
        !find_formats(device, info, &formats))
        return target;
    for (int i = 0; i < MOST_COLORS; i++) {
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

/* For both forms of the description. Without memory its pipelines only lack a fact. */
#define FORMAT_OF(info, reference) \
    ((reference) && (reference)->attachment < (info)->attachmentCount \
         ? (info)->pAttachments[(reference)->attachment].format \
         : VK_FORMAT_UNDEFINED)
#define CREATE_PASS(function, name, info_type) \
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
            for (uint32_t c = 0; c < info->pSubpasses[i].colorAttachmentCount && c < MOST_COLORS; \
                 c++) \
                pass->subpasses[i].colors[c] = \
                    FORMAT_OF(info, info->pSubpasses[i].pColorAttachments + c); \
            pass->subpasses[i].depth = \
                FORMAT_OF(info, info->pSubpasses[i].pDepthStencilAttachment); \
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
CREATE_PASS(gtally_create_render_pass, CreateRenderPass, VkRenderPassCreateInfo)
CREATE_PASS(gtally_create_render_pass2, CreateRenderPass2, VkRenderPassCreateInfo2)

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
