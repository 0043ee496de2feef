/* Puts the layer's own command buffers around the program's: one before, that resets the slots, and
 * one after, that copies their results out. A batch gets another such segment wherever slots would
 * be used twice, but never between a suspended pass and its resumption. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_PREAMBLES_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_PREAMBLES_H

#include "vulkan/profiler_layer/submit/submission.h"

/* A command buffer to submit. */
typedef struct gtally_listed_buffer {
    VkCommandBuffer handle;
    uint32_t original; /* its index in the program's batch, or GTALLY_OWN_BUFFER */
} gtally_listed_buffer;

#define GTALLY_OWN_BUFFER UINT32_MAX

typedef GTALLY_ARRAY(gtally_listed_buffer) gtally_buffer_list;

/* Appends one batch's buffers to `list`, with ours among them, and adds their executions to the
 * submission. `recordings` has one for each buffer, or NULL. False if memory ran out. */
bool gtally_add_preambles(gtally_submission *submission, const VkCommandBuffer *buffers,
                          gtally_recording *const *recordings, uint32_t count,
                          gtally_buffer_list *list);

#endif
