/* Keeping a replay of a capture as far behind the GPU as its program was. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_REPLAY_H
#define GTALLY_VULKAN_LAYER_COMMON_REPLAY_H

#include "vulkan/layer_common/device.h"

/* vkGetSemaphoreCounterValue. In a replay it first waits for the value that the program saw: the
 * replayer does not, and would go on to reset command buffers that are still running. */
VkResult gtally_read_semaphore(const gtally_device *device, VkSemaphore semaphore, uint64_t *value);

#endif
