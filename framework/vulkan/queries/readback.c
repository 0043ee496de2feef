#include "vulkan/queries/readback.h"

#include "util/error.h"
#include "vulkan/queries/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FIRST_BLOCK_BYTES = 64 << 10, LARGEST_BLOCK_BYTES = 16 << 20, ALIGNMENT_BYTES = 64 };

typedef struct gtally_readback_block {
    struct gtally_readback_block *older;
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    size_t size_bytes;
    size_t used_bytes;
} block;

static VkResult back_block(block *fresh, const gtally_host_device *device)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = fresh->size_bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    VkResult result = device->CreateBuffer(device->handle, &info, NULL, &buffer);
    if (result != VK_SUCCESS)
        return result;
    fresh->buffer = buffer;

    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = gtally_readback_memory_type(&device->memory, needs.memoryTypeBits),
    };
    VkDeviceMemory memory;
    result = device->AllocateMemory(device->handle, &allocation, NULL, &memory);
    if (result != VK_SUCCESS)
        return result;
    fresh->memory = memory;

    result = device->BindBufferMemory(device->handle, buffer, memory, 0);
    if (result != VK_SUCCESS)
        return result;
    return device->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &fresh->mapped);
}

static void destroy_block(block *old, const gtally_host_device *device)
{
    device->DestroyBuffer(device->handle, old->buffer, NULL);
    device->FreeMemory(device->handle, old->memory, NULL);
    free(old);
}

static gtally_status add_block(gtally_readback *readback, const gtally_host_device *device,
                               size_t least_bytes, gtally_error *error)
{
    block *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return GTALLY_FAIL_MEMORY(error);
    fresh->older = readback->newest;
    const size_t grown_bytes = fresh->older ? 2 * fresh->older->size_bytes : FIRST_BLOCK_BYTES;
    fresh->size_bytes = MAX(least_bytes, MIN(grown_bytes, (size_t)LARGEST_BLOCK_BYTES));
    const gtally_status status =
        gtally_check_vulkan(back_block(fresh, device), "make a buffer for results", error);
    if (status == GTALLY_OK)
        readback->newest = fresh;
    else
        destroy_block(fresh, device);
    return status;
}

gtally_status gtally_readback_take(gtally_readback *readback, const gtally_host_device *device,
                                   size_t bytes, gtally_readback_region *region,
                                   gtally_error *error)
{
    bytes = roundup(bytes, ALIGNMENT_BYTES);
    if (!readback->newest || readback->newest->size_bytes - readback->newest->used_bytes < bytes) {
        const gtally_status status = add_block(readback, device, bytes, error);
        if (status != GTALLY_OK)
            return status;
    }
    block *newest = readback->newest;
    *region = (gtally_readback_region){newest->buffer, newest->used_bytes,
                                       (unsigned char *)newest->mapped + newest->used_bytes};
    newest->used_bytes += bytes;
    return GTALLY_OK;
}

void gtally_readback_fini(gtally_readback *readback, const gtally_host_device *device)
{
    while (readback->newest) {
        block *old = readback->newest;
        readback->newest = old->older;
        destroy_block(old, device);
    }
}
