/* Resets query pools in a submission of their own, on a VkQueue that the program lends. Without
 * hostQueryReset that is the only way to reset performance queries, or any that are first wanted
 * inside a render pass. */
#ifndef GTALLY_VULKAN_QUERIES_LENT_QUEUE_H
#define GTALLY_VULKAN_QUERIES_LENT_QUEUE_H

#include "vulkan/queries/chunk.h"
#include "vulkan/queries/host_device.h"

typedef struct gtally_lent_queue {
    VkQueue queue;
    uint32_t family;
    void (*lock)(void *user_data); /* both may be NULL */
    void (*unlock)(void *user_data);
    void *user_data;
} gtally_lent_queue;

/* Resets all of a chunk's slots, and waits until that is done. One thread at a time. */
gtally_status gtally_lent_queue_reset(const gtally_lent_queue *lent,
                                      const gtally_host_device *device, const gtally_chunk *chunk,
                                      gtally_sampler_mask samplers, gtally_error *error);

#endif
