#include "vulkan/queries/readback.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

/* A new block is at least this fraction of those before it, so their number grows slowly. */
enum { GROWTH_DIVISOR = 32, ALIGNMENT_BYTES = 16 };

typedef struct gtally_readback_block {
    gtally_mapped_buffer buffer;
    size_t bytes;
    size_t used_bytes;
    atomic_uint references; /* its regions', and one while it is current */
    struct gtally_readback_block *next;
} gtally_readback_block;

void gtally_readback_init(gtally_readback *readback, const gtally_readback_params *params)
{
    *readback = (gtally_readback){.params = *params, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void gtally_readback_fini(gtally_readback *readback)
{
    if (readback->current)
        LL_PREPEND(readback->free_blocks, readback->current);
    for (gtally_readback_block *block; (block = readback->free_blocks);) {
        readback->free_blocks = block->next;
        gtally_mapped_buffer_destroy(readback->params.allocator, &block->buffer);
        free(block);
    }
    pthread_mutex_destroy(&readback->lock);
}

static VkResult create_buffer(const gtally_readback_params *params, gtally_readback_block *block)
{
    uint32_t families[sizeof params->families * CHAR_BIT];
    uint32_t count = 0;
    for (uint64_t rest = params->families; rest; rest &= rest - 1)
        families[count++] = __builtin_ctzll(rest);
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = block->bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count,
        .pQueueFamilyIndices = families,
    };
    /* Cached memory is many times faster to read. */
    return gtally_mapped_buffer_create(params->allocator, &info, VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                       &block->buffer);
}

static VkResult add_free_block(gtally_readback *readback, size_t least_bytes)
{
    const size_t usual_bytes =
        MAX(readback->params.block_bytes, readback->total_bytes / GROWTH_DIVISOR);
    const size_t bytes = MAX(least_bytes, usual_bytes);
    if (bytes > readback->params.limit_bytes - readback->total_bytes)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    gtally_readback_block *block = calloc(1, sizeof *block);
    if (!block)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    block->bytes = bytes;
    const VkResult result = create_buffer(&readback->params, block);
    if (result != VK_SUCCESS) {
        free(block);
        return result;
    }
    readback->total_bytes += bytes;
    LL_PREPEND(readback->free_blocks, block);
    return VK_SUCCESS;
}

/* With the lock held. */
static VkResult make_room(gtally_readback *readback, size_t bytes)
{
    gtally_readback_block *block = readback->current;
    if (block && block->references == 1)
        block->used_bytes = 0;
    if (block && block->used_bytes + bytes <= block->bytes)
        return VK_SUCCESS;
    if (block && --block->references == 0)
        LL_PREPEND(readback->free_blocks, block);
    readback->current = NULL;
    if (!readback->free_blocks || readback->free_blocks->bytes < bytes) {
        const VkResult result = add_free_block(readback, bytes);
        if (result != VK_SUCCESS)
            return result;
    }
    block = readback->current = readback->free_blocks;
    readback->free_blocks = block->next;
    block->used_bytes = 0;
    block->references = 1;
    return VK_SUCCESS;
}

VkResult gtally_readback_take(gtally_readback *readback, size_t bytes,
                              gtally_readback_region *region)
{
    bytes = roundup(bytes, ALIGNMENT_BYTES);
    pthread_mutex_lock(&readback->lock);
    const VkResult result = make_room(readback, bytes);
    if (result == VK_SUCCESS) {
        gtally_readback_block *block = readback->current;
        *region = (gtally_readback_region){block, block->buffer.handle, block->used_bytes,
                                           (unsigned char *)block->buffer.data + block->used_bytes};
        block->used_bytes += bytes;
        block->references++;
    }
    pthread_mutex_unlock(&readback->lock);
    return result;
}

void gtally_readback_retain(const gtally_readback_region *region)
{
    if (region->block)
        region->block->references++;
}

void gtally_readback_release(gtally_readback *readback, const gtally_readback_region *region)
{
    if (!region->block || --region->block->references > 0)
        return;
    pthread_mutex_lock(&readback->lock);
    LL_PREPEND(readback->free_blocks, region->block);
    pthread_mutex_unlock(&readback->lock);
}
