/* A tool's own buffers, and waiting for the work that fills them.
 *
 * That work ends with a mark in memory, which is polled. A wait may last into the process's exit,
 * when the layers beneath may have freed their state and can no longer be called. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_OWN_MEMORY_H

#include "vulkan/inspector_layer/queue.h"

/* Filled with zeros. gtally_mapped_buffer_destroy frees it. */
bool gtally_own_buffer_create(const gtally_inspected_device *device, VkDeviceSize bytes,
                              VkBufferUsageFlags usage, VkMemoryPropertyFlags preferred,
                              gtally_mapped_buffer *buffer);

/* Whether a family's queues take copies and fills, as those for video may not. */
bool gtally_can_copy(const gtally_inspected_device *device, uint32_t family);

/* All earlier work, before all later work and the host's reads. Outside any render pass. */
void gtally_full_barrier(const gtally_inspected_device *device, VkCommandBuffer commands);

/* Sets a word to 1 once all earlier work is done and the host can see it. Outside any pass. */
void gtally_mark_done(const gtally_inspected_device *device, VkCommandBuffer commands,
                      VkBuffer buffer, VkDeviceSize offset);

/* How long an exit waits for work that the program left unfinished, which may never run. */
#define GTALLY_PATIENCE_NS UINT64_C(10000000000)

/* False if the deadline came first. Another thread may move it. */
bool gtally_await_mark(const void *mark, const _Atomic uint64_t *deadline_ns);

/* Has a thread call `then` once all that the queue has been given is done. The program may yet have
 * to signal what that work waits for, so its own thread cannot wait. A process does this once, on a
 * queue that can copy. */
void gtally_when_done(gtally_inspected_queue *queue, void (*then)(gtally_inspected_device *device));

/* Waits for that thread, if there is one; the process's exit does so too. Not with the lock held.
 */
void gtally_await_done(void);

/* Before the device is destroyed. Not with the lock held. */
void gtally_stop_waiting(gtally_inspected_device *device);

#endif
