/* The allocator of the memory that the GPU copies query results into and the host reads. A device
 * allows only so many allocations, so regions are cut from a few large mapped buffers, each of
 * which is used again once all its regions have been released. Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_READBACK_H
#define GTALLY_VULKAN_QUERIES_READBACK_H

#include "vulkan/queries/memory.h"

#include <pthread.h>

typedef struct gtally_readback_params {
    const gtally_allocator *allocator; /* it outlives the readback */
    /* A bit for each queue family that uses the buffers. Needed only if there are several. */
    uint64_t families;
    size_t block_bytes; /* the size of the smallest buffer */
    size_t limit_bytes; /* of all buffers together */
} gtally_readback_params;

typedef struct gtally_readback {
    gtally_readback_params params;
    pthread_mutex_t lock;
    struct gtally_readback_block *current;
    struct gtally_readback_block *free_blocks;
    size_t total_bytes;
} gtally_readback;

/* Zeroed, it is none. */
typedef struct gtally_readback_region {
    struct gtally_readback_block *block;
    VkBuffer buffer;
    VkDeviceSize offset;
    unsigned char *bytes;
} gtally_readback_region;

void gtally_readback_init(gtally_readback *readback, const gtally_readback_params *params);

/* After every region has been released. */
void gtally_readback_fini(gtally_readback *readback);

/* A region with one reference. At the limit it gives VK_ERROR_OUT_OF_DEVICE_MEMORY. */
VkResult gtally_readback_take(gtally_readback *readback, size_t bytes,
                              gtally_readback_region *region);

/* Both accept none. */
void gtally_readback_retain(const gtally_readback_region *region);
void gtally_readback_release(gtally_readback *readback, const gtally_readback_region *region);

#endif
