#include "vulkan/queries/query_cache.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

gtally_query_cache *gtally_query_caches_create(const gtally_host_device *device,
                                               const gtally_sampler_set *set)
{
    gtally_query_cache *caches = calloc(set->family_count, sizeof *caches);
    /* No limit: the program decides how many samples it has, and each must have its result. */
    const gtally_readback_params readback = {
        .allocator = &device->allocator, .block_bytes = 64 << 10, .limit_bytes = SIZE_MAX};
    for (uint32_t family = 0; caches && family < set->family_count; family++) {
        caches[family] = (gtally_query_cache){
            .device = device, .set = set, .family = family, .lock = PTHREAD_MUTEX_INITIALIZER};
        gtally_readback_init(&caches[family].readback, &readback);
    }
    return caches;
}

static void destroy_blocks(gtally_query_cache *cache, gtally_query_block *block)
{
    while (block) {
        gtally_query_block *next = block->next_spare;
        gtally_chunk_fini(&block->chunk);
        gtally_readback_release(&cache->readback, &block->results);
        free(block);
        block = next;
    }
}

static void destroy_signals(gtally_query_cache *cache, gtally_signal *signal)
{
    while (signal) {
        gtally_signal *next = signal->next_spare;
        cache->device->DestroyEvent(cache->device->handle, signal->event, NULL);
        gtally_readback_release(&cache->readback, &signal->word);
        free(signal);
        signal = next;
    }
}

void gtally_query_caches_destroy(gtally_query_cache *caches)
{
    for (uint32_t family = 0; caches && family < caches->set->family_count; family++) {
        gtally_query_cache *cache = &caches[family];
        destroy_blocks(cache, cache->spare_blocks);
        destroy_blocks(cache, cache->spare_copies);
        destroy_signals(cache, cache->spare_signals);
        gtally_readback_fini(&cache->readback);
        pthread_mutex_destroy(&cache->lock);
    }
    free(caches);
}

static gtally_status take_readback(gtally_query_cache *cache, size_t bytes,
                                   gtally_readback_region *region, gtally_error *error)
{
    return gtally_check_vulkan(gtally_readback_take(&cache->readback, bytes, region),
                               "make a buffer for results", error);
}

static gtally_status add_spare_block(gtally_query_cache *cache, const gtally_query_block *source,
                                     gtally_query_block **spares, gtally_error *error)
{
    gtally_query_block *block = calloc(1, sizeof *block);
    if (!block)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = source ? GTALLY_OK
                                  : gtally_chunk_init(&block->chunk, cache->set, cache->family,
                                                      GTALLY_QUERY_BLOCK_SLOTS, error);
    if (status == GTALLY_OK) {
        const size_t bytes =
            gtally_chunk_results_offset(source ? &source->chunk : &block->chunk,
                                        GTALLY_QUERY_BLOCK_SLOTS, cache->set->sampler_count);
        status = take_readback(cache, bytes, &block->results, error);
    }
    if (status == GTALLY_OK)
        *spares = block;
    else
        destroy_blocks(cache, block);
    return status;
}

gtally_status gtally_query_cache_take_block(gtally_query_cache *cache,
                                            const gtally_query_block *source,
                                            gtally_query_block **block, gtally_error *error)
{
    gtally_query_block **spares = source ? &cache->spare_copies : &cache->spare_blocks;
    pthread_mutex_lock(&cache->lock);
    const gtally_status status =
        *spares ? GTALLY_OK : add_spare_block(cache, source, spares, error);
    gtally_query_block *taken = *spares;
    if (taken)
        *spares = taken->next_spare;
    pthread_mutex_unlock(&cache->lock);
    if (!taken)
        return status;

    *taken =
        (gtally_query_block){.source = source, .chunk = taken->chunk, .results = taken->results};
    if (source) {
        taken->used = source->used;
        taken->chunk = source->chunk;
        memset(taken->chunk.pools, 0, sizeof taken->chunk.pools);
    }
    *block = taken;
    return GTALLY_OK;
}

void gtally_query_cache_give_block(gtally_query_cache *cache, gtally_query_block *block)
{
    gtally_query_block **spares = block->source ? &cache->spare_copies : &cache->spare_blocks;
    if (block->source)
        gtally_chunk_fini(&block->chunk);
    pthread_mutex_lock(&cache->lock);
    LL_PREPEND2(*spares, block, next_spare);
    pthread_mutex_unlock(&cache->lock);
}

static gtally_status add_spare_signal(gtally_query_cache *cache, gtally_error *error)
{
    const gtally_host_device *device = cache->device;
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    const VkQueueFlags set_events = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    gtally_signal *signal = calloc(1, sizeof *signal);
    if (!signal)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    if (!(device->families[cache->family].queueFlags & set_events))
        status = take_readback(cache, sizeof(uint32_t), &signal->word, error);
    VkEvent event = VK_NULL_HANDLE;
    if (status == GTALLY_OK)
        status = gtally_check_vulkan(device->CreateEvent(device->handle, &info, NULL, &event),
                                     "make an event", error);
    if (status == GTALLY_OK) {
        signal->event = event;
        cache->spare_signals = signal;
    } else {
        destroy_signals(cache, signal);
    }
    return status;
}

gtally_status gtally_query_cache_take_signal(gtally_query_cache *cache, gtally_signal **signal,
                                             gtally_error *error)
{
    pthread_mutex_lock(&cache->lock);
    gtally_status status = cache->spare_signals ? GTALLY_OK : add_spare_signal(cache, error);
    gtally_signal *taken = cache->spare_signals;
    if (taken)
        cache->spare_signals = taken->next_spare;
    pthread_mutex_unlock(&cache->lock);
    if (!taken)
        return status;

    if (taken->word.bytes)
        memset(taken->word.bytes, 0, sizeof(uint32_t));
    status = gtally_check_vulkan(cache->device->ResetEvent(cache->device->handle, taken->event),
                                 "reset an event", error);
    if (status == GTALLY_OK)
        *signal = taken;
    else
        gtally_query_cache_give_signal(cache, taken);
    return status;
}

void gtally_query_cache_give_signal(gtally_query_cache *cache, gtally_signal *signal)
{
    pthread_mutex_lock(&cache->lock);
    LL_PREPEND2(cache->spare_signals, signal, next_spare);
    pthread_mutex_unlock(&cache->lock);
}

static void cmd_barrier(const gtally_host_device *device, VkCommandBuffer commands,
                        VkPipelineStageFlags later_stages, VkAccessFlags later_access)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = later_access,
    };
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, later_stages, 0, 1,
                               &barrier, 0, NULL, 0, NULL);
}

void gtally_cmd_drain(const gtally_host_device *device, VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
}

void gtally_signal_cmd_raise(const gtally_signal *signal, const gtally_host_device *device,
                             VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    if (!signal->word.bytes) {
        device->CmdSetEvent(commands, signal->event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
        return;
    }
    const uint32_t raised = 1;
    device->CmdUpdateBuffer(commands, signal->word.buffer, signal->word.offset, sizeof raised,
                            &raised);
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

gtally_status gtally_signal_poll(const gtally_signal *signal, const gtally_host_device *device)
{
    if (signal->word.bytes && __atomic_load_n((uint32_t *)signal->word.bytes, __ATOMIC_ACQUIRE))
        return GTALLY_OK;
    /* Even an event that nothing sets tells of a lost device. */
    const VkResult result = device->GetEventStatus(device->handle, signal->event);
    if (result == VK_EVENT_SET)
        return GTALLY_OK;
    return result == VK_EVENT_RESET ? GTALLY_NOT_READY : gtally_check_vulkan(result, "poll", NULL);
}
