/* A tool's own buffers, and waiting for the work that fills them. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H

#include "vulkan/inspector_layer/queue.h"

/* Mapped, coherent and zeroed. Zeroed, it is none. */
typedef struct gtally_own_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data;
    VkDeviceAddress address; /* if its usage has one */
} gtally_own_buffer;

/* Memory with the `wanted` properties, and the `preferred` too if any is left. Null if none is. */
VkDeviceMemory gtally_own_memory(const gtally_device *device, const VkMemoryRequirements *needs,
                                 VkMemoryPropertyFlags wanted, VkMemoryPropertyFlags preferred,
                                 const void *chain);

bool gtally_own_buffer_create(const gtally_device *device, VkDeviceSize bytes,
                              VkBufferUsageFlags usage, VkMemoryPropertyFlags preferred,
                              gtally_own_buffer *buffer);
void gtally_own_buffer_destroy(const gtally_device *device, gtally_own_buffer *buffer);

/* All earlier work, before all later work and the host's reads. Outside any render pass. */
void gtally_full_barrier(const gtally_device *device, VkCommandBuffer commands);

/* Has a thread call `then` once all that the queue has been given is done. The program may yet have
 * to signal what that work waits for, so its own thread cannot wait. A process does this once. */
void gtally_when_done(gtally_queue *queue, void (*then)(gtally_device *device));

/* Waits for that thread, if there is one; the process's exit does so too. Not with the lock held.
 */
void gtally_await_done(void);

#endif
