/* Allocates VkDeviceMemory and host-visible buffers of our own on a program's device. It has its
 * own copy of the few functions that this takes, so that the host library and both layers can share
 * it whatever their dispatch tables look like. It never changes once set up. Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_MEMORY_H
#define GTALLY_VULKAN_QUERIES_MEMORY_H

#include <gputally/abi/adapters.h>

#define GTALLY_ALLOCATOR_FUNCTIONS(X) \
    X(AllocateMemory) \
    X(BindBufferMemory) \
    X(CreateBuffer) \
    X(DestroyBuffer) \
    X(FreeMemory) \
    X(GetBufferMemoryRequirements) \
    X(MapMemory)

typedef struct gtally_allocator {
    VkDevice device;
#define GTALLY_DECLARE_FUNCTION(name) PFN_vk##name name;
    GTALLY_ALLOCATOR_FUNCTIONS(GTALLY_DECLARE_FUNCTION)
#undef GTALLY_DECLARE_FUNCTION
    VkPhysicalDeviceMemoryProperties properties;
} gtally_allocator;

gtally_allocator gtally_allocator_make(const gtally_vulkan_adapter *vulkan, VkDevice device,
                                       PFN_vkGetDeviceProcAddr get_device_proc_addr);

typedef struct gtally_memory_request {
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags required;
    VkMemoryPropertyFlags preferred; /* given up if no such type has room */
    const void *chain;               /* for VkMemoryAllocateInfo */
} gtally_memory_request;

/* Sets `memory` only on success. */
VkResult gtally_allocate_memory(const gtally_allocator *allocator,
                                const gtally_memory_request *request, VkDeviceMemory *memory);

/* A buffer with coherent memory of its own, mapped for as long as it lives. Zeroed, it is none. */
typedef struct gtally_mapped_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data;
} gtally_mapped_buffer;

/* After a failure, and after it is destroyed, the buffer is none. */
VkResult gtally_mapped_buffer_create(const gtally_allocator *allocator,
                                     const VkBufferCreateInfo *info,
                                     VkMemoryPropertyFlags preferred, gtally_mapped_buffer *buffer);
void gtally_mapped_buffer_destroy(const gtally_allocator *allocator, gtally_mapped_buffer *buffer);

#endif
