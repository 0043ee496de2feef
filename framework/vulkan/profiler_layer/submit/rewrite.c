#include "vulkan/profiler_layer/submit/rewrite.h"

#include "vulkan/queries/chain.h"

#include <stdlib.h>

static void *allocate(gtally_rewrite *rewrite, size_t bytes)
{
    void *memory = malloc(bytes);
    if (memory && GTALLY_APPEND(&rewrite->allocations, memory))
        return memory;
    free(memory);
    return NULL;
}

static void *copy_of(gtally_rewrite *rewrite, const void *original, size_t bytes)
{
    void *copy = allocate(rewrite, bytes);
    return copy ? memcpy(copy, original, bytes) : NULL;
}

bool gtally_rewrite_begin(gtally_rewrite *rewrite, const gtally_batches *batches)
{
    gtally_batches *copy = &rewrite->batches;
    *copy = *batches;
    if (!batches->is_second_form)
        return (copy->first_form =
                    copy_of(rewrite, batches->first_form, batches->count * sizeof(VkSubmitInfo)));
    return (copy->second_form =
                copy_of(rewrite, batches->second_form, batches->count * sizeof(VkSubmitInfo2)));
}

/* A VkDeviceGroupSubmitInfo has a mask for each buffer. A measured device is one GPU. */
static bool rewrite_device_masks(gtally_rewrite *rewrite, VkSubmitInfo *batch)
{
    const VkDeviceGroupSubmitInfo *original =
        gtally_chain_find(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    if (!original)
        return true;
    const void **next = &batch->pNext;
    while (*next != original) {
        VkBaseInStructure *link = allocate(rewrite, GTALLY_LINK_BYTES);
        if (!link || !gtally_chain_copy_link(link, *next))
            return false;
        *next = link;
        next = (const void **)&link->pNext;
    }
    VkDeviceGroupSubmitInfo *group = copy_of(rewrite, original, sizeof *group);
    uint32_t *masks = allocate(rewrite, batch->commandBufferCount * sizeof *masks);
    if (!group || !masks)
        return false;
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        masks[i] = 1;
    group->commandBufferCount = batch->commandBufferCount;
    group->pCommandBufferDeviceMasks = masks;
    *next = group;
    return true;
}

static bool rewrite_first_form(gtally_rewrite *rewrite, VkSubmitInfo *batch,
                               const gtally_buffer_list *list)
{
    VkCommandBuffer *buffers = allocate(rewrite, list->count * sizeof *buffers);
    if (!buffers)
        return false;
    for (size_t i = 0; i < list->count; i++)
        buffers[i] = list->items[i].handle;
    batch->pCommandBuffers = buffers;
    batch->commandBufferCount = (uint32_t)list->count;
    return rewrite_device_masks(rewrite, batch);
}

static bool rewrite_second_form(gtally_rewrite *rewrite, VkSubmitInfo2 *batch,
                                const gtally_buffer_list *list)
{
    VkCommandBufferSubmitInfo *buffers = allocate(rewrite, list->count * sizeof *buffers);
    if (!buffers)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const gtally_listed_buffer *listed = &list->items[i];
        const VkCommandBufferSubmitInfo own = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                               listed->handle, 0};
        buffers[i] = listed->original == GTALLY_OWN_BUFFER
                         ? own
                         : batch->pCommandBufferInfos[listed->original];
    }
    batch->pCommandBufferInfos = buffers;
    batch->commandBufferInfoCount = (uint32_t)list->count;
    return true;
}

bool gtally_rewrite_buffers(gtally_rewrite *rewrite, uint32_t batch, const gtally_buffer_list *list)
{
    gtally_batches *copy = &rewrite->batches;
    if (list->count == gtally_batch_buffer_count(copy, batch))
        return true;
    return !copy->is_second_form
               ? rewrite_first_form(rewrite, (VkSubmitInfo *)&copy->first_form[batch], list)
               : rewrite_second_form(rewrite, (VkSubmitInfo2 *)&copy->second_form[batch], list);
}

void gtally_rewrite_free(gtally_rewrite *rewrite)
{
    for (size_t i = 0; i < rewrite->allocations.count; i++)
        free(rewrite->allocations.items[i]);
    free(rewrite->allocations.items);
}
