#include "vulkan/queries/memory.h"

#include <sys/param.h>

/* Vulkan promises every buffer a coherent type. A cached one is many times faster to read. */
uint32_t gtally_readback_memory_type(const VkPhysicalDeviceMemoryProperties *memory,
                                     uint32_t allowed)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t chosen = UINT32_MAX;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        const VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (flags & needed) != needed)
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return i;
        chosen = MIN(chosen, i);
    }
    return chosen;
}
