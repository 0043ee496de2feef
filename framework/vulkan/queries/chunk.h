/* The query pools that one command buffer samples with: one for each sampler of a sampler set that
 * works on its queue family, all of one size. A slot is the same index in each, so a recorder
 * begins, ends, resets and copies all samplers as if they were one pool.
 *
 * The calls mirror those of abi/range.h. One thread at a time. */
#ifndef GTALLY_VULKAN_QUERIES_CHUNK_H
#define GTALLY_VULKAN_QUERIES_CHUNK_H

#include "vulkan/queries/sampler_set.h"

typedef struct gtally_chunk {
    const gtally_sampler_set *set;
    const gtally_family_samplers *family;
    uint32_t capacity;
    gtally_pool *pools[GTALLY_MAX_PASS_SAMPLERS];
} gtally_chunk;

gtally_status gtally_chunk_init(gtally_chunk *chunk, const gtally_sampler_set *set, uint32_t family,
                                uint32_t capacity, gtally_error *error);
void gtally_chunk_fini(gtally_chunk *chunk);

void gtally_chunk_cmd_open(const gtally_chunk *chunk, VkCommandBuffer commands);
void gtally_chunk_cmd_close(const gtally_chunk *chunk, VkCommandBuffer commands);

/* `flags` are those of gtally_sample_bytes. */
static inline void gtally_chunk_cmd_begin(const gtally_chunk *chunk, VkCommandBuffer commands,
                                          uint32_t slot, uint32_t slot_count, uint32_t flags,
                                          gtally_sampler_mask samplers)
{
    GTALLY_EACH_SAMPLER (i, samplers) {
        const gtally_open_sampler *sampler = &chunk->set->samplers[i];
        if (sampler->begin)
            sampler->begin->cmd_begin(chunk->pools[i], commands, slot, slot_count, flags);
        else
            sampler->range->cmd_begin(chunk->pools[i], commands, slot);
    }
}

/* The flags of a sample that begins with this class of work. */
static inline uint8_t gtally_sample_flags_of(gtally_work work)
{
    return work == GTALLY_WORK_MESH_DRAW ? GTALLY_SAMPLE_MESH_DRAWS : 0;
}

static inline void gtally_chunk_cmd_end(const gtally_chunk *chunk, VkCommandBuffer commands,
                                        uint32_t slot, gtally_sampler_mask samplers)
{
    GTALLY_EACH_SAMPLER (i, samplers)
        chunk->set->samplers[i].range->cmd_end(chunk->pools[i], commands, slot);
}

void gtally_chunk_cmd_reset(const gtally_chunk *chunk, VkCommandBuffer commands,
                            uint32_t slot_count, gtally_sampler_mask samplers);

/* Gives those of `samplers` that could not be reset from the host. */
gtally_sampler_mask gtally_chunk_host_reset(const gtally_chunk *chunk, uint32_t slot_count,
                                            gtally_sampler_mask samplers);

/* The results of `slot_count` slots lie sampler after sampler, the copied ones first. This is where
 * one sampler's begin; with the sampler set's sampler count it is the size of them all. */
size_t gtally_chunk_results_offset(const gtally_chunk *chunk, uint32_t slot_count,
                                   uint32_t sampler);
size_t gtally_chunk_copied_bytes(const gtally_chunk *chunk, uint32_t slot_count);

/* Copies the results of the samplers that allow it, in that layout. */
void gtally_chunk_cmd_copy(const gtally_chunk *chunk, VkCommandBuffer commands, uint32_t slot_count,
                           VkBuffer buffer, VkDeviceSize offset);

/* Reads one sampler's results into their place in that layout. */
gtally_status gtally_chunk_read(const gtally_chunk *chunk, uint32_t slot_count, uint32_t sampler,
                                void *results);

/* Saves what the host-read samplers measured in a secondary that `commands` has just executed.
 * `copy` is only for reading and gtally_chunk_fini, and has no pool for a sampler that cannot. */
void gtally_chunk_cmd_snapshot(const gtally_chunk *chunk, VkCommandBuffer commands,
                               gtally_chunk *copy);

#endif
