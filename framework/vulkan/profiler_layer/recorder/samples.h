/* Opening and closing a recorder's samples. Each call needs a recorder that is following. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SAMPLES_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SAMPLES_H

#include "vulkan/profiler_layer/recorder/recorder.h"

static inline gtally_entry *gtally_recorder_open_entry(const gtally_recorder *recorder)
{
    return &recorder->recording->entries.items[recorder->open_entry];
}

static inline gtally_sampler_mask gtally_recorder_able_samplers(const gtally_recorder *recorder)
{
    const gtally_sampler_mask unable =
        recorder->conflicting | recorder->withheld | recorder->forbidden |
        (recorder->place.in_pass ? recorder->outside_passes_only : 0);
    return recorder->measuring[__builtin_ctz(recorder->work)] & ~unable;
}

static inline uint32_t gtally_recorder_pipeline(const gtally_recorder *recorder)
{
    return recorder->bound.pipelines[recorder->point];
}

static inline bool gtally_has_room_for_sample(gtally_recording *recording)
{
    return recording->entries.capacity - recording->entries.count >= 2 ||
           gtally_recording_reserve(recording, 2, 0, 0);
}

static inline bool gtally_is_in_whole_pass(const gtally_recorder *recorder)
{
    return recorder->times_whole_passes && recorder->place.in_pass;
}

/* For the event being recorded, with no slots yet. NULL if memory ran out, and the event is then
 * counted as lost. */
gtally_entry *gtally_recorder_open_sample(gtally_recorder *recorder, gtally_command command,
                                          gtally_sampler_mask samplers);

/* On failure the entry has no samplers, and says why. */
bool gtally_recorder_give_slots(gtally_recorder *recorder, gtally_entry *entry, uint32_t count);

/* Gives it a slot for each view too. */
void gtally_recorder_begin_samplers(gtally_recorder *recorder, gtally_entry *entry, uint32_t views);

/* Does nothing while the sample spans a pass. */
void gtally_recorder_close_sample(gtally_recorder *recorder);

/* The same, and the time until the next event goes to no sample. */
void gtally_recorder_break_chain(gtally_recorder *recorder);

/* A reading of chained samplers that belongs to no sample. The recording has room for an entry. */
void gtally_recorder_add_anchor(gtally_recorder *recorder, gtally_sampler_mask samplers);

/* Finishes the chunk, where it may be the last chance to record anything. */
void gtally_recorder_close_slots(gtally_recorder *recorder);

#endif
