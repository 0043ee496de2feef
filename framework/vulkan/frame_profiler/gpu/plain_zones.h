/* The short way to record the usual GPU zone: one with a static name, no counters, no label and one
 * view, that ends before its parent. It leaves a recording just as recording.c would. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_PLAIN_ZONES_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_PLAIN_ZONES_H

#include "vulkan/frame_profiler/gpu/recording.h"

static inline bool gtally_recording_can_mark_plainly(const gtally_recording *recording)
{
    const gtally_page *page = recording->tapes[GTALLY_TRACK_CLOCK].page;
    return recording->write_plain_mark && page && page->used < GTALLY_PAGE_SLOTS;
}

static inline void gtally_recording_mark_plainly(gtally_recording *recording, gtally_slots *slots)
{
    const gtally_tape *tape = &recording->tapes[GTALLY_TRACK_CLOCK];
    const uint32_t slot = tape->page->used++;
    *slots = (gtally_slots){tape->opened_pages - 1, (uint16_t)slot, 1};
    recording->write_plain_mark(tape->page->chunk.pools[recording->plain_sampler],
                                tape->params.commands, slot);
}

static inline bool gtally_recording_can_begin_plainly(const gtally_recording *recording)
{
    return gtally_recording_can_mark_plainly(recording) &&
           recording->depth < GTALLY_MAX_ZONE_DEPTH &&
           recording->zones.count < recording->zones.capacity;
}

/* Gives the zone's index. */
static inline uint32_t gtally_recording_begin_plainly(gtally_recording *recording, const char *name)
{
    const uint32_t index = (uint32_t)recording->zones.count;
    gtally_recording_mark_plainly(recording,
                                  &gtally_recording_push_zone(recording, name)->marks.begin);
    return index;
}

static inline bool gtally_recording_can_end_plainly(const gtally_recording *recording,
                                                    uint32_t zone)
{
    return gtally_recording_can_mark_plainly(recording) && recording->depth &&
           recording->open[recording->depth - 1] == zone;
}

static inline void gtally_recording_end_plainly(gtally_recording *recording)
{
    gtally_gpu_zone *zone = &recording->zones.items[recording->open[--recording->depth]];
    zone->flags = GTALLY_SAMPLE_NO_BEGIN;
    zone->ended = true;
    gtally_recording_mark_plainly(recording, &zone->marks.end);
}

#endif
