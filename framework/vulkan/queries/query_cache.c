#include "vulkan/queries/query_cache.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

gtally_status gtally_query_caches_open(const gtally_host_device *device, const gtally_plan *plan,
                                       uint32_t pass, const VkDeviceCreateInfo *enabled,
                                       gtally_query_cache **opened, gtally_error *error)
{
    static const VkDeviceCreateInfo nothing = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
    const gtally_sampler_set_params params = {
        .adapter = device->adapter,
        .plan = plan,
        .pass = pass,
        .device = device->handle,
        .get_device_proc_addr = device->get_proc_addr,
        .enabled = enabled ? enabled : &nothing,
    };
    gtally_sampler_set *set;
    const gtally_status status = gtally_sampler_set_open(&params, &set, error);
    if (status != GTALLY_OK)
        return status;
    gtally_query_cache *caches = calloc(set->family_count, sizeof *caches);
    if (!caches) {
        gtally_sampler_set_close(set);
        return GTALLY_FAIL_MEMORY(error);
    }
    /* No limit: the program decides how many samples it has, and each must have its result. */
    const gtally_readback_params readback = {
        .allocator = &device->allocator, .block_bytes = 64 << 10, .limit_bytes = SIZE_MAX};
    for (uint32_t family = 0; family < set->family_count; family++) {
        caches[family] = (gtally_query_cache){
            .device = device, .set = set, .family = family, .lock = PTHREAD_MUTEX_INITIALIZER};
        gtally_readback_init(&caches[family].readback, &readback);
    }
    *opened = caches;
    return GTALLY_OK;
}

static void destroy_blocks(gtally_query_cache *cache, gtally_query_block *block)
{
    while (block) {
        gtally_query_block *next = block->next_free;
        gtally_chunk_fini(&block->chunk);
        gtally_readback_release(&cache->readback, &block->results);
        free(block);
        block = next;
    }
}

static void destroy_events(gtally_query_cache *cache, gtally_completion_event *completion)
{
    while (completion) {
        gtally_completion_event *next = completion->next_free;
        cache->device->DestroyEvent(cache->device->handle, completion->event, NULL);
        gtally_readback_release(&cache->readback, &completion->word);
        free(completion);
        completion = next;
    }
}

void gtally_query_caches_close(gtally_query_cache *caches)
{
    if (!caches)
        return;
    for (uint32_t family = 0; family < caches->set->family_count; family++) {
        gtally_query_cache *cache = &caches[family];
        destroy_blocks(cache, cache->free_blocks);
        destroy_blocks(cache, cache->free_copies);
        destroy_events(cache, cache->free_events);
        gtally_readback_fini(&cache->readback);
        pthread_mutex_destroy(&cache->lock);
    }
    gtally_sampler_set_close(caches->set);
    free(caches);
}

static gtally_status take_readback(gtally_query_cache *cache, size_t bytes,
                                   gtally_readback_region *region, gtally_error *error)
{
    return gtally_check_vulkan(gtally_readback_take(&cache->readback, bytes, region),
                               "make a buffer for results", error);
}

static gtally_status add_free_block(gtally_query_cache *cache, const gtally_query_block *source,
                                    gtally_query_block **free_list, gtally_error *error)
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
        *free_list = block;
    else
        destroy_blocks(cache, block);
    return status;
}

gtally_status gtally_query_cache_take_block(gtally_query_cache *cache,
                                            const gtally_query_block *source,
                                            gtally_query_block **block, gtally_error *error)
{
    gtally_query_block **free_list = source ? &cache->free_copies : &cache->free_blocks;
    pthread_mutex_lock(&cache->lock);
    const gtally_status status =
        *free_list ? GTALLY_OK : add_free_block(cache, source, free_list, error);
    gtally_query_block *taken = *free_list;
    if (taken)
        *free_list = taken->next_free;
    pthread_mutex_unlock(&cache->lock);
    if (!taken)
        return status;

    *taken = (gtally_query_block){.source = source,
                                  .chunk = taken->chunk,
                                  .results = taken->results,
                                  .already_reset = taken->already_reset};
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
    gtally_query_block **free_list = block->source ? &cache->free_copies : &cache->free_blocks;
    if (block->source)
        gtally_chunk_fini(&block->chunk);
    pthread_mutex_lock(&cache->lock);
    LL_PREPEND2(*free_list, block, next_free);
    pthread_mutex_unlock(&cache->lock);
}

static gtally_status add_free_event(gtally_query_cache *cache, gtally_error *error)
{
    const gtally_host_device *device = cache->device;
    const VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    const VkQueueFlags set_events = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    gtally_completion_event *completion = calloc(1, sizeof *completion);
    if (!completion)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    if (!(device->families[cache->family].queueFlags & set_events))
        status = take_readback(cache, sizeof(uint32_t), &completion->word, error);
    VkEvent event = VK_NULL_HANDLE;
    if (status == GTALLY_OK)
        status = gtally_check_vulkan(device->CreateEvent(device->handle, &info, NULL, &event),
                                     "make an event", error);
    if (status == GTALLY_OK) {
        completion->event = event;
        cache->free_events = completion;
    } else {
        destroy_events(cache, completion);
    }
    return status;
}

gtally_status gtally_query_cache_take_event(gtally_query_cache *cache,
                                            gtally_completion_event **completion,
                                            gtally_error *error)
{
    pthread_mutex_lock(&cache->lock);
    gtally_status status = cache->free_events ? GTALLY_OK : add_free_event(cache, error);
    gtally_completion_event *taken = cache->free_events;
    if (taken)
        cache->free_events = taken->next_free;
    pthread_mutex_unlock(&cache->lock);
    if (!taken)
        return status;

    if (taken->word.bytes)
        memset(taken->word.bytes, 0, sizeof(uint32_t));
    status = gtally_check_vulkan(cache->device->ResetEvent(cache->device->handle, taken->event),
                                 "reset an event", error);
    if (status == GTALLY_OK)
        *completion = taken;
    else
        gtally_query_cache_give_event(cache, taken);
    return status;
}

void gtally_query_cache_give_event(gtally_query_cache *cache, gtally_completion_event *completion)
{
    pthread_mutex_lock(&cache->lock);
    LL_PREPEND2(cache->free_events, completion, next_free);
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

void gtally_cmd_barrier_before_transfers(const gtally_host_device *device, VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
}

void gtally_completion_event_cmd_set(const gtally_completion_event *completion,
                                     const gtally_host_device *device, VkCommandBuffer commands)
{
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    if (!completion->word.bytes) {
        device->CmdSetEvent(commands, completion->event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
        return;
    }
    const uint32_t is_set = 1;
    device->CmdUpdateBuffer(commands, completion->word.buffer, completion->word.offset,
                            sizeof is_set, &is_set);
    cmd_barrier(device, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

gtally_status gtally_completion_event_poll(const gtally_completion_event *completion,
                                           const gtally_host_device *device)
{
    if (completion->word.bytes &&
        __atomic_load_n((uint32_t *)completion->word.bytes, __ATOMIC_ACQUIRE))
        return GTALLY_OK;
    /* Even an event that nothing sets tells of a lost device. */
    const VkResult result = device->GetEventStatus(device->handle, completion->event);
    if (result == VK_EVENT_SET)
        return GTALLY_OK;
    return result == VK_EVENT_RESET ? GTALLY_NOT_READY : gtally_check_vulkan(result, "poll", NULL);
}
