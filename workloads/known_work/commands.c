/* Each kind of command that makes an event. */
#include "workloads/known_work/scenario.h"

#include <string.h>

static VkBuffer upload(work_vk *vk, const void *data, size_t bytes)
{
    const work_vk_buffer *buffer = work_vk_create_buffer(vk, bytes);
    memcpy(buffer->data, data, bytes);
    return buffer->handle;
}

/* Dispatches of 1, 24, 5 (indirect), 7 (with a base) and 0 groups. */
static void dispatches(work_vk *vk)
{
    const VkDispatchIndirectCommand five = {5, 1, 1};
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_compute(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), CHEAP);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdDispatch(commands, 2, 3, 4);
    vkCmdDispatchIndirect(commands, upload(vk, &five, sizeof five), 0);
    vkCmdDispatchBase(commands, 0, 0, 0, 7, 1, 1);
    vkCmdDispatch(commands, 0, 1, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

static void clear_attachment(VkCommandBuffer commands, const work_vk_target *target)
{
    const VkClearAttachment colour = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                      .clearValue.color.float32 = {1}};
    const VkClearRect half = {.rect.extent = {target->options.size / 2, target->options.size},
                              .layerCount = 1};
    vkCmdClearAttachments(commands, 1, &colour, 1, &half);
}

/* A pass with a clear, then draws of 1, 4 (instanced), 3 (indexed), 5 (two indirect in one
 * command) and 2 (indexed indirect) triangles; then a copy. */
static void draws(work_vk *vk)
{
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    static const VkDrawIndirectCommand plain[] = {{6, 1, 0, 0}, {9, 1, 0, 0}};
    static const VkDrawIndexedIndirectCommand indexed = {6, 1, 0, 0, 0};
    const work_vk_target *target = create_target(vk, (work_vk_target_options){0});

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_begin_pass(commands, target, 0);
    clear_attachment(commands, target);
    work_vk_bind_graphics(vk, commands, work_vk_graphics_pipeline(vk, "paint", 0, target, 0),
                          CHEAP);
    vkCmdBindIndexBuffer(commands, upload(vk, indices, sizeof indices), 0, VK_INDEX_TYPE_UINT32);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdDraw(commands, 6, 2, 0, 0);
    vkCmdDrawIndexed(commands, 9, 1, 0, 0, 0);
    vkCmdDrawIndirect(commands, upload(vk, plain, sizeof plain), 0, 2, sizeof *plain);
    vkCmdDrawIndexedIndirect(commands, upload(vk, &indexed, sizeof indexed), 0, 1, 0);
    work_vk_end_pass(commands, target);
    work_vk_save_target(commands, target);
    work_vk_run(vk, commands);
}

/* A fill, an update, and a copy by each of the two commands. */
static void buffer_transfers(work_vk *vk)
{
    enum { PART_BYTES = 256 };
    static const uint32_t words[] = {1, 2, 3, 4};
    VkBuffer source = work_vk_create_buffer(vk, PART_BYTES)->handle;
    VkBuffer destination = work_vk_create_buffer(vk, 2 * PART_BYTES)->handle;
    const VkBufferCopy2 second = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_COPY_2, .dstOffset = PART_BYTES, .size = PART_BYTES};
    const VkCopyBufferInfo2 copy = {.sType = VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2,
                                    .srcBuffer = source,
                                    .dstBuffer = destination,
                                    .regionCount = 1,
                                    .pRegions = &second};

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    vkCmdFillBuffer(commands, source, sizeof words, VK_WHOLE_SIZE, 7);
    vkCmdUpdateBuffer(commands, source, 0, sizeof words, words);
    work_vk_barrier(commands);
    vkCmdCopyBuffer(commands, source, destination, 1, &(VkBufferCopy){.size = PART_BYTES});
    vkCmdCopyBuffer2(commands, &copy);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

/* A colour is cleared, resolved, blitted, copied to an image, and copied to a buffer. */
static void image_transfers(work_vk *vk)
{
    enum { SIZE = 64, CHAIN = 4 };
    const VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    const VkImageResolve resolve = {
        .srcSubresource = layer, .dstSubresource = layer, .extent = {SIZE, SIZE, 1}};
    const VkImageBlit blit = {layer, {{0}, {SIZE, SIZE, 1}}, layer, {{0}, {SIZE, SIZE, 1}}};
    const VkImageCopy copy = {
        .srcSubresource = layer, .dstSubresource = layer, .extent = {SIZE, SIZE, 1}};

    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    const work_vk_target *chain[CHAIN];
    for (size_t i = 0; i < CHAIN; i++) {
        chain[i] = create_target(vk, (work_vk_target_options){.multisampled = i == 0});
        work_vk_discard_target(commands, chain[i]);
    }
    vkCmdClearColorImage(commands, chain[0]->image, layout, &(VkClearColorValue){.float32 = {3}}, 1,
                         &range);
    work_vk_barrier(commands);
    vkCmdResolveImage(commands, chain[0]->image, layout, chain[1]->image, layout, 1, &resolve);
    work_vk_barrier(commands);
    vkCmdBlitImage(commands, chain[1]->image, layout, chain[2]->image, layout, 1, &blit,
                   VK_FILTER_NEAREST);
    work_vk_barrier(commands);
    vkCmdCopyImage(commands, chain[2]->image, layout, chain[3]->image, layout, 1, &copy);
    work_vk_save_target(commands, chain[3]);
    work_vk_run(vk, commands);
}

/* `count` dispatches in one buffer, of 1, 2, 3, 4, 1, ... groups. */
static void long_buffer(work_vk *vk)
{
    const uint32_t count = number_word("count", 3000);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    work_vk_bind_compute(vk, commands, work_vk_compute_pipeline(vk, "sum", 0), CHEAP);
    for (uint32_t i = 0; i < count; i++)
        vkCmdDispatch(commands, 1 + i % 4, 1, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
}

const scenario command_scenarios[] = {
    {"dispatches", dispatches, "direct and indirect dispatches", NULL},
    {"draws", draws, "[dynamic] direct, indexed and indirect draws", NULL},
    {"buffer-transfers", buffer_transfers, "a fill, an update and copies", NULL},
    {"image-transfers", image_transfers, "a clear, a resolve, a blit and copies", NULL},
    {"long-buffer", long_buffer, "[count=3000] many dispatches in one command buffer", NULL},
    {0}};
