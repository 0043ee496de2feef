/* Records the usual GPU zone inline, at little more than the cost of its two vkCmdWriteTimestamp:
 * one with a static name, no counters, no label and one view, that ends before its parent. It
 * leaves a recording just as recording.c would. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_FAST_PATH_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_FAST_PATH_H

#include "vulkan/frame_profiler/gpu/recording.h"

static inline bool gtally_zone_recording_can_write_fast(const gtally_zone_recording *recording)
{
    const gtally_query_block *block = recording->queries[GTALLY_CLOCK_QUERIES].block;
    return recording->fast_write && block && block->used < GTALLY_QUERY_BLOCK_SLOTS;
}

static inline void gtally_zone_recording_write_fast(gtally_zone_recording *recording,
                                                    gtally_slot_range *slots)
{
    const gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    const uint32_t slot = queries->block->used++;
    *slots = (gtally_slot_range){queries->opened_blocks - 1, (uint16_t)slot, 1};
    recording->fast_write(queries->block->chunk.pools[recording->fast_sampler],
                          queries->params.commands, slot);
}

static inline bool gtally_zone_recording_can_begin_fast(const gtally_zone_recording *recording)
{
    return gtally_zone_recording_can_write_fast(recording) &&
           recording->depth < GTALLY_MAX_ZONE_DEPTH &&
           recording->zones.count < recording->zones.capacity;
}

/* Gives the zone's index. */
static inline uint32_t gtally_zone_recording_begin_fast(gtally_zone_recording *recording,
                                                        const char *name)
{
    const uint32_t index = (uint32_t)recording->zones.count;
    gtally_zone_recording_write_fast(
        recording, &gtally_zone_recording_push_zone(recording, name)->timestamps.begin);
    return index;
}

static inline bool gtally_zone_recording_can_end_fast(const gtally_zone_recording *recording,
                                                      uint32_t zone)
{
    return gtally_zone_recording_can_write_fast(recording) && recording->depth &&
           recording->open[recording->depth - 1] == zone;
}

static inline void gtally_zone_recording_end_fast(gtally_zone_recording *recording)
{
    gtally_gpu_zone *zone = &recording->zones.items[recording->open[--recording->depth]];
    zone->flags = GTALLY_SAMPLE_NO_BEGIN;
    zone->ended = true;
    gtally_zone_recording_write_fast(recording, &zone->timestamps.end);
}

#endif
