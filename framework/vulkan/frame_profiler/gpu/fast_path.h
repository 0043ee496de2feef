/* Records the usual GPU zone inline, at little more than the cost of its two vkCmdWriteTimestamp:
 * one with a static name, no counters, no label and one view, that ends before its parent. It
 * leaves a recording just as recording.c would. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_FAST_PATH_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_FAST_PATH_H

#include "vulkan/frame_profiler/gpu/recording.h"

static inline bool gtally_zone_recording_can_write_fast(const gtally_zone_recording *recording)
{
    return recording->fast.block->used < GTALLY_QUERY_BLOCK_SLOTS;
}

static inline void gtally_zone_recording_write_fast(gtally_zone_recording *recording,
                                                    gtally_slot_range *slots)
{
    const gtally_fast_cursor *fast = &recording->fast;
    const uint32_t slot = fast->block->used++;
    *slots = fast->first_slot;
    slots->first = (uint16_t)slot;
    fast->write(fast->pool, recording->params.commands, slot);
}

/* The caller knows that `zones` has room. */
static inline bool gtally_zone_recording_can_begin_fast(const gtally_zone_recording *recording)
{
    return gtally_zone_recording_can_write_fast(recording) &&
           recording->depth < GTALLY_MAX_ZONE_DEPTH;
}

static inline gtally_zone gtally_zone_recording_begin_fast(gtally_zone_recording *recording,
                                                           const char *name)
{
    const gtally_zone handle = recording->first_handle + (gtally_zone)recording->zones.count;
    gtally_zone_recording_write_fast(
        recording, &gtally_zone_recording_push_zone(recording, name)->timestamps.begin);
    return handle;
}

static inline bool gtally_zone_recording_can_end_fast(const gtally_zone_recording *recording,
                                                      uint32_t zone)
{
    return recording->innermost == zone && gtally_zone_recording_can_write_fast(recording);
}

static inline void gtally_zone_recording_end_fast(gtally_zone_recording *recording)
{
    gtally_gpu_zone *zone = &recording->zones.items[recording->innermost];
    recording->innermost = zone->parent;
    recording->depth--;
    gtally_zone_recording_write_fast(recording, &zone->timestamps.end);
}

#endif
