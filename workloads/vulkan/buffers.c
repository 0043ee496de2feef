/* Memory, buffers and their checksum. */
#include "workloads/vulkan/internals.h"

#include <string.h>

static int find_memory_type(const work_vk *vk, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return (int)i;
    return -1;
}

VkDeviceMemory work_vk_allocate_chained(work_vk *vk, const VkMemoryRequirements *needs,
                                        VkMemoryPropertyFlags required,
                                        VkMemoryPropertyFlags preferred, const void *chain)
{
    int type = find_memory_type(vk, needs->memoryTypeBits, required | preferred);
    if (type < 0)
        type = find_memory_type(vk, needs->memoryTypeBits, required);
    work_vk_require(type < 0 ? VK_ERROR_FEATURE_NOT_PRESENT : VK_SUCCESS, "finding a memory type");

    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = chain,
                                       .allocationSize = needs->size,
                                       .memoryTypeIndex = (uint32_t)type};
    VkDeviceMemory memory;
    WORK_VK_OK(vkAllocateMemory(vk->device, &info, NULL, &memory));
    work_vk_own(vk, VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
    return memory;
}

VkDeviceMemory work_vk_allocate_memory(work_vk *vk, const VkMemoryRequirements *needs,
                                       VkMemoryPropertyFlags required,
                                       VkMemoryPropertyFlags preferred)
{
    return work_vk_allocate_chained(vk, needs, required, preferred, NULL);
}

static VkBuffer create_handle(work_vk *vk, VkDeviceSize bytes)
{
    uint32_t families[WORK_VK_MAX_QUEUES];
    uint32_t family_count = 0;
    for (uint32_t i = 0; i < vk->queue_count; i++)
        if (i == 0 || vk->queues[i].family != vk->queues[i - 1].family)
            families[family_count++] = vk->queues[i].family;

    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
        .sharingMode = family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = family_count,
        .pQueueFamilyIndices = families};
    VkBuffer handle;
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &handle));
    work_vk_own(vk, VK_OBJECT_TYPE_BUFFER, handle);
    return handle;
}

work_vk_buffer *work_vk_create_buffer_in(work_vk *vk, VkDeviceSize bytes,
                                         VkMemoryPropertyFlags preferred)
{
    listed_buffer *entry = work_vk_allocate(sizeof *entry);
    work_vk_own(vk, VK_OBJECT_TYPE_UNKNOWN, entry);
    work_vk_buffer *buffer = &entry->buffer;
    *buffer = (work_vk_buffer){.handle = create_handle(vk, bytes), .bytes = bytes};

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer->handle, &needs);
    VkDeviceMemory memory = work_vk_allocate_memory(
        vk, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        preferred);
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer->handle, memory, 0));
    WORK_VK_OK(vkMapMemory(vk->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer->data));
    memset(buffer->data, 0, bytes);

    pthread_mutex_lock(&vk->internals->lock);
    entry->next = vk->internals->buffers;
    vk->internals->buffers = entry;
    pthread_mutex_unlock(&vk->internals->lock);
    return buffer;
}

work_vk_buffer *work_vk_create_buffer(work_vk *vk, VkDeviceSize bytes)
{
    return work_vk_create_buffer_in(vk, bytes, VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

uint64_t work_vk_checksum(work_vk *vk)
{
    WORK_VK_OK(vkDeviceWaitIdle(vk->device));
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a, a word at a time */
    for (const listed_buffer *entry = vk->internals->buffers; entry; entry = entry->next) {
        const uint32_t *words = entry->buffer.data;
        for (size_t i = 0; i < entry->buffer.bytes / sizeof *words; i++)
            hash = (hash ^ words[i]) * 0x100000001b3U;
    }
    return hash;
}
