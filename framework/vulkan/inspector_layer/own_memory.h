/* A tool's own buffers, and waiting for the work that fills them. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H

#include "vulkan/inspector_layer/queue.h"

/* Filled with zeros. gtally_mapped_buffer_destroy frees it. */
bool gtally_own_buffer_create(const gtally_inspected_device *device, VkDeviceSize bytes,
                              VkBufferUsageFlags usage, VkMemoryPropertyFlags preferred,
                              gtally_mapped_buffer *buffer);

/* All earlier work, before all later work and the host's reads. Outside any render pass. */
void gtally_full_barrier(const gtally_inspected_device *device, VkCommandBuffer commands);

/* Has a thread call `then` once all that the queue has been given is done. The program may yet have
 * to signal what that work waits for, so its own thread cannot wait. A process does this once. */
void gtally_when_done(gtally_inspected_queue *queue, void (*then)(gtally_inspected_device *device));

/* Waits for that thread, if there is one; the process's exit does so too. Not with the lock held.
 */
void gtally_await_done(void);

#endif
