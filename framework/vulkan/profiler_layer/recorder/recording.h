/* What the layer knows of one recorded command buffer, with its secondaries written out in place.
 * It does not change once the buffer has ended, and it outlives the buffer while a submit has it.
 */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_RECORDING_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_RECORDING_H

#include "util/array.h"
#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/profiler_layer/objects/device.h"

enum {
    GTALLY_ENTRY_SAMPLE,
    GTALLY_ENTRY_ANCHOR,   /* a reading that starts a chain */
    GTALLY_ENTRY_COMPILED, /* one within the next sample, after the driver has compiled for it */
    GTALLY_ENTRY_LEFT_OUT, /* events that the user did not choose */
    GTALLY_ENTRY_OPEN_LABEL,
    GTALLY_ENTRY_CLOSE_LABEL
};

/* Where a sample's results are. Nothing can be written into a subpass that takes only secondary
 * command buffers, so the time before it ends at the anchor of the first. */
enum { GTALLY_RESULTS_NOWHERE, GTALLY_RESULTS_IN_SLOT, GTALLY_RESULTS_AT_NEXT_ANCHOR };

typedef struct gtally_entry {
    uint8_t type;
    uint8_t results;
    uint8_t sample_flags; /* of gtally_sample_bytes */
    uint8_t slot_count;
    /* A sampler that could measure the work and is in none of these was out of scope. */
    gtally_sampler_mask sampled;
    gtally_sampler_mask conflicting;
    gtally_sampler_mask withheld;
    uint8_t withheld_reason;
    uint8_t record_flags; /* of gtally_sample_record */
    uint8_t end_place;    /* gtally_timestamp_place */
    uint16_t command;
    uint16_t set;
    uint16_t work;
    uint16_t slot;
    uint32_t use; /* for a label, where its text starts */
    uint32_t pipeline;
    uint32_t event_count;
    uint32_t work_hash;
    gtally_grid grid;
    gtally_direct_counts counts;
} gtally_entry;

/* One execution of a chunk's slots within the command buffer. */
typedef struct gtally_use {
    gtally_slots *slots;
    uint32_t slot_count;
    bool is_simultaneous; /* the buffer that writes them may run again before it has finished */
    bool is_repeat;       /* of an earlier use, so the command buffer resets them itself */
    bool is_overwritten;
    /* A secondary ran again, so the command buffer saves these results in `stash` and `snapshot`.
     */
    bool is_saved;
    gtally_readback_region stash;
    gtally_slots *snapshot;
} gtally_use;

typedef struct gtally_recording {
    gtally_measured_device *device;
    atomic_uint references;
    struct gtally_recording *next_spare;
    GTALLY_ARRAY(gtally_entry) entries;
    GTALLY_ARRAY(gtally_use) uses;
    GTALLY_ARRAY(char) texts;
    uint64_t event_count;
    uint32_t frame_markers;
    unsigned triggers;
    bool is_simultaneous;
    bool has_rendering; /* dynamic rendering, without which it leaves a suspended pass as it was */
    bool ends_suspended;
} gtally_recording;

/* With one reference. NULL if memory ran out. */
gtally_recording *gtally_recording_create(gtally_measured_device *device);

/* Any thread. It accepts NULL. */
void gtally_recording_release(gtally_recording *recording);

/* Once the device has no recording in use. */
void gtally_spare_recordings_clear(gtally_spare_recordings *spares);

/* Empties it, keeping its memory; or, if it is shared, releases it and leaves NULL. */
void gtally_recording_recycle(gtally_recording **recording);

/* Makes room for more, or notes the failure. */
bool gtally_recording_reserve(gtally_recording *recording, size_t entries, size_t uses,
                              size_t text_bytes);

#endif
