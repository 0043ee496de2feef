#include "vulkan/queries/chunk.h"

static const gtally_ext_range *range_of(const gtally_chunk *chunk, uint32_t sampler)
{
    return chunk->set->samplers[sampler].range;
}

static bool has_pool(const gtally_chunk *chunk, uint32_t sampler, gtally_sampler_mask among)
{
    return chunk->pools[sampler] && (among >> sampler & 1U);
}

gtally_status gtally_chunk_init(gtally_chunk *chunk, const gtally_sampler_set *set, uint32_t family,
                                uint32_t capacity, gtally_error *error)
{
    *chunk = (gtally_chunk){.set = set, .family = &set->families[family], .capacity = capacity};
    gtally_error unwanted;
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (!(chunk->family->usable >> i & 1U))
            continue;
        const gtally_status status = range_of(chunk, i)->create_pool(
            set->samplers[i].open, family, capacity, &chunk->pools[i], error ? error : &unwanted);
        if (status != GTALLY_OK) {
            chunk->pools[i] = NULL;
            gtally_chunk_fini(chunk);
            return status;
        }
    }
    return GTALLY_OK;
}

void gtally_chunk_fini(gtally_chunk *chunk)
{
    for (uint32_t i = 0; i < GTALLY_MAX_PASS_SAMPLERS; i++) {
        if (chunk->pools[i])
            range_of(chunk, i)->destroy_pool(chunk->pools[i]);
        chunk->pools[i] = NULL;
    }
}

void gtally_chunk_cmd_open(const gtally_chunk *chunk, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (chunk->pools[i] && range_of(chunk, i)->cmd_open_pool)
            range_of(chunk, i)->cmd_open_pool(chunk->pools[i], commands);
    }
}

void gtally_chunk_cmd_close(const gtally_chunk *chunk, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (chunk->pools[i] && range_of(chunk, i)->cmd_close_pool)
            range_of(chunk, i)->cmd_close_pool(chunk->pools[i], commands);
    }
}

void gtally_chunk_cmd_reset(const gtally_chunk *chunk, VkCommandBuffer commands,
                            uint32_t slot_count, gtally_sampler_mask samplers)
{
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (has_pool(chunk, i, samplers) && range_of(chunk, i)->cmd_reset)
            range_of(chunk, i)->cmd_reset(chunk->pools[i], commands, slot_count);
    }
}

gtally_sampler_mask gtally_chunk_host_reset(const gtally_chunk *chunk, uint32_t slot_count,
                                            gtally_sampler_mask samplers)
{
    gtally_sampler_mask failed = 0;
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (!has_pool(chunk, i, samplers))
            continue;
        const gtally_ext_range *range = range_of(chunk, i);
        const bool reset = range->host_reset
                               ? range->host_reset(chunk->pools[i], slot_count) == GTALLY_OK
                               : !range->cmd_reset;
        if (!reset)
            failed |= 1U << i;
    }
    return failed;
}

static size_t bytes_of(const gtally_chunk *chunk, uint32_t slot_count, unsigned samplers)
{
    size_t bytes = 0;
    GTALLY_EACH_SAMPLER (i, samplers & chunk->family->usable)
        bytes += (size_t)chunk->family->support[i].slot_bytes * slot_count;
    return bytes;
}

size_t gtally_chunk_copied_bytes(const gtally_chunk *chunk, uint32_t slot_count)
{
    return bytes_of(chunk, slot_count, ~chunk->family->host_read);
}

size_t gtally_chunk_results_offset(const gtally_chunk *chunk, uint32_t slot_count, uint32_t sampler)
{
    const unsigned copied = ~chunk->family->host_read;
    const unsigned earlier = (1U << sampler) - 1;
    const bool is_copied = sampler < chunk->set->sampler_count && (copied >> sampler & 1U);
    return bytes_of(chunk, slot_count, is_copied ? earlier & copied : earlier | copied);
}

void gtally_chunk_cmd_copy(const gtally_chunk *chunk, VkCommandBuffer commands, uint32_t slot_count,
                           VkBuffer buffer, VkDeviceSize offset)
{
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (has_pool(chunk, i, ~chunk->family->host_read))
            range_of(chunk, i)->cmd_copy(chunk->pools[i], commands, slot_count, buffer,
                                         offset +
                                             gtally_chunk_results_offset(chunk, slot_count, i));
    }
}

gtally_status gtally_chunk_read(const gtally_chunk *chunk, uint32_t slot_count, uint32_t sampler,
                                void *results)
{
    if (!chunk->pools[sampler])
        return GTALLY_ERROR_UNSUPPORTED;
    char *place = (char *)results + gtally_chunk_results_offset(chunk, slot_count, sampler);
    memset(place, 0, (size_t)chunk->family->support[sampler].slot_bytes * slot_count);
    return range_of(chunk, sampler)->read(chunk->pools[sampler], slot_count, place);
}

void gtally_chunk_cmd_snapshot(const gtally_chunk *chunk, VkCommandBuffer commands,
                               gtally_chunk *copy)
{
    *copy = (gtally_chunk){.set = chunk->set, .family = chunk->family, .capacity = chunk->capacity};
    for (uint32_t i = 0; i < chunk->set->sampler_count; i++) {
        if (!has_pool(chunk, i, chunk->family->host_read) || !range_of(chunk, i)->cmd_snapshot)
            continue;
        gtally_error error;
        if (range_of(chunk, i)->cmd_snapshot(chunk->pools[i], commands, &copy->pools[i], &error) !=
            GTALLY_OK)
            copy->pools[i] = NULL;
    }
}
