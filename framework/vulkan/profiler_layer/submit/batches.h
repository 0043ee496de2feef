/* The batches of either submit call, read and rewritten in one way. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_BATCHES_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_BATCHES_H

#include "vulkan/profiler_layer/submit/preambles.h"

/* One of the two arrays is NULL, and so is the function that goes with it. */
typedef struct gtally_batches {
    uint32_t count;
    const VkSubmitInfo *first_form;
    const VkSubmitInfo2 *second_form;
    PFN_vkQueueSubmit submit_first_form;
    PFN_vkQueueSubmit2 submit_second_form;
} gtally_batches;

uint32_t gtally_batch_buffer_count(const gtally_batches *batches, uint32_t batch);
VkCommandBuffer gtally_batch_buffer(const gtally_batches *batches, uint32_t batch, uint32_t index);
const void *gtally_batch_chain(const gtally_batches *batches, uint32_t batch);

VkResult gtally_batches_submit(const gtally_batches *batches, VkQueue queue, VkFence fence);

/* Copies of the program's batches, and the memory that they take. Zeroed, it is empty. */
typedef struct gtally_rewrite {
    gtally_batches batches;
    GTALLY_ARRAY(void *) allocations;
} gtally_rewrite;

/* Both are false if memory ran out. */
bool gtally_rewrite_begin(gtally_rewrite *rewrite, const gtally_batches *batches);
bool gtally_rewrite_buffers(gtally_rewrite *rewrite, uint32_t batch,
                            const gtally_buffer_list *list);
void gtally_rewrite_free(gtally_rewrite *rewrite);

#endif
