/* Choosing device memory. */
#ifndef GTALLY_VULKAN_QUERIES_MEMORY_H
#define GTALLY_VULKAN_QUERIES_MEMORY_H

#include <vulkan/vulkan_core.h>

/* The best of the `allowed` types for a buffer that the host reads results from. */
uint32_t gtally_readback_memory_type(const VkPhysicalDeviceMemoryProperties *memory,
                                     uint32_t allowed);

#endif
