/* A copy of a submit call's batches, with the layer's own command buffers among the program's. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_REWRITE_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_REWRITE_H

#include "vulkan/layer_common/batches.h"
#include "vulkan/profiler_layer/submit/preambles.h"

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
