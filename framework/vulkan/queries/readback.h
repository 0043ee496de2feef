/* Memory that the GPU writes and the host reads. It is handed out from a few large buffers, since a
 * device allows only so many allocations, and freed all at once. One thread at a time. */
#ifndef GTALLY_VULKAN_QUERIES_READBACK_H
#define GTALLY_VULKAN_QUERIES_READBACK_H

#include "vulkan/queries/host_device.h"

typedef struct gtally_readback_region {
    VkBuffer buffer;
    VkDeviceSize offset;
    unsigned char *bytes;
} gtally_readback_region;

/* Zeroed, it is empty. */
typedef struct gtally_readback {
    struct gtally_readback_block *newest;
} gtally_readback;

gtally_status gtally_readback_take(gtally_readback *readback, const gtally_host_device *device,
                                   size_t bytes, gtally_readback_region *region,
                                   gtally_error *error);
void gtally_readback_fini(gtally_readback *readback, const gtally_host_device *device);

#endif
