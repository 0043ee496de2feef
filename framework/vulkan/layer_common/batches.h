/* The batches of a call of vkQueueSubmit or vkQueueSubmit2, read in one way. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_BATCHES_H
#define GTALLY_VULKAN_LAYER_COMMON_BATCHES_H

#include "vulkan/layer_common/device.h"

typedef struct gtally_batches {
    uint32_t count;
    bool is_second_form;
    const VkSubmitInfo *first_form;
    const VkSubmitInfo2 *second_form;
} gtally_batches;

static inline uint32_t gtally_batch_buffer_count(const gtally_batches *batches, uint32_t batch)
{
    return batches->is_second_form ? batches->second_form[batch].commandBufferInfoCount
                                   : batches->first_form[batch].commandBufferCount;
}

static inline VkCommandBuffer gtally_batch_buffer(const gtally_batches *batches, uint32_t batch,
                                                  uint32_t index)
{
    return batches->is_second_form
               ? batches->second_form[batch].pCommandBufferInfos[index].commandBuffer
               : batches->first_form[batch].pCommandBuffers[index];
}

static inline const void *gtally_batch_chain(const gtally_batches *batches, uint32_t batch)
{
    return batches->is_second_form ? batches->second_form[batch].pNext
                                   : batches->first_form[batch].pNext;
}

/* To the layer beneath, as in boundaries.h. */
VkResult gtally_batches_submit(const gtally_batches *batches, VkQueue queue, VkFence fence);

#endif
