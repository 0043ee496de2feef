/* A program whose every transfer has a size that tests/layer/direct_counts.c works out:
 *
 *     transfers-work buffers|images|clears|attachments
 *
 * A command that has a second form is recorded in both, the first form first. */
#include "workloads/vulkan/internals.h"

#include <string.h>

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define COLOR VK_IMAGE_ASPECT_COLOR_BIT
#define DEPTH VK_IMAGE_ASPECT_DEPTH_BIT
#define STENCIL VK_IMAGE_ASPECT_STENCIL_BIT

static work_vk *vk;
static VkCommandBuffer commands;
static VkBuffer staging;

static VkImage create_image(VkFormat format, VkExtent3D extent, uint32_t levels, uint32_t layers)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = extent,
        .mipLevels = levels,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImageMemoryBarrier first_use = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .newLayout = GENERAL,
        .subresourceRange = {format == VK_FORMAT_D32_SFLOAT_S8_UINT ? DEPTH | STENCIL : COLOR, 0,
                             levels, 0, layers}};
    WORK_VK_OK(vkCreateImage(vk->device, &info, NULL, &first_use.image));
    work_vk_own(vk, VK_OBJECT_TYPE_IMAGE, first_use.image);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(vk->device, first_use.image, &needs);
    WORK_VK_OK(vkBindImageMemory(vk->device, first_use.image,
                                 work_vk_allocate_memory(vk, &needs, 0, 0), 0));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &first_use);
    return first_use.image;
}

static void transfer_buffers(void)
{
    VkBuffer odd = work_vk_create_buffer(vk, 1003)->handle;
    vkCmdFillBuffer(commands, odd, 8, 40, 1);
    vkCmdFillBuffer(commands, odd, 100, VK_WHOLE_SIZE, 1);
    vkCmdUpdateBuffer(commands, odd, 0, 12, (uint32_t[3]){0});
    vkCmdCopyBuffer(commands, odd, staging, 2, (VkBufferCopy[]){{0, 0, 7}, {16, 16, 500}});
    const VkBufferCopy2 regions[] = {{VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, 0, 0, 7},
                                     {VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, 16, 16, 500}};
    vkCmdCopyBuffer2(commands, &(VkCopyBufferInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL, odd,
                                                    staging, 2, regions});
}

static void upload_and_download(VkImage image, VkImageSubresourceLayers part, VkExtent3D extent)
{
    const VkBufferImageCopy first = {.imageSubresource = part, .imageExtent = extent};
    const VkBufferImageCopy2 second = {VK_STRUCTURE_TYPE_BUFFER_IMAGE_COPY_2,
                                       .imageSubresource = part, .imageExtent = extent};
    vkCmdCopyBufferToImage(commands, staging, image, GENERAL, 1, &first);
    vkCmdCopyBufferToImage2(
        commands, &(VkCopyBufferToImageInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_TO_IMAGE_INFO_2, NULL,
                                              staging, image, GENERAL, 1, &second});
    vkCmdCopyImageToBuffer(commands, image, GENERAL, staging, 1, &first);
    vkCmdCopyImageToBuffer2(
        commands, &(VkCopyImageToBufferInfo2){VK_STRUCTURE_TYPE_COPY_IMAGE_TO_BUFFER_INFO_2, NULL,
                                              image, GENERAL, staging, 1, &second});
}

#define IMAGE_TO_IMAGE(verb, VERB, from, to, region, ...) \
    vkCmd##verb##Image2( \
        commands, \
        &(Vk##verb##ImageInfo2){ \
            VK_STRUCTURE_TYPE_##VERB##_IMAGE_INFO_2, NULL, from, GENERAL, to, GENERAL, 1, \
            .pRegions = &(VkImage##verb##2){ \
                VK_STRUCTURE_TYPE_IMAGE_##VERB##_2, .srcSubresource = (region).srcSubresource, \
                .dstSubresource = (region).dstSubresource, __VA_ARGS__}})

static void copy(VkImage from, uint32_t from_layers, VkImage to, VkExtent3D extent)
{
    const VkImageCopy region = {.srcSubresource = {COLOR, 0, 0, from_layers},
                                .dstSubresource = {COLOR, 0, 0, 1},
                                .extent = extent};
    vkCmdCopyImage(commands, from, GENERAL, to, GENERAL, 1, &region);
    IMAGE_TO_IMAGE(Copy, COPY, from, to, region, .extent = extent);
}

static void blit_mirrored(VkImage from, VkImage to)
{
    const VkImageBlit region = {
        {COLOR, 0, 0, 1}, {{0, 0, 0}, {2, 2, 1}}, {COLOR, 0, 0, 1}, {{7, 1, 0}, {2, 4, 1}}};
    vkCmdBlitImage(commands, from, GENERAL, to, GENERAL, 1, &region, VK_FILTER_NEAREST);
    IMAGE_TO_IMAGE(Blit, BLIT, from, to, region, .srcOffsets[1] = region.srcOffsets[1],
                   .dstOffsets = {region.dstOffsets[0], region.dstOffsets[1]});
}

static void resolve(void)
{
    const work_vk_target *from =
        work_vk_create_target(vk, &(work_vk_target_options){.multisampled = true});
    const work_vk_target *to = work_vk_create_target(vk, &(work_vk_target_options){0});
    work_vk_discard_target(commands, from);
    work_vk_discard_target(commands, to);
    const VkImageResolve region = {.srcSubresource = {COLOR, 0, 0, 1},
                                   .dstSubresource = {COLOR, 0, 0, 1},
                                   .extent = {10, 3, 1}};
    vkCmdResolveImage(commands, from->image, GENERAL, to->image, GENERAL, 1, &region);
    IMAGE_TO_IMAGE(Resolve, RESOLVE, from->image, to->image, region, .extent = region.extent);
}

static void transfer_images(void)
{
    VkImage layers = create_image(VK_FORMAT_R8G8B8A8_UNORM, (VkExtent3D){8, 8, 1}, 1, 3);
    VkImage volume = create_image(VK_FORMAT_R8G8B8A8_UNORM, (VkExtent3D){8, 8, 4}, 1, 1);
    VkImage blocks = create_image(VK_FORMAT_BC1_RGB_UNORM_BLOCK, (VkExtent3D){10, 6, 1}, 1, 1);
    VkImage wide = create_image(VK_FORMAT_R16G16B16A16_SFLOAT, (VkExtent3D){8, 8, 1}, 1, 1);
    VkImage depth = create_image(VK_FORMAT_D32_SFLOAT_S8_UINT, (VkExtent3D){8, 8, 1}, 1, 1);
    upload_and_download(layers, (VkImageSubresourceLayers){COLOR, 0, 1, 2}, (VkExtent3D){5, 3, 1});
    upload_and_download(volume, (VkImageSubresourceLayers){COLOR, 0, 0, 1}, (VkExtent3D){2, 2, 3});
    upload_and_download(blocks, (VkImageSubresourceLayers){COLOR, 0, 0, 1}, (VkExtent3D){10, 6, 1});
    upload_and_download(depth, (VkImageSubresourceLayers){STENCIL, 0, 0, 1}, (VkExtent3D){8, 2, 1});
    copy(layers, 3, volume, (VkExtent3D){4, 4, 3});
    copy(blocks, 1, wide, (VkExtent3D){8, 4, 1});
    blit_mirrored(layers, wide);
    resolve();
}

static void clear_images(void)
{
    VkImage levels = create_image(VK_FORMAT_R16G16_SFLOAT, (VkExtent3D){8, 2, 1}, 4, 3);
    const VkImageSubresourceRange ranges[] = {
        {COLOR, 0, 1, 0, 1}, {COLOR, 1, VK_REMAINING_MIP_LEVELS, 1, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdClearColorImage(commands, levels, GENERAL, &(VkClearColorValue){0}, 2, ranges);
    VkImage depth = create_image(VK_FORMAT_D32_SFLOAT_S8_UINT, (VkExtent3D){8, 8, 1}, 1, 1);
    const VkImageAspectFlags aspects[] = {DEPTH, STENCIL, DEPTH | STENCIL};
    for (int i = 0; i < 3; i++)
        vkCmdClearDepthStencilImage(commands, depth, GENERAL, &(VkClearDepthStencilValue){0}, 1,
                                    &(VkImageSubresourceRange){aspects[i], 0, 1, 0, 1});
}

static void clear_attachment(work_vk_target_options options, bool in_secondary)
{
    const work_vk_target *target = work_vk_create_target(vk, &options);
    const VkClearRect rects[] = {{{{0, 0}, {4, 4}}, 0, 1}, {{{8, 8}, {3, 3}}, 0, 1}};
    work_vk_begin_pass(commands, target,
                       in_secondary ? VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT : 0);
    VkCommandBuffer inner =
        in_secondary ? work_vk_begin_secondary(vk, NULL, 0, target, 0) : commands;
    vkCmdClearAttachments(inner, 1, &(VkClearAttachment){.aspectMask = COLOR}, 2, rects);
    if (in_secondary) {
        work_vk_end(inner);
        vkCmdExecuteCommands(commands, 1, &inner);
    }
    work_vk_end_pass(commands, target);
}

static void clear_attachments(void)
{
    for (int i = 0; i < 4; i++) {
        const bool is_dynamic = i & 1, in_secondary = i & 2;
        clear_attachment((work_vk_target_options){.dynamic = is_dynamic, .multisampled = true},
                         in_secondary);
        clear_attachment((work_vk_target_options){.dynamic = is_dynamic, .views = 2}, in_secondary);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*record)(void);
    } modes[] = {{"buffers", transfer_buffers},
                 {"images", transfer_images},
                 {"clears", clear_images},
                 {"attachments", clear_attachments}};
    vk = work_vk_create(NULL);
    staging = work_vk_create_buffer(vk, 4096)->handle;
    commands = work_vk_begin(vk, NULL, 0);
    for (size_t i = 0; argc == 2 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].record();
    }
    work_vk_run(vk, commands);
    work_vk_destroy(vk);
    return 0;
}
