/* Mapped memory that the GPU copies results into, cut from a bounded number of blocks. Any thread.
 */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_READBACK_H
#define GTALLY_VULKAN_PROFILER_LAYER_SUBMIT_READBACK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct gtally_device;
typedef struct gtally_block gtally_block;

typedef struct gtally_readback {
    struct gtally_device *device;
    pthread_mutex_t lock;
    gtally_block *current;
    gtally_block *spare;
    size_t total_bytes;
    atomic_bool noted_shortage;
} gtally_readback;

/* Zeroed, it is none. */
typedef struct gtally_slice {
    gtally_block *block;
    size_t offset;
} gtally_slice;

void gtally_readback_init(gtally_readback *readback, struct gtally_device *device);

/* After every slice has been released. */
void gtally_readback_fini(gtally_readback *readback);

/* False, with a note for the user, when there is no room. */
bool gtally_slice_take(gtally_readback *readback, size_t bytes, gtally_slice *slice);

/* Both accept none. */
void gtally_slice_retain(gtally_slice slice);
void gtally_slice_release(gtally_readback *readback, gtally_slice slice);

VkBuffer gtally_slice_buffer(gtally_slice slice);
const char *gtally_slice_bytes(gtally_slice slice);

#endif
