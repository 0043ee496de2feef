#include "vulkan/profiler_layer/submit/readback.h"

#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/queries/memory.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

enum { BLOCK_BYTES = 1 << 20, MAX_MEGABYTES = 32, ALIGNMENT = 16 };

struct gtally_block {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    size_t bytes;
    size_t used_bytes;
    atomic_uint references; /* its slices, and one while it is current */
    gtally_block *next;
};

void gtally_readback_init(gtally_readback *readback, gtally_device *device)
{
    readback->device = device;
    pthread_mutex_init(&readback->lock, NULL);
}

static void destroy_block(gtally_readback *readback, gtally_block *block)
{
    const gtally_device *device = readback->device;
    device->next.DestroyBuffer(device->handle, block->buffer, NULL);
    device->next.FreeMemory(device->handle, block->memory, NULL);
    readback->total_bytes -= block->bytes;
    free(block);
}

void gtally_readback_fini(gtally_readback *readback)
{
    if (readback->current)
        destroy_block(readback, readback->current);
    for (gtally_block *block; (block = readback->spare);) {
        readback->spare = block->next;
        destroy_block(readback, block);
    }
}

static uint32_t choose_memory_type(const gtally_vulkan_adapter *vulkan, uint32_t allowed)
{
    VkPhysicalDeviceMemoryProperties memory;
    ((PFN_vkGetPhysicalDeviceMemoryProperties)vulkan->get_instance_proc_addr(
        vulkan->instance, "vkGetPhysicalDeviceMemoryProperties"))(vulkan->physical_device, &memory);
    return gtally_readback_memory_type(&memory, allowed);
}

static VkResult create_buffer(const gtally_device *device, gtally_block *block)
{
    enum { MAX_FAMILIES = 64 };
    uint32_t families[MAX_FAMILIES];
    uint32_t count = 0;
    for (uint32_t family = 0; family < MAX_FAMILIES; family++) {
        bool used = false;
        for (uint32_t i = 0; i < device->queue_count; i++)
            used |= device->queues[i].family == family;
        if (used)
            families[count++] = family;
    }
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = block->bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count,
        .pQueueFamilyIndices = families,
    };
    VkBuffer buffer;
    const VkResult result = device->next.CreateBuffer(device->handle, &info, NULL, &buffer);
    if (result == VK_SUCCESS)
        block->buffer = buffer;
    return result;
}

static bool fill_block(const gtally_device *device, gtally_block *block)
{
    const gtally_dispatch *next = &device->next;
    if (create_buffer(device, block) != VK_SUCCESS)
        return false;
    VkMemoryRequirements needs;
    next->GetBufferMemoryRequirements(device->handle, block->buffer, &needs);
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       choose_memory_type(&device->vulkan, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (next->AllocateMemory(device->handle, &info, NULL, &memory) != VK_SUCCESS)
        return false;
    block->memory = memory;
    return next->BindBufferMemory(device->handle, block->buffer, memory, 0) == VK_SUCCESS &&
           next->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &block->mapped) ==
               VK_SUCCESS;
}

static gtally_block *obtain_block(gtally_readback *readback, size_t bytes)
{
    gtally_block *block = readback->spare;
    if (block && block->bytes >= bytes) {
        readback->spare = block->next;
        return block;
    }
    bytes = MAX(bytes, BLOCK_BYTES);
    if (readback->total_bytes + bytes > (size_t)MAX_MEGABYTES << 20 ||
        !(block = calloc(1, sizeof *block)))
        return NULL;
    block->bytes = bytes;
    readback->total_bytes += bytes;
    if (fill_block(readback->device, block))
        return block;
    destroy_block(readback, block);
    return NULL;
}

/* With the lock held. */
static bool make_room(gtally_readback *readback, size_t bytes)
{
    gtally_block *block = readback->current;
    if (block && block->references == 1)
        block->used_bytes = 0;
    if (block && block->used_bytes + bytes <= block->bytes)
        return true;
    if (block && --block->references == 0)
        LL_PREPEND(readback->spare, block);
    block = readback->current = obtain_block(readback, bytes);
    if (block) {
        block->used_bytes = 0;
        block->references = 1;
    }
    return block;
}

bool gtally_slice_take(gtally_readback *readback, size_t bytes, gtally_slice *slice)
{
    bytes = roundup(bytes, ALIGNMENT);
    pthread_mutex_lock(&readback->lock);
    const bool has_room = make_room(readback, bytes);
    if (has_room) {
        gtally_block *block = readback->current;
        *slice = (gtally_slice){block, block->used_bytes};
        block->used_bytes += bytes;
        block->references++;
    }
    pthread_mutex_unlock(&readback->lock);
    if (!has_room && GTALLY_FIRST_TIME(readback->noted_shortage))
        gtally_process_note(readback->device->process, GTALLY_NOTE_WARNING,
                            "some events have no values: the results of unfinished work got no "
                            "room within %d MB; sample by label or submit",
                            MAX_MEGABYTES);
    return has_room;
}

void gtally_slice_retain(gtally_slice slice)
{
    if (slice.block)
        slice.block->references++;
}

void gtally_slice_release(gtally_readback *readback, gtally_slice slice)
{
    if (!slice.block || --slice.block->references > 0)
        return;
    pthread_mutex_lock(&readback->lock);
    LL_PREPEND(readback->spare, slice.block);
    pthread_mutex_unlock(&readback->lock);
}

VkBuffer gtally_slice_buffer(gtally_slice slice)
{
    return slice.block->buffer;
}

const char *gtally_slice_bytes(gtally_slice slice)
{
    return (const char *)slice.block->mapped + slice.offset;
}
